/** Trees, handlers and rules; also a kind with its members, and the file with its declarations. */
import { ViewportPortal, type XYPosition } from "@xyflow/react";
import { ChevronRight, Plus } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { placeKey, useMarks } from "../../debugger/marks";
import { useReadOnly } from "../../state/documents";
import { FROM_THE_CORNER } from "../canvas/Camera";
import { Canvas, type Carried } from "../canvas/Canvas";
import { Frame, useRunningPlaces } from "../canvas/Frame";
import type { Box, Drawn } from "../canvas/geometry";
import { focusOn } from "../canvas/keys";
import { add, move, wrap } from "../commands";
import { contentsOf } from "../engine/parts";
import type { Part, Structure } from "../engine/types";
import { select } from "../focus";
import { colourOf, opens, titleOf } from "../views";
import { landingFor, type Landing } from "./landing";
import { branchesTo, HEIGHT, layOutTree, type TreeBox } from "./rows";

function RowNode({ data: { item, isRoot } }: Drawn<TreeBox>): ReactNode {
    if (item?.is !== "part")
        return (
            item && (
                <Frame
                    item={item}
                    label={item.name}
                    colour="var(--muted)"
                    statement={item.from}
                    className="editors-row editors-slot"
                >
                    {item.name}
                </Frame>
            )
        );
    const title = titleOf(item);
    const word = /^\w+/.exec(title)?.[0] ?? "";
    const isCode = item.slot && (opens(item) || !["declarations", "members", "parameters"].includes(item.slot.name));
    return (
        <Frame
            item={item}
            label={title}
            colour={colourOf(item)}
            statement={isCode ? item.from : undefined}
            className="editors-row"
            tooltip={[title, item.comment].filter(Boolean).join("\n")}
        >
            <span className="clipped grow">
                <b>{word}</b>
                {title.slice(word.length)}
            </span>
            {opens(item) && !isRoot && <ChevronRight aria-label="Double-click to open" />}
        </Frame>
    );
}

function GapNode({ data: { slot } }: Drawn<TreeBox>): ReactNode {
    function startAdding(): void {
        select(slot && contentsOf(slot) === "branches" ? slot.owner : slot);
        focusOn("[type=search]");
    }
    return (
        <button
            type="button"
            className="editors-gap"
            tabIndex={-1}
            aria-label={`Add to ${slot?.owner.label}`}
            title="Drop a block here, or click and search for one"
            onClick={startAdding}
        >
            <Plus />
        </button>
    );
}

const NODE_TYPES = { row: RowNode, gap: GapNode };

function Branches({ boxes }: { boxes: TreeBox[] }): ReactNode {
    const all = useMemo(() => branchesTo(boxes), [boxes]);
    const placeOf = useRunningPlaces();
    const marks = useMarks(({ nodes }) => nodes);
    const running =
        marks.size === 0
            ? []
            : boxes.filter(
                  ({ data: { item } }) => item && marks.get(placeKey(placeOf(item.from)))?.outcome === "running",
              );
    return (
        <svg className="editors-lines">
            <path d={all} />
            <path d={branchesTo(running)} className="editors-running" />
        </svg>
    );
}

function LandingMark({ box, how }: Landing): ReactNode {
    const shift = { before: -7, after: HEIGHT + 7, inside: 0, around: 0 }[how];
    const style = { left: box.position.x, top: box.position.y + shift, width: box.width, height: shift ? 0 : HEIGHT };
    return (
        <div className="editors-landing" style={style}>
            <span>{how}</span>
        </div>
    );
}

/** Left and right go to the parent and the first child; up and down to a sibling, or else through the rows. */
function neighbourIn(boxes: TreeBox[], from: Box, key: string): Box | undefined {
    const rows = boxes.filter(({ data }) => data.item);
    const at = rows.findIndex(({ id }) => id === from.id);
    if (key === "ArrowLeft") return rows[at].data.parent;
    if (key === "ArrowRight") return rows.find(({ data }) => data.parent === rows[at]);
    const onward = key === "ArrowUp" ? rows.slice(0, at).reverse() : rows.slice(at + 1);
    return (
        onward.find(({ data }) => data.parent === rows[at].data.parent) ??
        onward.find(({ position }) => position.y !== from.position.y)
    );
}

export function TreeEditor({ structure, root }: { structure: Structure; root: Part }): ReactNode {
    const isReadOnly = useReadOnly(structure.file);
    const boxes = useMemo(() => layOutTree(root, isReadOnly), [root, isReadOnly]);
    const [landing, setLanding] = useState<Landing>();

    async function drop(carried: Carried, point: XYPosition): Promise<void> {
        const { offer, box } = carried;
        const target = landingFor(boxes, carried, point);
        const under = target?.box.data.item;
        if (box?.data.item?.is === "part") await move(box.data.item, target?.gap);
        else if (offer && target?.how === "around" && under?.is === "part") await wrap(under, offer);
        else if (offer) await add(offer, target?.gap);
    }

    return (
        <Canvas
            structure={structure}
            nodes={boxes}
            nodeTypes={NODE_TYPES}
            framing={FROM_THE_CORNER}
            onlyRenderVisibleElements
            neighbour={(from, key) => neighbourIn(boxes, from, key)}
            onCarry={(carried, point) => setLanding(point && landingFor(boxes, carried, point))}
            onDrop={drop}
        >
            <ViewportPortal>
                <Branches boxes={boxes} />
                {landing && <LandingMark {...landing} />}
            </ViewportPortal>
        </Canvas>
    );
}

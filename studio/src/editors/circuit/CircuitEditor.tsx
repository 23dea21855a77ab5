import { Panel, useConnection, type Connection, type Edge, type XYPosition } from "@xyflow/react";
import { useCallback, useMemo, type ReactNode } from "react";
import { useAnswer } from "../../api/useAnswer";
import { IN_THE_MIDDLE } from "../canvas/Camera";
import { Canvas, type Carried } from "../canvas/Canvas";
import { boxOf } from "../canvas/geometry";
import { noteDrop, place, useRects, type Sketch } from "../canvas/placement";
import { add, connect } from "../commands";
import { refusalOf } from "../engine/edits";
import type { Block, Part, Structure } from "../engine/types";
import { useFocus } from "../focus";
import { BlockNode, handlesOf, sizeOf } from "./BlockNode";
import { blockTitle, colourOfType } from "./names";

const NODE_TYPES = { block: BlockNode };
/** Screen readers then find every block of a usual circuit, wherever it is scrolled to. */
const MOST_ALWAYS_DRAWN = 100;

function wiresOf(circuit: Part, selected = ""): Edge[] {
    const ports = circuit.blocks.flatMap((block) => block.ports);
    return ports.flatMap(({ key, source, block, index, name }) => {
        if (!source) return [];
        const ends = { source: source.key, target: block.key, targetHandle: String(index) };
        const ariaLabel = `Wire from ${blockTitle(source)} to ${name} of ${blockTitle(block)}`;
        return {
            id: key,
            ...ends,
            ariaLabel,
            style: { stroke: colourOfType(source.type), strokeWidth: key === selected ? 4 : 1.6 },
        };
    });
}

function sketchOf(circuit: Part): Sketch {
    const sizes = new Map(circuit.blocks.map((block) => [block.key, sizeOf(block)]));
    return { root: circuit.key, sizes, links: wiresOf(circuit), rankGap: 34, nodeGap: 24, keepsOrder: true };
}

function blockNamed(circuit: Part, key: string | undefined): Block | undefined {
    return circuit.blocks.find((block) => block.key === key);
}

/** While a wire is held over a port, says why it would be refused. */
function Verdict({ circuit }: { circuit: Part }): ReactNode {
    const ends = useConnection(({ fromHandle, toHandle }) => {
        const [from, to] = fromHandle?.type === "source" ? [fromHandle, toHandle] : [toHandle, fromHandle];
        return from?.type === "source" && to?.type === "target" ? [from.nodeId, to.nodeId, to.id].join() : "";
    });
    const refusal = useAnswer(
        useCallback(async () => {
            const [from, to, port] = ends.split(",");
            const [source, target] = [blockNamed(circuit, from), blockNamed(circuit, to)];
            return source && target ? refusalOf({ action: "connect", source, target, index: Number(port) }) : null;
        }, [circuit, ends]),
    );
    return (
        ends &&
        refusal && (
            <Panel position="top-center" className="editors-verdict" role="status">
                {refusal}
            </Panel>
        )
    );
}

export function CircuitEditor({ structure, root }: { structure: Structure; root: Part }): ReactNode {
    const rects = useRects(useMemo(() => sketchOf(root), [root]));
    const boxes = useMemo(
        () =>
            root.blocks.map((item) => ({
                ...boxOf("block", item.key, rects[item.key], { item }),
                handles: handlesOf(item),
            })),
        [root, rects],
    );
    const selected = useFocus((focus) => focus.selected);
    const wires = useMemo(() => wiresOf(root, selected), [root, selected]);

    async function drop({ offer, box }: Carried, point: XYPosition): Promise<void> {
        if (box) return place(root.key, box.id, box.position);
        noteDrop(point);
        await add(offer);
    }
    function wire(made: Connection): void {
        const [source, target] = [blockNamed(root, made.source), blockNamed(root, made.target)];
        if (source && target) void connect(source, target, Number(made.targetHandle));
    }

    return (
        <Canvas
            structure={structure}
            nodes={boxes}
            edges={wires}
            nodeTypes={NODE_TYPES}
            framing={IN_THE_MIDDLE}
            onlyRenderVisibleElements={boxes.length > MOST_ALWAYS_DRAWN}
            connectionRadius={24}
            onConnect={wire}
            onDrop={drop}
        >
            <Verdict circuit={root} />
            {boxes.length === 0 && (
                <Panel position="top-center" className="empty">
                    This circuit is empty. Drag in a sense and an output, such as “set vel”. Then pull a wire from the
                    dot of one to the dot of the other.
                </Panel>
            )}
        </Canvas>
    );
}

/** One row for each entry, along a ruler of seconds. Dragging an entry changes its time. */
import { ViewportPortal, type XYPosition } from "@xyflow/react";
import { useMemo, useState, type ReactNode } from "react";
import { FROM_THE_CORNER } from "../canvas/Camera";
import { Canvas, type Carried } from "../canvas/Canvas";
import { Card, cardSize } from "../canvas/Card";
import { boundsOf, boxAt, boxOf, type Box, type Drawn } from "../canvas/geometry";
import { usePlacement } from "../canvas/placement";
import { add, addTo } from "../commands";
import { perform } from "../engine/edits";
import { partsIn, propertyOf } from "../engine/parts";
import type { Part, Structure } from "../engine/types";
import { current } from "../focus";

type EntryBox = Box<{ item?: Part }>;

/** The pixels between two numbers of the ruler. */
const STEP = 80;
const RULER_HEIGHT = 26;
const MOST_MARKS = 200;

/** Negative if it is not a plain number. */
const secondsOf = (entry: Part, name: string): number => propertyOf(entry, name)?.seconds ?? -1;
const rounded = (seconds: number): number => Number(seconds.toFixed(3));

/** The seconds between two numbers of the ruler, so that all starts fit in about six steps. */
function unitFor(entries: Part[]): number {
    const least = Math.max(3, ...entries.map((entry) => secondsOf(entry, "at"))) / 6;
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function layOut(entries: Part[], unit: number): EntryBox[] {
    const ruler: EntryBox = {
        ...boxOf<EntryBox["data"]>("ruler", "ruler", { x: 0, y: 0, width: STEP, height: RULER_HEIGHT }, {}),
        draggable: false,
    };
    let y = RULER_HEIGHT + 10;
    const rows = entries.map((item) => {
        const rect = { x: (Math.max(secondsOf(item, "at"), 0) / unit) * STEP, y, ...cardSize(item, item.label) };
        y += rect.height + 22;
        const extent: Box["extent"] = [
            [0, rect.y],
            [Infinity, rect.y + rect.height],
        ];
        return { ...boxOf("entry", item.key, rect, { item }), extent, draggable: secondsOf(item, "at") >= 0 };
    });
    return [ruler, ...rows];
}

/** A dot under the entry for each time that it fires. */
function Firings({ box, unit, width }: { box: EntryBox; unit: number; width: number }): ReactNode {
    const { item } = box.data;
    if (!item || secondsOf(item, "at") < 0) return null;
    const period = (secondsOf(item, "every") / unit) * STEP;
    const times = period > 0 ? Number(propertyOf(item, "times")?.text ?? Infinity) || Infinity : 1;
    const count = Math.min(times, MOST_MARKS, period > 0 ? Math.ceil((width - box.position.x) / period) : 1);
    return Array.from({ length: count }, (_, i) => (
        <circle key={i} cx={box.position.x + i * period} cy={box.position.y + box.height + 8} r={3.5} />
    ));
}

function Ruler({ boxes, unit }: { boxes: EntryBox[]; unit: number }): ReactNode {
    const { width, height } = boundsOf(boxes);
    const steps = Math.min(Math.ceil(width / STEP) + 12, MOST_MARKS);
    return (
        <svg className="editors-lines editors-ruler">
            {Array.from({ length: steps }, (_, i) => (
                <g key={i}>
                    <path d={`M${i * STEP} 4V${height + 120}`} />
                    <text x={i * STEP + 4} y={14}>
                        {rounded(i * unit)}s
                    </text>
                </g>
            ))}
            {boxes.map((box) => (
                <Firings key={box.id} box={box} unit={unit} width={steps * STEP} />
            ))}
        </svg>
    );
}

function EntryNode({ data: { item } }: Drawn<EntryBox>): ReactNode {
    return item && <Card part={item} title={item.label} />;
}

const NODE_TYPES = { entry: EntryNode, ruler: () => null };

/** The scale stays as it is under edits, until the picture is tidied. */
function useUnit(entries: Part[]): number {
    const tidyings = usePlacement((state) => state.tidyings);
    const [scale, setScale] = useState({ tidyings, unit: unitFor(entries) });
    if (scale.tidyings !== tidyings) setScale({ tidyings, unit: unitFor(entries) });
    return scale.unit;
}

export function TimelineEditor({ structure, root }: { structure: Structure; root: Part }): ReactNode {
    const entries = partsIn(root, "entries");
    const unit = useUnit(entries);
    const boxes = useMemo(() => layOut(entries, unit), [entries, unit]);

    async function setTime(entry: Part, x: number): Promise<void> {
        const seconds = rounded((Math.max(Math.round((x / STEP) * 5), 0) / 5) * unit);
        await perform({ action: "set", target: entry, name: "at", text: `${seconds}s` }, "That time does not fit");
    }
    async function drop({ offer, box }: Carried, point: XYPosition): Promise<void> {
        if (box) return box.data.item?.is === "part" ? setTime(box.data.item, box.position.x) : undefined;
        const entry = boxAt(boxes, point)?.data.item;
        if (offer.slot === "body") return entry ? addTo(entry, offer) : add(offer);
        await addTo(root, offer);
        const { selected } = current();
        if (selected?.is === "part" && !structure.items.has(selected.key)) await setTime(selected, point.x);
    }

    return (
        <Canvas structure={structure} nodes={boxes} nodeTypes={NODE_TYPES} framing={FROM_THE_CORNER} onDrop={drop}>
            <ViewportPortal>
                <Ruler boxes={boxes} unit={unit} />
            </ViewportPortal>
        </Canvas>
    );
}

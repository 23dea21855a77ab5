/** Where the nodes of circuits and machines stand: laid out once, and then left where they are or are dragged. */
import { Graph, layout } from "@dagrejs/dagre";
import type { Rect, XYPosition } from "@xyflow/react";
import { useMemo } from "react";
import { create } from "zustand";
import { middleOf, overlap, type Size } from "./geometry";

/** With the size that each had when it stood there. */
type Places = Map<string, XYPosition & Partial<Size>>;

export interface Sketch {
    /** The key of the picture's root. */
    root: string;
    sizes: Map<string, Size>;
    /** `room` is for a label. */
    links: { source: string; target: string; room?: Size }[];
    rankGap: number;
    nodeGap: number;
    /** Whether the sources of each node should stand in the order of their links. */
    keepsOrder?: boolean;
}

const GAP = 18;
/** For a variable that a new block may bring along. */
const INPUT_ROOM = 110;
/** Beyond this, layers take seconds to find and are no easier to read. */
const MOST_LAYERED_LINKS = 300;

/** By picture and node. Those of deleted nodes stay, which costs little. */
const remembered = new Map<string, Places>();

/** `changes` rises whenever a place does, and `tidyings` when all do. */
export const usePlacement = create(() => ({ changes: 0, tidyings: 0 }));

const hints: { visible: Rect; dropped?: XYPosition } = { visible: { x: 0, y: 0, width: 600, height: 400 } };

export function noteVisible(visible: Rect): void {
    hints.visible = visible;
}

/** The next new node goes there. */
export function noteDrop(point: XYPosition | undefined): void {
    hints.dropped = point;
}

export function place(root: string, node: string, position: XYPosition): void {
    remembered.get(root)?.set(node, position);
    usePlacement.setState(({ changes }) => ({ changes: changes + 1 }));
}

export function tidy(root: string): void {
    remembered.delete(root);
    usePlacement.setState(({ changes, tidyings }) => ({ changes: changes + 1, tidyings: tidyings + 1 }));
}

/** In the order of the text, down each of a few columns. */
function inColumns({ sizes, rankGap, nodeGap }: Sketch): Places {
    const rows = Math.ceil(Math.sqrt(sizes.size));
    const next = { x: 0, y: 0 };
    let right = 0;
    return new Map(
        Array.from(sizes, ([key, { width, height }], i) => {
            if (i > 0 && i % rows === 0) Object.assign(next, { x: right + rankGap, y: 0 });
            const position = { ...next };
            next.y += height + nodeGap;
            right = Math.max(right, next.x + width);
            return [key, position];
        }),
    );
}

function inLayers({ sizes, links, rankGap, nodeGap, keepsOrder }: Sketch): Places {
    const graph = new Graph().setGraph({
        rankdir: keepsOrder ? "RL" : "LR",
        ranksep: rankGap,
        nodesep: nodeGap,
        edgesep: 6,
    });
    sizes.forEach((size, key) => graph.setNode(key, { ...size }));
    for (const { source, target, room } of links) {
        const [from, to] = keepsOrder ? [target, source] : [source, target];
        if (from !== to) graph.setEdge(from, to, { ...room, labelpos: "c" });
    }
    // Dagre starts from a walk along the edges in their order, and knows nothing of ports when it improves on that.
    layout(graph, { disableOptimalOrderHeuristic: keepsOrder });
    return new Map(
        Array.from(sizes, ([key, { width, height }]) => {
            const { x, y } = graph.node(key) as XYPosition;
            return [key, { x: x - width / 2, y: y - height / 2 }];
        }),
    );
}

/** The first free room in rows that start at the corner of `area`, and go on below it. */
function freeRoom(area: Rect, size: Size, taken: Rect[], gap: number): XYPosition {
    for (let y = area.y; ; y += GAP) {
        for (let x = area.x; x === area.x || x + size.width < area.x + area.width; x += GAP) {
            if (!taken.some((other) => overlap({ x, y, ...size }, other, gap))) return { x, y };
        }
    }
}

/** Where it was dropped or below what is there, or beside a node that it is linked to, or else wherever there is room on screen. */
function placeNew(key: string, size: Size, { links, rankGap, nodeGap }: Sketch, placed: Map<string, Rect>): XYPosition {
    const { dropped, visible } = hints;
    noteDrop(undefined);
    const taken = [...placed.values()];
    if (dropped) return freeRoom({ x: dropped.x - size.width / 2, y: dropped.y - GAP, ...size }, size, taken, GAP / 2);
    const after = links.map((link) => link.source === key && placed.get(link.target)).find(Boolean);
    const before = links.map((link) => link.target === key && placed.get(link.source)).find(Boolean);
    const beside = after || before;
    if (!beside)
        return freeRoom(
            { ...visible, x: visible.x + INPUT_ROOM, width: visible.width - INPUT_ROOM, y: visible.y + GAP },
            size,
            taken,
            Math.max(nodeGap, GAP * 1.5),
        );
    const x = after ? beside.x - rankGap - size.width : beside.x + beside.width + rankGap;
    return freeRoom({ x, y: middleOf(beside).y - size.height / 2, ...size }, size, taken, nodeGap);
}

function rectsFor(sketch: Sketch): Record<string, Rect> {
    const known = remembered.get(sketch.root);
    const newcomers = [...sketch.sizes].filter(([key]) => !known?.has(key));
    const isMostlyNew = !known || newcomers.length > Math.max(2, sketch.sizes.size / 2);
    const places = !isMostlyNew
        ? known
        : sketch.links.length > MOST_LAYERED_LINKS
          ? inColumns(sketch)
          : inLayers(sketch);
    remembered.set(sketch.root, places);
    const rects = new Map<string, Rect>();
    sketch.sizes.forEach((size, key) => {
        const position = places.get(key);
        if (!position) return;
        // A block widens when it loses a wire, and there is then room on its left.
        const rect = { x: position.x + (position.width ?? size.width) - size.width, y: position.y, ...size };
        places.set(key, rect);
        rects.set(key, rect);
    });
    for (const [key, size] of isMostlyNew ? [] : newcomers) {
        const position = placeNew(key, size, sketch, rects);
        places.set(key, { ...position, ...size });
        rects.set(key, { ...position, ...size });
    }
    return Object.fromEntries(rects);
}

/** Keep the sketch in `useMemo`. */
export function useRects(sketch: Sketch): Record<string, Rect> {
    const changes = usePlacement((state) => state.changes);
    return useMemo(() => ({ changes, rects: rectsFor(sketch) }), [sketch, changes]).rects;
}

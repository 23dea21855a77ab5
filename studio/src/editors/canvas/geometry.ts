/** Nodes as rectangles. */
import type { Node, Rect, XYPosition } from "@xyflow/react";
import type { Item } from "../engine/types";

/** A node with no item, such as the ends of a machine, cannot be selected. */
export type Box<Data = unknown> = Node<{ item?: Item } & Data> & { width: number; height: number };

/** What a node is drawn from. */
export type Drawn<Of extends Box> = Pick<Of, "id" | "data">;

export type Size = Pick<Rect, "width" | "height">;

/** Sizes are worked out rather than measured, so that a picture can be laid out before any of it is drawn. */
export function boxOf<Data extends { item?: Item }>(type: string, id: string, rect: Rect, data: Data): Box<Data> {
    const { x, y, width, height } = rect;
    return { id, type, position: { x, y }, width, height, measured: { width, height }, data };
}

export const rectOf = ({ position, width, height }: Box): Rect => ({ ...position, width, height });
export const middleOf = ({ x, y, width, height }: Rect): XYPosition => ({ x: x + width / 2, y: y + height / 2 });

export function overlap(a: Rect, b: Rect, margin = 0): boolean {
    const meet = (start: number, size: number, other: number, otherSize: number): boolean =>
        start < other + otherSize + margin && other < start + size + margin;
    return meet(a.x, a.width, b.x, b.width) && meet(a.y, a.height, b.y, b.height);
}

export function boxAt<Found extends Box>(boxes: Found[], point: XYPosition): Found | undefined {
    return boxes.find((box) => overlap(rectOf(box), { ...point, width: 0, height: 0 }, 4));
}

export function boundsOf(boxes: Box[]): Rect {
    const least = (of: (box: Box) => number): number => boxes.reduce((low, box) => Math.min(low, of(box)), Infinity);
    if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
    const [x, y] = [least((box) => box.position.x), least((box) => box.position.y)];
    const [right, bottom] = [
        -least((box) => -box.position.x - box.width),
        -least((box) => -box.position.y - box.height),
    ];
    return { x, y, width: right - x, height: bottom - y };
}

/** On the screen. */
export function pointerOf(event: { clientX: number; clientY: number } | TouchEvent): XYPosition {
    const { clientX, clientY } = "changedTouches" in event ? event.changedTouches[0] : event;
    return { x: clientX, y: clientY };
}

const DIRECTIONS: Record<string, XYPosition> = {
    ArrowUp: { x: 0, y: -1 },
    ArrowDown: { x: 0, y: 1 },
    ArrowLeft: { x: -1, y: 0 },
    ArrowRight: { x: 1, y: 0 },
};

/** The nearest box in the direction of an arrow key; straying to the side counts for more than going ahead. */
export function boxTowards(boxes: Box[], from: Box, key: string): Box | undefined {
    const way = DIRECTIONS[key];
    function cost({ position }: Box): number {
        const [x, y] = [position.x - from.position.x, position.y - from.position.y];
        const ahead = x * way.x + y * way.y;
        return ahead > 0 ? ahead + 2 * Math.abs(x * way.y + y * way.x) : Infinity;
    }
    return boxes.filter((box) => box.data.item && cost(box) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}

/** For text in the nodes' fixed-width font. */
export function widthFor(characters: number, extra: number, least: number, most: number): number {
    return Math.min(Math.max(Math.ceil(characters * 7.3) + extra, least), most);
}

import {
    BaseEdge,
    EdgeLabelRenderer,
    useInternalNode,
    type Edge,
    type EdgeProps,
    type Rect,
    type XYPosition,
} from "@xyflow/react";
import type { ReactNode } from "react";
import { Frame } from "../canvas/Frame";
import { middleOf, rectOf, type Box } from "../canvas/geometry";
import { useFocus } from "../focus";
import type { Arrow } from "./arrows";

const BEND = 34;
const LANE = 52;

export type ArrowData = { arrow: Arrow };

interface Curve {
    path: string;
    middle: XYPosition;
}

/** Where the way from the middle of the rectangle to the point leaves it. */
function borderTowards(rect: Rect, point: XYPosition): string {
    const { x, y } = middleOf(rect);
    const share =
        1 / Math.max(Math.abs(point.x - x) / (rect.width / 2 + 3), Math.abs(point.y - y) / (rect.height / 2 + 3), 1);
    return `${x + (point.x - x) * share} ${y + (point.y - y) * share}`;
}

/** It bends to its left, so the arrow that comes back passes it. */
function curveBetween(from: Rect, to: Rect, lane: number): Curve {
    const [a, b] = [middleOf(from), middleOf(to)];
    const bend = (BEND + lane * LANE) / (Math.hypot(b.x - a.x, b.y - a.y) || 1);
    const aside = (share: number): XYPosition => ({
        x: (a.x + b.x) / 2 + (b.y - a.y) * bend * share,
        y: (a.y + b.y) / 2 - (b.x - a.x) * bend * share,
    });
    const pull = aside(1);
    return {
        path: `M${borderTowards(from, pull)}Q${pull.x} ${pull.y} ${borderTowards(to, pull)}`,
        middle: aside(0.68),
    };
}

function loopOver(rect: Rect, lane: number): Curve {
    const [x, rise] = [middleOf(rect).x, 44 + lane * BEND];
    return { path: `M${x - 20} ${rect.y}c-24 ${-rise} 64 ${-rise} 40 -3`, middle: { x, y: rect.y - rise * 0.75 } };
}

export function ArrowEdge({ id, source, target, markerEnd, data }: EdgeProps<Edge<ArrowData>>): ReactNode {
    const [from, to] = [useInternalNode<Box>(source), useInternalNode<Box>(target)];
    const isSelected = useFocus(({ selected }) => selected === id);
    if (!from || !to || !data) return null;
    const { part, label, lane } = data.arrow;
    const { path, middle } =
        source === target ? loopOver(rectOf(from), lane) : curveBetween(rectOf(from), rectOf(to), lane);
    const style = {
        stroke: `var(--${isSelected ? "accent" : "border-strong"})`,
        strokeWidth: 1.6,
        strokeDasharray: part.kind === "goto" ? "5 4" : undefined,
    };
    return (
        <>
            <BaseEdge path={path} markerEnd={markerEnd} style={style} />
            <EdgeLabelRenderer>
                <div className="editors-arrow nopan" style={{ left: middle.x, top: middle.y }}>
                    <Frame
                        item={part}
                        label={part.label}
                        colour="var(--border-strong)"
                        statement={part.from}
                        tooltip={part.label}
                    >
                        <span className="clipped">{label}</span>
                    </Frame>
                </div>
            </EdgeLabelRenderer>
        </>
    );
}

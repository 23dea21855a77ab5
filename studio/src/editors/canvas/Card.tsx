/** A state or a timeline's entry: its title, and the first statements of its body. */
import type { ReactNode } from "react";
import { partsIn } from "../engine/parts";
import type { Part } from "../engine/types";
import { colourOf } from "../views";
import { Frame } from "./Frame";
import { widthFor, type Size } from "./geometry";

const MOST_LINES = 3;

function linesOf(part: Part): string[] {
    const labels = partsIn(part, "body").map(({ label }) => label);
    if (labels.length === 0) return ["drop blocks here"];
    return labels.length > MOST_LINES
        ? [...labels.slice(0, MOST_LINES - 1), `and ${labels.length - MOST_LINES + 1} more`]
        : labels;
}

export function cardSize(part: Part, title: string): Size {
    const lines = linesOf(part);
    const longest = Math.max(title.length, ...lines.map(({ length }) => length * 0.92));
    return { width: widthFor(longest, 22, 110, 200), height: 30 + lines.length * 16 };
}

export function Card({ part, title, children }: { part: Part; title: string; children?: ReactNode }): ReactNode {
    return (
        <Frame
            item={part}
            label={part.label}
            colour={colourOf(part)}
            statement={part.from}
            className="editors-card"
            tooltip={part.comment ?? "Double-click to open"}
        >
            <div className="editors-head">
                <b className="clipped">{title}</b>
            </div>
            {linesOf(part).map((line, i) => (
                <div key={i} className="editors-summary clipped muted">
                    {line}
                </div>
            ))}
            {children}
        </Frame>
    );
}

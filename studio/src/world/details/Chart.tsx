import type { ReactNode } from "react";
import { useClock } from "../../state/clock";
import { rounded } from "../../widgets/words";

interface Props {
    title: string;
    /** The tick of the first value. */
    first: number;
    values: (number | null)[];
    /** Goes at the end of the caption. */
    children: ReactNode;
}

/** A path in a square of side 1, with a gap wherever there was no number. */
function pathOf(values: Props["values"], low: number, high: number): string {
    const points = values.map((value, index) => {
        if (value === null) return "";
        const height = high > low ? (value - low) / (high - low) : 0.5;
        return `${typeof values[index - 1] === "number" ? "L" : "M"}${index / (values.length - 1 || 1)} ${1 - height}`;
    });
    return points.join("");
}

export function Chart({ title, first, values, children }: Props): ReactNode {
    const numbers = values.filter((value) => value !== null);
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    const now = Math.min(useClock(({ tick }) => tick) - first, values.length - 1);
    const value = values[now] ?? null;
    return (
        <figure className="world-chart" aria-label={title}>
            <figcaption className="row">
                <span className="grow clipped">{title}</span>
                <strong className="mono">{value === null ? "–" : rounded(value)}</strong>
                {children}
            </figcaption>
            <div className="world-axis world-heights">
                {numbers.length > 0 && (
                    <>
                        <span>{rounded(high)}</span>
                        <span>{rounded(low)}</span>
                    </>
                )}
            </div>
            <svg viewBox="0 -0.06 1 1.12" preserveAspectRatio="none">
                <path d={pathOf(values, low, high)} />
                {now < values.length - 1 && <path className="world-now" d={`M${now / (values.length - 1)} -1V2`} />}
            </svg>
            <div className="world-axis world-times">
                <span>tick {first}</span>
                <span>{first + Math.max(values.length - 1, 0)}</span>
            </div>
        </figure>
    );
}

/** How many agents are at each node, and what each node costs. */
import { useState, type CSSProperties, type ReactNode } from "react";
import { reveal } from "../state/selection";
import { listedLoads, totalTime, type Load } from "./crowd";
import type { Session } from "./session";
import { inSourceOrder, isBuiltIn } from "./steps";

const MOST_ROWS = 60;

const ORDERS = {
    Node: (one: Load, other: Load) =>
        one.step.file.localeCompare(other.step.file) || inSourceOrder(one.step, other.step),
    Here: (one: Load, other: Load) => other.running - one.running,
    Entered: (one: Load, other: Load) => other.entries - one.entries,
    Time: (one: Load, other: Load) => other.nanoseconds - one.nanoseconds,
};
type Order = keyof typeof ORDERS;

function count(number: number): string {
    return number ? number.toLocaleString("en") : "";
}

function Row({ load, total }: { load: Load; total: number }): ReactNode {
    const { step } = load;
    const percent = `${Math.round((100 * load.nanoseconds) / (total || 1))}%`;
    const text = step.text || step.name || "{ }";
    return (
        <tr>
            <td title={`${step.owner}, line ${step.line} of ${step.file}\n${text}`}>
                <button type="button" className="debug-step" disabled={isBuiltIn(step)} onClick={() => reveal(step)}>
                    <span className="muted">{step.owner}</span>
                    <code className="clipped">{text}</code>
                </button>
            </td>
            <td>{count(load.running)}</td>
            <td>{count(load.entries)}</td>
            <td className="debug-cost" style={{ "--cost": percent } as CSSProperties}>
                {percent}
            </td>
        </tr>
    );
}

export function Crowd({ session }: { session: Session | null }): ReactNode {
    const [order, setOrder] = useState<Order>("Time");
    const loads = session ? listedLoads(session.loads).sort(ORDERS[order]) : [];
    if (!session || !loads.length) return <p className="empty">Play the world to see where its agents are.</p>;
    const total = totalTime(session.loads);
    return (
        <div className="debug-body">
            <table className="debug-crowd">
                <thead>
                    <tr>
                        {(Object.keys(ORDERS) as Order[]).map((name) => (
                            <th key={name}>
                                <button className="quiet" aria-pressed={name === order} onClick={() => setOrder(name)}>
                                    {name}
                                </button>
                            </th>
                        ))}
                    </tr>
                </thead>
                <tbody>
                    {loads.slice(0, MOST_ROWS).map((load) => (
                        <Row key={load.step.index} load={load} total={total} />
                    ))}
                </tbody>
            </table>
            <p className="muted">
                {loads.length > MOST_ROWS && `${loads.length - MOST_ROWS} more nodes are not listed. `}
                All nodes together take {(total / 1e6).toPrecision(2)} ms a tick, while they are being measured.
            </p>
        </div>
    );
}

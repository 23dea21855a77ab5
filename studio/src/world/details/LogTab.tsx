import { Eraser } from "lucide-react";
import { memo, useState, type ReactNode } from "react";
import type { LogLine } from "../../api/world";
import { useLayout } from "../../state/layout";
import { selectAgent } from "../../state/selection";
import { IconButton } from "../../widgets/IconButton";
import { seek } from "../commands";
import { clearLog } from "../frames";
import { nameOf, useWorld } from "../store";

const Line = memo(function Line({ line, isAhead }: { line: LogLine; isAhead: boolean }): ReactNode {
    return (
        <div className="world-line" data-ahead={isAhead}>
            <button className="link muted" title="Rewind to this tick" onClick={() => seek(line.tick)}>
                {line.tick}
            </button>
            <button className="link" title="Select this agent" onClick={() => selectAgent(line.agent)}>
                {nameOf(line.kind, line.agent)}
            </button>
            <span>
                {line.isEvent && <span className="muted">sent </span>}
                {line.text}
            </span>
        </div>
    );
});

function Lines({ filter }: { filter: string }): ReactNode {
    const log = useWorld((world) => world.log);
    const tick = useWorld((world) => world.tick);
    if (log.length === 0) return <p className="empty">What agents write with a log block appears here.</p>;
    const lines = log.filter(({ kind, agent, text }) =>
        `${nameOf(kind, agent)} ${text}`.toLowerCase().includes(filter),
    );
    return (
        <div className="world-log mono" role="log" aria-live="off">
            <div>
                {lines.map((line) => (
                    <Line key={line.serial} line={line} isAhead={line.tick > tick} />
                ))}
            </div>
        </div>
    );
}

export function LogTab(): ReactNode {
    const isShown = useLayout(({ tab }) => tab === "log");
    const [filter, setFilter] = useState("");
    return (
        <>
            <div className="row world-chooser">
                <input
                    className="grow"
                    type="search"
                    aria-label="Search the log"
                    placeholder="Search the log"
                    value={filter}
                    onChange={({ target }) => setFilter(target.value)}
                />
                <IconButton icon={Eraser} label="Clear the log" onClick={clearLog} />
            </div>
            {isShown && <Lines filter={filter.toLowerCase()} />}
        </>
    );
}

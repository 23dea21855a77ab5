/** What every node shows around its content: the selection, errors, and what the debugger knows. */
import { createContext, use, type CSSProperties, type ReactNode } from "react";
import { toggleBreakpoint, useBreakpoint, useMark } from "../../debugger/marks";
import { useProgram, type Diagnostic } from "../../state/program";
import type { Place } from "../../state/selection";
import { placeAt } from "../engine/parts";
import { useStructure } from "../engine/structure";
import type { Item } from "../engine/types";
import { useFocus } from "../focus";

/** By the key of the item that each belongs to. */
export const Problems = createContext<ReadonlyMap<string, Diagnostic>>(new Map());

const NOWHERE: Place = { file: "", line: 0, column: 0 };

/** The debugger's marks are for the text that runs, so they have no place in another. */
export function useRunningPlaces(): (offset: number) => Place {
    const structure = useStructure((reading) => reading.structure);
    const isRunning = useProgram(
        ({ running }) => structure && (running[structure.file] ?? structure.text) === structure.text,
    );
    return (offset) => (structure && isRunning ? placeAt(structure, offset) : NOWHERE);
}

function BreakpointButton({ place, label }: { place: Place; label: string }): ReactNode {
    const breakpoint = useBreakpoint(place);
    return (
        <button
            type="button"
            className="editors-breakpoint nodrag"
            tabIndex={-1}
            aria-label={`Breakpoint at ${label}`}
            aria-pressed={breakpoint !== undefined}
            title="Pause the world when an agent gets here"
            onClick={() => toggleBreakpoint(place)}
        />
    );
}

export function Badges({ place, showsValue = true }: { place: Place; showsValue?: boolean }): ReactNode {
    const mark = useMark(place);
    const cost = Math.round((mark?.cost ?? 0) * 100);
    return (
        <span className="editors-badges">
            {showsValue && mark?.value !== undefined && (
                <span className="editors-value" title="Its value for the selected agent">
                    {mark.value}
                </span>
            )}
            {!!mark?.agents && <span title="Agents here">{mark.agents.toLocaleString("en")} here</span>}
            {cost > 0 && (
                <span className="editors-cost" title="Its share of the time">
                    {cost}%
                </span>
            )}
        </span>
    );
}

interface Props {
    item: Item;
    label: string;
    colour: string;
    /** Where the statement starts that can be marked and stopped at. */
    statement?: number;
    className?: string;
    tooltip?: string;
    children: ReactNode;
}

export function Frame({ item, label, colour, statement, className = "", tooltip, children }: Props): ReactNode {
    const isSelected = useFocus(({ selected }) => selected === item.key);
    const problem = use(Problems).get(item.key);
    const placeOf = useRunningPlaces();
    const place = statement === undefined ? NOWHERE : placeOf(statement);
    const outcome = useMark(place)?.outcome;
    return (
        <div
            role="group"
            aria-label={label}
            aria-current={isSelected}
            className={`editors-node ${className}`}
            data-outcome={outcome}
            data-problem={problem && (problem.isError ? "error" : "warning")}
            style={{ "--hue": colour } as CSSProperties}
            title={[problem?.message, tooltip, outcome && `For the selected agent: ${outcome}`]
                .filter(Boolean)
                .join("\n")}
        >
            {children}
            {problem && (
                <span role="img" className="editors-problem" aria-label={problem.message}>
                    !
                </span>
            )}
            {place !== NOWHERE && item.is !== "slot" && <BreakpointButton place={place} label={label} />}
            <Badges place={place} showsValue={item.is !== "block"} />
        </div>
    );
}

/** The breakpoints, each with its condition. */
import { Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { lineOf } from "../state/columns";
import { textOf } from "../state/documents";
import { useProgram } from "../state/program";
import { reveal, useSelection } from "../state/selection";
import { IconButton } from "../widgets/IconButton";
import { removeBreakpoint, toggleBreakpoint, updateBreakpoint, useBreakpoints } from "./breakpoints";
import type { Breakpoint } from "./breakpoints";
import type { Session } from "./session";

/** A half-typed condition could stop the world, so it counts only once it is entered. */
function Condition({ breakpoint, isWrong }: { breakpoint: Breakpoint; isWrong: boolean }): ReactNode {
    const [draft, setDraft] = useState(breakpoint.condition);
    const enter = (): void => updateBreakpoint(breakpoint.id, { condition: draft });
    return (
        <input
            className="mono grow"
            aria-label="Condition"
            aria-invalid={isWrong}
            placeholder="Only if…  such as  id == 3"
            spellCheck={false}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={({ key }) => key === "Enter" && enter()}
            onBlur={enter}
        />
    );
}

function Entry({ breakpoint, problem }: { breakpoint: Breakpoint; problem?: string | null }): ReactNode {
    const { id, file, line, column, enabled, selectedOnly } = breakpoint;
    const isRunning = useProgram(({ running }) => running[file] === textOf(file));
    return (
        <li className="debug-breakpoint">
            <div className="row">
                <input
                    type="checkbox"
                    aria-label="On"
                    checked={enabled}
                    onChange={() => updateBreakpoint(id, { enabled: !enabled })}
                />
                <button type="button" className="debug-step grow" title={file} onClick={() => reveal(breakpoint)}>
                    <span className="muted">Line {line}</span>
                    <code className="clipped">{lineOf(breakpoint).slice(column - 1)}</code>
                </button>
                <IconButton icon={Trash2} label="Remove this breakpoint" onClick={() => removeBreakpoint(id)} />
            </div>
            <div className="row">
                <Condition breakpoint={breakpoint} isWrong={Boolean(problem) && isRunning} />
                <select
                    aria-label="For whom"
                    value={String(selectedOnly)}
                    onChange={({ target }) => updateBreakpoint(id, { selectedOnly: target.value === "true" })}
                >
                    <option value="false">Any agent</option>
                    <option value="true">The selected one</option>
                </select>
            </div>
            {problem && (
                <p className="debug-problem" role="alert">
                    {isRunning ? `It will not stop: ${problem}` : "It waits until the world runs this line."}
                </p>
            )}
        </li>
    );
}

export function BreakpointList({ session }: { session: Session | null }): ReactNode {
    const breakpoints = useBreakpoints((all) => all.breakpoints);
    const place = useSelection((selection) => selection.place);
    if (breakpoints.length)
        return (
            <ul className="debug-body">
                {breakpoints.map((each) => (
                    <Entry key={each.id} breakpoint={each} problem={session?.problems.get(each.id)} />
                ))}
            </ul>
        );
    return (
        <div className="empty">
            <p>
                A breakpoint pauses the world when an agent gets to a step. Select a block and press <kbd>F9</kbd>, or
                click beside a line of the text.
            </p>
            {place && (
                <button onClick={() => toggleBreakpoint({ ...place, column: 0 })}>Add on line {place.line}</button>
            )}
        </div>
    );
}

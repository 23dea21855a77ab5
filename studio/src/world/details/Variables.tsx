import { useState, type KeyboardEvent, type ReactNode } from "react";
import type { Agent } from "../../api/world";
import { command } from "../commands";
import { nameOf } from "../store";
import { PlotButton } from "./PlotsTab";
import { briefly, canPlot, type Reading } from "./values";

interface ValueProps {
    reading: Reading;
    set: (value: string) => Promise<boolean>;
}

/** Follows the world until it is typed in. Enter or leaving it sets the value, and Escape gives up. */
function TypedValue({ reading, set }: ValueProps): ReactNode {
    const [editing, setEditing] = useState<{ text: string; state: "untouched" | "typed" | "refused" } | null>(null);

    /** With every digit, so that changing one part of a vector does not round the others. */
    function begin(field: HTMLInputElement): void {
        field.value = reading.value;
        field.select();
        setEditing({ text: reading.value, state: "untouched" });
    }
    async function commit(): Promise<void> {
        if (editing?.state !== "typed") return setEditing(null);
        setEditing((await set(editing.text)) ? null : { ...editing, state: "refused" });
    }
    function pressKey({ key }: KeyboardEvent): void {
        if (key === "Enter") void commit();
        if (key === "Escape") setEditing(null);
    }

    return (
        <input
            className="mono"
            aria-label={reading.name}
            aria-invalid={editing?.state === "refused"}
            title={reading.value}
            spellCheck={false}
            value={editing?.text ?? briefly(reading)}
            onFocus={({ target }) => begin(target)}
            onChange={({ target }) => setEditing({ text: target.value, state: "typed" })}
            onKeyDown={pressKey}
            onBlur={commit}
        />
    );
}

function Switch({ reading, set }: ValueProps): ReactNode {
    return (
        <input
            type="checkbox"
            aria-label={reading.name}
            checked={reading.value === "true"}
            onChange={({ target }) => set(String(target.checked))}
        />
    );
}

function Choice({ reading, set }: ValueProps): ReactNode {
    return (
        <select
            className="mono"
            aria-label={reading.name}
            value={reading.value}
            onChange={({ target }) => set(target.value)}
        >
            {reading.members?.map((member) => (
                <option key={member}>{member}</option>
            ))}
        </select>
    );
}

const INPUTS: Partial<Record<string, typeof TypedValue>> = { bool: Switch, enum: Choice };

/** The variables of a behaviour, or with no `behaviour` the agent's own. */
export function Variables({ agent, behaviour }: { agent: Agent; behaviour?: string }): ReactNode {
    const prefix = behaviour ? `${behaviour}.` : "";
    const readings = agent.variables.filter(({ name }) => name.slice(0, name.lastIndexOf(".") + 1) === prefix);
    return readings.map((reading) => {
        const variable = reading.name;
        const Value = (!reading.isList && INPUTS[reading.sort]) || TypedValue;
        return (
            <div key={`${agent.id} ${variable}`} className="world-variable">
                <span className="clipped" title={variable}>
                    {variable.slice(prefix.length)}
                </span>
                <Value reading={reading} set={(value) => command("world/set", { agent: agent.id, variable, value })} />
                {canPlot(reading) && (
                    <PlotButton
                        title={`${variable} of ${nameOf(agent.kind, agent.id)}`}
                        series={{ agent: agent.id, variable }}
                    />
                )}
            </div>
        );
    });
}

import { useState, type ReactNode } from "react";
import { create } from "zustand";
import type { Body } from "../api/ask";

import { spawn } from "./commands";
import { argumentsOf, Fields } from "./details/Fields";
import { DialogForm } from "./DialogForm";
import { useWorld } from "./store";

/** What a click in the world adds, if it does not select. */
export const usePlacing = create<Body<"world/spawn"> | null>(() => null);

export function SpawnDialog({ onClose }: { onClose: () => void }): ReactNode {
    const kinds = useWorld(({ description }) => description.kinds);
    const [name, setName] = useState(kinds[0]?.name);
    const variables = kinds.find((kind) => kind.name === name)?.variables ?? [];
    const hasBody = variables.some((variable) => variable.name === "Body.pos");

    async function submit(form: FormData): Promise<void> {
        const request = { kind: name, count: Number(form.get("how many")), values: argumentsOf(form, variables) };
        if (form.has("by clicking")) usePlacing.setState(request, true);
        else await spawn(request);
    }

    return (
        <DialogForm title="Add agents" onSubmit={submit} onClose={onClose}>
            <label>
                Kind
                <select value={name} onChange={(event) => setName(event.target.value)}>
                    {kinds.map((kind) => (
                        <option key={kind.name}>{kind.name}</option>
                    ))}
                </select>
            </label>
            <label>
                How many
                <input name="how many" type="number" min={1} defaultValue={1} required />
            </label>
            <details hidden={variables.length === 0}>
                <summary>Starting values</summary>
                <div className="world-form">
                    <Fields key={name} variables={variables} />
                </div>
            </details>
            <footer className="row">
                <button className="primary">Add</button>
                {hasBody && (
                    <button name="by clicking" value="yes">
                        Place by clicking
                    </button>
                )}
            </footer>
        </DialogForm>
    );
}

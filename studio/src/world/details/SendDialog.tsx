import { useState, type ReactNode } from "react";
import { ask } from "../../api/ask";
import type { Agent } from "../../api/world";
import { worldChanged } from "../../state/clock";
import { DialogForm } from "../DialogForm";
import { nameOf, useWorld } from "../store";
import { argumentsOf, Fields } from "./Fields";

export function SendDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactNode {
    const { events, kinds } = useWorld(({ description }) => description);
    const [event, setEvent] = useState(events[0].name);
    const fields = events.find(({ name }) => name === event)?.fields ?? [];

    async function send(form: FormData): Promise<void> {
        const to = String(form.get("to whom")) || agent.id;
        await ask("world/send", { event, to, values: argumentsOf(form, fields) });
        worldChanged();
    }

    return (
        <DialogForm title="Send an event" onSubmit={send} onClose={onClose}>
            <label>
                Event
                <select value={event} onChange={({ target }) => setEvent(target.value)}>
                    {events.map(({ name }) => (
                        <option key={name}>{name}</option>
                    ))}
                </select>
            </label>
            <label>
                To
                <select name="to whom">
                    <option value="">{nameOf(agent.kind, agent.id)}</option>
                    {kinds.map(({ name }) => (
                        <option key={name} value={name}>
                            Every {name}
                        </option>
                    ))}
                </select>
            </label>
            <Fields key={event} variables={fields} />
            <footer className="row">
                <button className="primary">Send</button>
            </footer>
        </DialogForm>
    );
}

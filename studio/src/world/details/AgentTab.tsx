import { ChevronLeft, ChevronRight, Send, Trash2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ask } from "../../api/ask";
import type { Agent } from "../../api/world";
import { report } from "../../state/notices";
import { selectAgent } from "../../state/selection";
import { IconButton } from "../../widgets/IconButton";
import { command, selectOneOf } from "../commands";
import { THE_WORLD, useWorld } from "../store";
import { PlotButton } from "./PlotsTab";
import { SendDialog } from "./SendDialog";
import { Variables } from "./Variables";

/** Agents are listed by id, a page at a time, so the page that holds this one is found by halving. */
async function selectNeighbour({ kind, id }: Agent, step: number): Promise<void> {
    for (let low = 0, high = Infinity, skip = 0; low < high; skip = Math.floor((low + high) / 2)) {
        const { agents, count } = await ask("world/agents", { kind, skip });
        if (agents.includes(id)) return selectOneOf(kind, (skip + agents.indexOf(id) + step + count) % count);
        if (agents[0] < id) [low, high] = [skip + agents.length, Math.min(high, count)];
        else high = skip;
    }
}

function Chooser({ agent }: { agent: Agent }): ReactNode {
    const kinds = useWorld((world) => world.kinds);
    const hasEvents = useWorld(({ description }) => description.events.length > 0);
    const [sending, setSending] = useState(false);
    const isWorld = agent.id === THE_WORLD;
    return (
        <div className="row world-chooser">
            <select
                aria-label="Kind"
                value={isWorld ? "" : agent.kind}
                onChange={({ target }) => (target.value ? selectOneOf(target.value) : selectAgent(THE_WORLD))}
            >
                <option value="">World</option>
                {kinds.map(({ name, count }) => (
                    <option key={name} disabled={count === 0}>
                        {name}
                    </option>
                ))}
            </select>
            {!isWorld && (
                <>
                    <IconButton
                        icon={ChevronLeft}
                        label="Previous agent"
                        onClick={() => selectNeighbour(agent, -1).catch(report)}
                    />
                    <strong>#{agent.id}</strong>
                    <IconButton
                        icon={ChevronRight}
                        label="Next agent"
                        onClick={() => selectNeighbour(agent, 1).catch(report)}
                    />
                </>
            )}
            <span className="grow clipped muted">{isWorld && "Click an agent to look inside it."}</span>
            {hasEvents && (
                <button className="quiet" onClick={() => setSending(true)}>
                    <Send />
                    Send an event
                </button>
            )}
            {!isWorld && (
                <IconButton
                    icon={Trash2}
                    label="Remove this agent"
                    onClick={() => command("world/destroy", { agent: agent.id })}
                />
            )}
            {sending && <SendDialog agent={agent} onClose={() => setSending(false)} />}
        </div>
    );
}

function Census(): ReactNode {
    return useWorld(({ kinds }) => kinds).map(({ name, count }) => (
        <div key={name} className="world-variable">
            <button
                className="link clipped"
                title={`Select one ${name}`}
                disabled={count === 0}
                onClick={() => selectOneOf(name)}
            >
                {name}
            </button>
            <span className="world-count mono">{count.toLocaleString("en")} alive</span>
            <PlotButton title={`how many ${name}`} series={{ kind: name }} />
        </div>
    ));
}

function Behaviours({ agent }: { agent: Agent }): ReactNode {
    const others = useWorld(({ description }) => description.behaviours).filter(
        (name) => !agent.behaviours.includes(name),
    );
    const hasOwnVariables = agent.variables.some(({ name }) => !name.includes("."));
    return (
        <>
            {agent.behaviours.map((behaviour, index) => (
                <div key={behaviour} className="world-behaviour">
                    <details open={index === 0 && !hasOwnVariables}>
                        <summary>{behaviour}</summary>
                        <Variables agent={agent} behaviour={behaviour} />
                    </details>
                    <IconButton
                        icon={X}
                        label={`Detach ${behaviour}`}
                        onClick={() => command("world/detach", { agent: agent.id, behaviour })}
                    />
                </div>
            ))}
            {others.length > 0 && (
                <select
                    className="world-attach"
                    aria-label="Attach a behaviour"
                    value=""
                    onChange={({ target }) => command("world/attach", { agent: agent.id, behaviour: target.value })}
                >
                    <option value="" disabled>
                        Attach a behaviour…
                    </option>
                    {others.map((name) => (
                        <option key={name}>{name}</option>
                    ))}
                </select>
            )}
        </>
    );
}

export function AgentTab(): ReactNode {
    const { hasWorld, agent, askedAbout } = useWorld();
    if (!hasWorld) return <p className="empty">There is no world yet.</p>;
    if (!agent)
        return (
            <div className="empty">
                <p>Agent #{askedAbout} is not alive at this tick. Rewind to see what became of it.</p>
                <button onClick={() => selectAgent(null)}>Back to the world</button>
            </div>
        );
    return (
        <>
            <Chooser agent={agent} />
            <div className="world-list">
                {agent.id === THE_WORLD && <Census />}
                <Variables agent={agent} />
                {agent.id !== THE_WORLD && <Behaviours agent={agent} />}
            </div>
        </>
    );
}

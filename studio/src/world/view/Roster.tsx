/** Stands in for the picture when the program draws nothing: the first agents of each kind, with their variables. */
import { Plus } from "lucide-react";
import { useCallback, type ReactNode } from "react";
import { ask, askWithBytes } from "../../api/ask";
import { useAnswer } from "../../api/useAnswer";
import type { Agent } from "../../api/world";
import { useClock } from "../../state/clock";
import { report } from "../../state/notices";
import { selectAgent, useSelection } from "../../state/selection";
import { spawn } from "../commands";
import { briefly } from "../details/values";
import { nameOf, useWorld } from "../store";

const MOST_CARDS = 8;
const VARIABLES_ON_A_CARD = 5;

async function firstAgents(kind: string, most: number): Promise<Agent[]> {
    const { agents } = await ask("world/agents", { kind });
    const answers = await Promise.all(
        agents.slice(0, most).map((agent) => askWithBytes("world/frame", { agent, logAfter: Number.MAX_SAFE_INTEGER })),
    );
    return answers.flatMap(({ reply }) => reply.agent ?? []);
}

function Card({ agent }: { agent: Agent }): ReactNode {
    const isSelected = useSelection((selection) => selection.agent === agent.id);
    const name = nameOf(agent.kind, agent.id);
    return (
        <button
            className="world-card"
            aria-label={name}
            aria-pressed={isSelected}
            onClick={() => selectAgent(agent.id)}
        >
            <strong className="clipped">{name}</strong>
            {agent.variables.slice(0, VARIABLES_ON_A_CARD).map((variable) => (
                <span key={variable.name} className="row">
                    <span className="grow clipped muted">{variable.name}</span>
                    <span className="clipped">{briefly(variable)}</span>
                </span>
            ))}
        </button>
    );
}

function Cards({ kind, count, most }: { kind: string; count: number; most: number }): ReactNode {
    const beat = useClock((clock) => clock.beat);
    const agents =
        useAnswer(
            useCallback(() => firstAgents(kind, most), [kind, most]),
            beat,
        ) ?? [];
    return (
        <>
            {agents.map((agent) => (
                <Card key={agent.id} agent={agent} />
            ))}
            {count > most && <span className="world-more muted">and {(count - most).toLocaleString("en")} more</span>}
        </>
    );
}

export function Roster(): ReactNode {
    const kinds = useWorld((world) => world.kinds);
    const living = kinds.filter(({ count }) => count > 0);
    const most = Math.ceil(MOST_CARDS / living.length);
    return (
        <div className="world-roster">
            {living.length === 0 && (
                <p className="empty">
                    {kinds.length
                        ? "There are no agents yet. Add one to see what it does."
                        : "This program has no kinds of agent yet."}
                </p>
            )}
            {living.map(({ name, count }) => (
                <Cards key={name} kind={name} count={count} most={most} />
            ))}
            {kinds
                .filter(({ count }) => count === 0)
                .map(({ name }) => (
                    <button key={name} onClick={() => spawn({ kind: name }).catch(report)}>
                        <Plus />
                        <span className="clipped">Add one {name}</span>
                    </button>
                ))}
        </div>
    );
}

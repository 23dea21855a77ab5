/** Why the selected agent did what it did in the last tick. */
import { ArrowRight, Check, Dot, Minus, Square, X, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { reveal, selectAgent } from "../state/selection";
import { nameOf, THE_WORLD, useWorld } from "../world/store";
import type { Session } from "./session";
import type { Step } from "./steps";
import { inWords, membersToTell, stepsToTell, tell, valueInWords, type Tone } from "./wording";

const ICONS: Record<Tone, LucideIcon> = {
    running: ArrowRight,
    yes: Check,
    no: Minus,
    failed: X,
    stopped: Square,
    done: Dot,
};
const ICON_LABELS: Record<Tone, string> = {
    running: "Doing this now",
    yes: "Yes",
    no: "No",
    failed: "Failed",
    stopped: "Cut short",
    done: "Done",
};

/** A longer list is cut, so that a huge tree cannot stall the page. */
const MOST_STEPS = 100;

function Fact({ value }: { value: Step }): ReactNode {
    return (
        <span className="debug-fact" title={value.value?.text}>
            {inWords(value.text)}
            {value.value?.form === "truth" ? ": " : " is "}
            <b>{valueInWords(value)}</b>
        </span>
    );
}

function Told({ step }: { step: Step }): ReactNode {
    const { tone, lead, subject, verdict, formula, facts } = tell(step);
    const Icon = ICONS[tone];
    return (
        <li className={`debug-${tone}`}>
            <button type="button" className="debug-step" title="Show this in the program" onClick={() => reveal(step)}>
                <Icon aria-label={ICON_LABELS[tone]} role="img" aria-hidden={false} />
                <span>
                    {lead} {subject && <code>{subject}</code>} <b>{verdict}</b>
                    {step.visits > 1 && <span className="muted"> ({step.visits} times; this is the last)</span>}
                </span>
            </button>
            {(formula || facts.length > 0) && (
                <p className="debug-facts">
                    {formula && (
                        <span>
                            <i>from</i> {formula}
                        </span>
                    )}
                    {facts.length > 0 && <i>{formula ? "where" : "because"}</i>}
                    {facts.map((fact) => (
                        <Fact key={fact.index} value={fact} />
                    ))}
                </p>
            )}
            <Story told={stepsToTell(step.steps)} />
        </li>
    );
}

function Story({ told }: { told: Step[] }): ReactNode {
    if (!told.length) return null;
    return (
        <ul className="debug-story">
            {told.length > MOST_STEPS && <li className="muted">{told.length - MOST_STEPS} earlier steps</li>}
            {told.slice(-MOST_STEPS).map((step) => (
                <Told key={step.index} step={step} />
            ))}
        </ul>
    );
}

export function Why({ session }: { session: Session | null }): ReactNode {
    const kind = useWorld(({ agent }) => (agent?.id === session?.agent ? agent?.kind : undefined));
    const playing = useWorld((world) => world.playing);
    if (!session || session.agent === null)
        return (
            <div className="empty">
                <p>Click something in the world to see what it is doing, and why.</p>
                <button onClick={() => selectAgent(THE_WORLD)}>Watch the world’s own steps</button>
            </div>
        );
    const members = membersToTell(session.steps.filter(({ parent }) => parent < 0));
    const name = nameOf(kind ?? "Agent", session.agent);
    return (
        <div className="debug-body">
            <p className="debug-title">
                <b>{name}</b> at tick {session.tick}
                {playing && <span className="muted"> · pause to read</span>}
            </p>
            {!session.knowsLastTick && !playing && <p className="debug-note">Press Step to see its reasons.</p>}
            {!members.length && session.knowsLastTick && (
                <p className="debug-note">{kind ? "None of its own code ran." : "It is not in the world now."}</p>
            )}
            <Story told={members} />
        </div>
    );
}

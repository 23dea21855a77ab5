import { Fragment, type ReactNode } from "react";
import { create } from "zustand";
import { useLayout } from "../state/layout";
import { keysAsShown, shortcuts } from "../state/shortcuts";
import { Dialog } from "../widgets/Dialog";

const STEPS = [
    ["Change a block", "Drag one in from the list, wire it up, or edit a number. The world changes at once."],
    ["Click something in the world", "The blocks then show what it is thinking, and the Debugger tab says why."],
    ["Try anything", "Undo takes back an edit, and the slider under the world goes back in time."],
];

const WORDS = [
    ["Agent", "One creature or thing. Agents of one kind follow the same blocks."],
    ["Variable", "Something that an agent remembers, such as its energy."],
    ["Tick", "One moment. In each, every agent thinks once."],
    ["Circuit", "Values flow along wires, from what an agent senses to what it does."],
    ["Tree", "Chooses what to do, by trying its branches in order."],
    ["Machine", "An agent is in one state at a time, and arrows say when it changes."],
    ["Timeline", "Does things at set times."],
    ["Behaviour", "A bundle of blocks and variables that any agent can be given."],
    ["Event", "A message that agents can answer."],
    ["Fault", "Something that went wrong while running. The world carries on."],
];

const useHelpShown = create(() => false);

export function showHelp(): void {
    useHelpShown.setState(true);
}

function Steps(): ReactNode {
    return (
        <ol className="app-steps">
            {STEPS.map(([title, text]) => (
                <li key={title}>
                    <strong>{title}</strong>
                    <span className="muted">{text}</span>
                </li>
            ))}
        </ol>
    );
}

function Terms({ heading, terms }: { heading: string; terms: ReactNode[][] }): ReactNode {
    return (
        <section>
            <h3 className="heading">{heading}</h3>
            <dl>
                {terms.map(([term, meaning], index) => (
                    <Fragment key={index}>
                        <dt>{term}</dt>
                        <dd>{meaning}</dd>
                    </Fragment>
                ))}
            </dl>
        </section>
    );
}

export function Hints(): ReactNode {
    if (useLayout(({ hintsSeen }) => hintsSeen)) return null;
    return (
        <aside className="row app-hints" aria-label="First steps">
            <Steps />
            <button onClick={showHelp}>More help</button>
            <button className="primary" onClick={() => useLayout.setState({ hintsSeen: true })}>
                Got it
            </button>
        </aside>
    );
}

export function Help(): ReactNode {
    if (!useHelpShown()) return null;
    return (
        <Dialog title="Help" onClose={() => useHelpShown.setState(false)}>
            <Steps />
            <div className="app-terms">
                <Terms heading="Words" terms={WORDS} />
                {[...shortcuts].map(([heading, list]) => (
                    <Terms
                        key={heading}
                        heading={`Keys: ${heading}`}
                        terms={list.map(({ keys, does }) => [<kbd>{keysAsShown(keys)}</kbd>, does])}
                    />
                ))}
            </div>
        </Dialog>
    );
}

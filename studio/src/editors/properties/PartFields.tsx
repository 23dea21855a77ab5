import type { ComponentProps, ReactNode } from "react";
import { addBranch, addTo, gapBefore, move, unwrap, wrap } from "../commands";
import { perform } from "../engine/edits";
import { contentsOf, indexOf, lineage, partsIn, slotOf } from "../engine/parts";
import type { Choice, Offer, Part, Property } from "../engine/types";
import { select } from "../focus";
import { transitionTo } from "../machine/arrows";
import { focusOn } from "../canvas/keys";
import { bindings, Field, Menu, namesOf } from "./Field";

type Picks = ComponentProps<typeof Field>["picks"];

const WORDS: Record<string, string[]> = {
    operator: ["=", "+=", "-=", "*=", "/="],

    passing: ["live", "ref"],
    needed: ["all", "any"],
    type: ["bool", "int", "float", "vec2", "vec3", "text", "agent"],
    on: ["tick", "late tick", "spawn", "destroy", "draw"],
};

/** The name of the offer that adds a branch, by the kind that holds it. */
const BRANCHES: Record<string, string> = {
    select: "when",
    utility: "score",
    if: "else if",
    "if chain": "else if",
    choose: "weight",
};

const asPicks = (words: string[]): NonNullable<Picks> => words.map((word) => ({ label: word, gives: word }));

function targetsFor(part: Part): string[] {
    const machine = lineage(part).find(({ kind }) => kind === "machine");
    const states = machine ? partsIn(machine, "states").map(({ name = "" }) => name) : [];
    return part.kind === "goto" ? states : [...states, "succeed", "fail"];
}

function picksFor(part: Part, { name, sort, type }: Property, choices: Choice[]): Picks {
    if (sort === "duration") return bindings(choices, "float", " seconds");
    if (sort === "place") return namesOf(choices, "variable");
    if (sort === "reference" && name === "target") return asPicks(targetsFor(part));
    if (sort !== "argument" && Object.hasOwn(WORDS, name))
        return [...asPicks(WORDS[name]), ...(name === "on" ? namesOf(choices, "event") : [])];
    if (sort === "reference") return namesOf(choices, name);
    if (sort !== "value" && sort !== "argument") return [];
    const events = name === "test" ? namesOf(choices, "event").map(({ label }) => `heard(${label})`) : [];
    const endings = part.kind === "transition" ? ["done", "failed"] : [];
    return [...asPicks([...endings, ...events]), ...bindings(choices, part.kind === "log" ? undefined : type)];
}

function LatchField({ part, property: { name, text } }: { part: Part; property: Property }): ReactNode {
    const toggle = () =>
        perform({ action: "set", target: part, name, text: text ? undefined : name }, "That cannot be changed");
    return (
        <label
            className="row"
            title="Once taken, it goes on even if its test no longer holds. An earlier branch can still interrupt it."
        >
            <input type="checkbox" checked={text !== null} onChange={() => void toggle()} />
            Finish once begun (latch)
        </label>
    );
}

/** Another variable or event often needs other values too, which can only be given afterwards. */
function PropertyField({ part, property, choices }: { part: Part; property: Property; choices: Choice[] }): ReactNode {
    const { name, sort, type, text, initial, isOptional } = property;
    if (name === "latch" && sort === "word") return <LatchField part={part} property={property} />;
    const allowsErrors = sort === "place" || (sort === "reference" && name !== "target");
    const picks = picksFor(part, property, choices);
    const placeholder = initial ?? (isOptional ? "none" : undefined);
    return (
        <Field
            name={name}
            type={type}
            text={text ?? ""}
            placeholder={placeholder}
            picks={picks}
            editFor={(typed) => ({ action: "set", target: part, name, text: typed, allowsErrors })}
        />
    );
}

function Transitions({ part }: { part: Part }): ReactNode {
    const options = targetsFor(part).map((label) => ({ label, pick: () => addTo(part, transitionTo(part, label)) }));
    return (
        <>
            {partsIn(part, "transitions").map((each) => (
                <button key={each.key} type="button" className="link mono" onClick={() => select(each)}>
                    <span className="clipped">{each.label}</span>
                </button>
            ))}
            <Menu label="Add a transition to" options={options} />
            {part.kind === "state" && indexOf(part) > 0 && (
                <button type="button" onClick={() => void move(part, gapBefore(part, -indexOf(part)))}>
                    Start in this state
                </button>
            )}
        </>
    );
}

function Additions({ part, offers }: { part: Part; offers: Offer[] }): ReactNode {
    const wanted = slotOf(part, "parameters") ? "parameter" : BRANCHES[part.kind];
    const offer = offers.find(({ name }) => name === wanted);
    const otherwise = slotOf(part, "else");
    function startElse(): void {
        select(otherwise);
        focusOn("[type=search]");
    }
    return (
        <>
            {offer && (
                <button type="button" onClick={() => void (part.kind === "if" ? addBranch : addTo)(part, offer)}>
                    Add “{offer.name}”
                </button>
            )}
            {otherwise && !otherwise.isWritten && (
                <button type="button" onClick={startElse}>
                    Add “else”…
                </button>
            )}
        </>
    );
}

function Wrapping({ part, offers }: { part: Part; offers: Offer[] }): ReactNode {
    const options = offers
        .filter(({ wraps }) => wraps)
        .map((offer) => ({ label: offer.name, group: offer.category, pick: () => wrap(part, offer) }));
    return (
        <div className="row">
            <Menu label="Wrap in" options={options} />
            {partsIn(part, "body").length > 0 && (
                <button
                    type="button"
                    title="Keep what is inside, and delete the rest"
                    onClick={() => void unwrap(part)}
                >
                    Unwrap
                </button>
            )}
        </div>
    );
}

export function PartFields({ part, choices, offers }: { part: Part; choices: Choice[]; offers: Offer[] }): ReactNode {
    return (
        <>
            {part.properties.map((property) => (
                <PropertyField key={property.name} part={part} property={property} choices={choices} />
            ))}
            {slotOf(part, "transitions") && <Transitions part={part} />}
            <Additions part={part} offers={offers} />
            {part.slot && contentsOf(part.slot) === "body" && <Wrapping part={part} offers={offers} />}
        </>
    );
}

/** The controls that the property panel is made of. */
import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { attempt, type Outcome } from "../engine/edits";
import type { Choice, Edit } from "../engine/types";
import { TextField } from "./TextField";

export interface Option {
    label: string;
    group?: string;
    pick: () => unknown;
}

const NUMBERS = ["int", "float", "double"];

/** Whether a list for a value of one type should offer a name of another. The compiler has the last word. */
export function mayFit(wanted: string | undefined, { type }: Pick<Choice, "type">): boolean {
    const isReference = (name: string): boolean => name === "agent" || /^[A-Z]/.test(name);
    return (
        !wanted ||
        wanted === type ||
        [wanted, type].every((name) => NUMBERS.includes(name)) ||
        (wanted === "agent" && isReference(type))
    );
}

/** On a closed list, an arrow or a letter would pick an option unseen. */
function openByKey(event: KeyboardEvent<HTMLSelectElement>): void {
    const wouldPick =
        /^(Arrow.*|Page.*|Home|End|\S)$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!wouldPick) return;
    event.preventDefault();
    event.currentTarget.showPicker();
}

/** A list that does something when an option is picked, and shows no value of its own. */
export function Menu({
    label,
    options,
    isNarrow,
}: {
    label: string;
    options: Option[];
    isNarrow?: boolean;
}): ReactNode {
    const entry = (option: Option): ReactNode => (
        <option key={options.indexOf(option)} value={options.indexOf(option)}>
            {option.label}
        </option>
    );
    return (
        <select
            className={isNarrow ? "editors-narrow" : ""}
            aria-label={label}
            title={label}
            value=""
            onKeyDown={openByKey}
            disabled={options.length === 0}
            onChange={({ target }) => options[Number(target.value)].pick()}
        >
            <option value="" hidden>
                {isNarrow ? "" : `${label}…`}
            </option>
            {Array.from(
                Map.groupBy(options, ({ group }) => group),
                ([group, members]) =>
                    group ? (
                        <optgroup key={group} label={group}>
                            {members.map(entry)}
                        </optgroup>
                    ) : (
                        members.map(entry)
                    ),
            )}
        </select>
    );
}

interface Props {
    name: string;
    type?: string;
    text: string;
    placeholder?: string;
    /** The edit that writes a text; an empty one leaves the value out. */
    editFor: (text: string | undefined) => Edit;
    /** What can be picked instead of typed: a text to write, or an edit of its own. */
    picks?: { label: string; group?: string; gives: string | Edit }[];
}

export function Field({ name, type, text, placeholder, editFor, picks = [] }: Props): ReactNode {
    const id = useId();
    const [refusal, setRefusal] = useState<string>();
    async function make(given: string | Edit): Promise<Outcome> {
        const outcome = await attempt(typeof given === "string" ? editFor(given.trim() || undefined) : given);
        setRefusal(outcome.refusal);
        return outcome;
    }
    const options = picks.map(({ gives, ...option }) => ({ ...option, pick: () => make(gives) }));
    return (
        <div className="editors-field">
            <label htmlFor={id}>{name}</label> <span className="muted">{type}</span>
            <div className="row">
                <TextField id={id} className="grow mono" text={text} placeholder={placeholder} onCommit={make} />
                {options.length > 0 && <Menu label={`Choose for ${name}`} options={options} isNarrow />}
            </div>
            {refusal && <p role="alert">{refusal}</p>}
        </div>
    );
}

/** The variables and constants that a value of this type can be bound to. */
export function bindings(choices: Choice[], type: string | undefined, unit = ""): NonNullable<Props["picks"]> {
    const named = choices.filter(
        (choice) => (choice.sort === "variable" || choice.sort === "value") && mayFit(type, choice),
    );
    const literals = type === "bool" ? ["true", "false"].map((word) => ({ label: word, gives: word })) : [];
    return [
        ...literals,
        ...named.map(({ name, sort }) => ({
            label: name,
            group: sort === "variable" ? "Variables" : "Other values",
            gives: name + unit,
        })),
    ];
}

export function namesOf(choices: Choice[], sort: string): NonNullable<Props["picks"]> {
    return choices.filter((choice) => choice.sort === sort).map(({ name }) => ({ label: name, gives: name }));
}

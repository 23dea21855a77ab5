/** Has the engine turn a visual edit into edits of the text. */
import { applyEdits, textOf, useDocuments } from "../../state/documents";
import { notify } from "../../state/notices";
import { indexOf, partOf } from "./parts";
import { askAbout, inTurn, readActiveFile, useStructure } from "./structure";
import type { Block, Change, Edit, Item, Part, Structure } from "./types";

export const LAST = 2 ** 31 - 1;

/** Either why nothing happened, or the part that was added or changed. */
export interface Outcome {
    refusal?: string;
    focus?: Part;
}

const numberOf = (item: Item | undefined): number | undefined =>
    item?.is === "part" ? item.id : item?.is === "block" ? item.index : undefined;

/** A place among parts is known by the part that follows it, as its number may have changed since. */
function indexIn(structure: Structure, { action, target, name, index }: Edit): number | undefined {
    if ((action !== "insert" && action !== "move") || target.is !== "part" || index === undefined) return index;
    const slot = target.slots.find((each) => each.name === name);
    if (!slot || structure.items.get(target.key) === target) return index;
    if (index >= slot.parts.length) return LAST;
    const follower = structure.items.get(slot.parts[index].key);
    if (follower?.is !== "part") throw new Error("That place is no longer in the text.");
    return indexOf(follower);
}

/** The edit may have been made on an older structure, so its items are looked up again. */
function workOut(structure: Structure, edit: Edit): Promise<Change> {
    const { target, source, ...rest } = edit;
    const [now, from] = [structure.items.get(target.key), source && structure.items.get(source.key)];
    if (!now || (source && !from)) throw new Error("That is no longer in the text.");
    const block = now.is === "block" ? now.index : undefined;
    const index = indexIn(structure, edit);
    return askAbout(structure, "change", { ...rest, index, part: partOf(now).id, block, source: numberOf(from) });
}

async function make(edit: Edit): Promise<Outcome> {
    const structure = await readActiveFile();
    if (!structure) return { refusal: "The text has a syntax error, which has to be put right first." };
    if (useDocuments.getState().files[structure.file].readOnly) return { refusal: "This file can only be read." };
    const { refusal, edits, focus } = await workOut(structure, edit);
    if (refusal) return { refusal };
    if (textOf(structure.file) !== structure.text) return make(edit);
    applyEdits(structure.file, edits, { origin: "blocks" });
    return { focus: (await readActiveFile())?.parts.find((part) => part.slot && part.from === focus) };
}

/** The caller shows the refusal. */
export function attempt(edit: Edit): Promise<Outcome> {
    return inTurn(() => make(edit)).catch((error: Error) => ({ refusal: error.message }));
}

/** `failure` opens the notice of a refusal, as in "That cannot be moved there". */
export async function perform(edit: Edit, failure: string): Promise<Outcome> {
    const outcome = await attempt(edit);
    if (outcome.refusal) notify(`${failure}: ${outcome.refusal}`, "error");
    return outcome;
}

/** Why the edit would be refused, without making it. */
export async function refusalOf(edit: Edit): Promise<string | null> {
    const { structure } = useStructure.getState();
    return structure && (await workOut(structure, edit)).refusal;
}

export async function sourceOf(structure: Structure, item: Part | Block): Promise<string> {
    const block = item.is === "block" ? item.index : undefined;
    return (await askAbout<{ text: string }>(structure, "copy", { part: partOf(item).id, block })).text;
}

/** Which picture is open and what is selected in it, kept in step with the text's cursor. */
import { create } from "zustand";
import { call } from "../api/call";
import { editableSources } from "../files/disk";
import { useDocuments } from "../state/documents";
import { notify } from "../state/notices";
import { selectPlace, type Place } from "../state/selection";
import { innermost, lineage, offsetOf, placeAt } from "./engine/parts";
import { inTurn, readActiveFile, useStructure } from "./engine/structure";
import type { Item, Part, Structure } from "./engine/types";
import { firstRoot, opens, rootAround, rootOfKind } from "./views";

export const ORIGIN = "blocks";

/** Items go by their keys. */
interface Focus {
    root: string;
    selected: string;
    /** The calls that were entered, the latest last. */
    trail: { file: string; call: string }[];
}

export const useFocus = create<Focus>(() => ({ root: "", selected: "", trail: [] }));

export function rootIn(structure: Structure, key: string): Part {
    const root = structure.items.get(key);
    return root?.is === "part" && opens(root) ? root : firstRoot(structure);
}

/** For handlers of events. */
export function current(): { structure: Structure; root: Part; selected: Item | undefined } {
    const { structure } = useStructure.getState();
    if (!structure) throw new Error("No file has been read yet.");
    const { root, selected } = useFocus.getState();
    return { structure, root: rootIn(structure, root), selected: structure.items.get(selected) };
}

export function select(item: Item | undefined): void {
    useFocus.setState({ selected: item?.key ?? "" });
    const start = item?.is === "block" && item.name ? item.line : item;
    if (start) selectPlace(placeAt(current().structure, start.from), ORIGIN);
}

export function open(root: Part): void {
    useFocus.setState({ root: root.key, selected: "" });
    selectPlace(placeAt(current().structure, root.from), ORIGIN);
}

/** Selects the part in the picture around it. */
export function show(part: Part): void {
    open(rootAround(part));
    select(part);
}

/** Leaves the picture of another kind, or of the world. One of a shared tree or behaviour may be this kind's too. */
export function turnToKind(name: string): void {
    const { structure, root } = current();
    const owner = lineage(root).find(({ kind }) => kind === "agent" || kind === "world");
    const wanted = owner && owner.name !== name && rootOfKind(structure, name);
    if (!wanted) return;
    useFocus.setState({ trail: [] });
    open(wanted);
}

async function readFile(file: string): Promise<Structure | null> {
    if (!(file in useDocuments.getState().files)) return null;
    useDocuments.setState({ active: file });
    return inTurn(readActiveFile);
}

export async function goTo(place: Place): Promise<void> {
    const structure = await inTurn(readActiveFile);
    if (structure?.file !== place.file) return;
    const offset = offsetOf(structure, place);
    const part = innermost(structure.parts, offset);
    if (!part?.slot) return;
    const root = opens(part) && part.kind !== "state" && part.kind !== "at" ? part : rootAround(part);
    const block = innermost(root.blocks, offset) ?? root.blocks.find(({ line }) => line === part);
    useFocus.setState({ root: root.key, selected: part === root ? "" : (block ?? part).key });
}

/** The name that an item calls, if its source may be somewhere to see. */
function calleeOf(item: Item): string | undefined {
    if (item.is === "block") return item.callsDeclared ? item.label : undefined;
    return item.is === "part" && item.kind === "call" ? item.name : undefined;
}

async function enterCall(item: Item): Promise<void> {
    const { file, text } = current().structure;
    const offset = text.indexOf(calleeOf(item) ?? "", item.from);
    type Reply = { word?: { file: string; declaredAt: number } };
    const { word } = await call<Reply>("text/explain", { file, offset, sources: editableSources() });
    const structure = word ? await readFile(word.file) : null;
    const callee = structure && word && lineage(innermost(structure.parts, word.declaredAt))[0];
    if (!callee?.slot)
        return notify(`${calleeOf(item)} is built in or comes from the game, so it has no source to show.`);
    useFocus.setState(({ trail }) => ({ trail: [...trail, { file, call: item.key }] }));
    if (opens(callee)) open(callee);
    else show(callee);
}

export function canEnter(item: Item): boolean {
    return (item.is === "part" && opens(item) && item !== current().root) || calleeOf(item) !== undefined;
}

export async function enter(item: Item): Promise<void> {
    if (calleeOf(item)) await enterCall(item);
    else if (item.is === "part" && opens(item)) open(item);
}

/** Back to the call that was entered last, or else to the picture around this one. */
export async function leave(): Promise<void> {
    const { trail } = useFocus.getState();
    const last = trail.at(-1);
    if (!last) return show(current().root);
    useFocus.setState({ trail: trail.slice(0, -1) });
    const item = (await readFile(last.file))?.items.get(last.call);
    if (item?.is === "part") show(item);
    if (item?.is === "block") useFocus.setState({ root: item.owner.key, selected: item.key });
}

/** What can be done to the selection, whether by mouse, key or button. */
import { notify } from "../state/notices";
import { LAST, perform, sourceOf } from "./engine/edits";
import { contentsOf, indexOf, lineage, parentOf, partOf, slotOf } from "./engine/parts";
import type { Block, Item, Offer, Part, Slot } from "./engine/types";
import { current, open, select, show } from "./focus";
import { opens, viewOf } from "./views";

/** Before the part that is now at `index`. */
export interface Gap {
    slot: Slot;
    index: number;
}

export type Addition = Pick<Offer, "slot" | "text"> & Partial<Offer>;

export const gapBefore = (part: Part, shift = 0): Gap | undefined =>
    part.slot && { slot: part.slot, index: indexOf(part) + shift };
export const endOf = (slot: Slot | undefined): Gap | undefined => slot && { slot, index: LAST };

/** What the picture of `root` takes, the most usual first. */
export function contentsFor(root: Part): string[] {
    const own = [...new Set(root.slots.map(contentsOf))].filter(
        (name) => name !== "transitions" && name !== "parameters",
    );
    if (own.includes("body")) return [...own, "branches"];
    return own.includes("states") || own.includes("entries") ? [...own, "body"] : own;
}

/** Into the selected node if that is empty or can hold nothing beside it, and else after it. */
function gapFor(contents: string): Gap | undefined {
    const { root, selected = root } = current();
    if (selected.is === "slot" && contentsOf(selected) === contents) return endOf(selected);
    const around = lineage(partOf(selected));
    if (slotOf(around[0], contents)?.parts.length === 0) return endOf(slotOf(around[0], contents));
    for (const part of around.slice(0, around.indexOf(root) + 1)) {
        if (part !== root && part.slot && contentsOf(part.slot) === contents) return gapBefore(part, 1);
        if (slotOf(part, contents)) return endOf(slotOf(part, contents));
    }
}

/** Whether it is a line on a state or an entry of the open picture. */
function isSummarised(part: Part): boolean {
    const { root } = current();
    return viewOf(root) !== "tree" && part.slot?.name === "body" && parentOf(part.slot.owner) === root;
}

function showAdded(part: Part | undefined): void {
    const block = part?.slot?.owner.blocks.find(({ line }) => line === part);
    if (block) select(block);
    else if (part && isSummarised(part)) select(parentOf(part));
    else if (part) show(part);
}

/** An `if` with one branch shows no slot for more, but the engine takes a second. */
export async function addBranch(part: Part, { text }: Addition): Promise<void> {
    const edit = { target: part, name: "branches", index: LAST, text };
    showAdded((await perform({ action: "insert", ...edit }, "That cannot be added")).focus);
}

export async function add(addition: Addition, gap = gapFor(addition.slot), allowsErrors = false): Promise<void> {
    if (!gap) return notify("First select what this should go into, or drag it there.");
    const { text, extras } = addition;
    const edit = { target: gap.slot.owner, name: gap.slot.name, index: gap.index, text, extras, allowsErrors };
    showAdded((await perform({ action: "insert", ...edit }, "That cannot go there")).focus);
}

/** At the end of the part's slot for such things. */
export function addTo(part: Part, addition: Addition): Promise<void> {
    return add(addition, endOf(slotOf(part, addition.slot)));
}

/** A new tree, circuit or the like is opened, ready to be filled. */
export async function addMember(offer: Offer, owner: Part): Promise<void> {
    const lastVariable =
        slotOf(owner, offer.slot)?.parts.findLastIndex(({ kind }) => kind === "var" || kind === "has") ?? -1;
    const index = offer.name === "variable" ? lastVariable + 1 : LAST;
    const edit = { target: owner, name: offer.slot, index, text: offer.text };
    const { focus } = await perform({ action: "insert", ...edit }, "That cannot be added");
    if (focus && opens(focus)) open(focus);
    else showAdded(focus);
}

export async function wrap(part: Part, { text, extras }: Addition): Promise<void> {
    showAdded((await perform({ action: "wrap", target: part, text, extras }, "That cannot go around it")).focus);
}

export async function unwrap(part: Part): Promise<void> {
    showAdded((await perform({ action: "unwrap", target: part }, "That cannot be unwrapped")).focus);
}

export async function move(part: Part, gap: Gap | undefined): Promise<void> {
    if (!gap || gap.index < 0) return;
    const edit = { target: gap.slot.owner, name: gap.slot.name, index: gap.index, source: part };
    showAdded((await perform({ action: "move", ...edit }, "That cannot be moved there")).focus);
}

export async function connect(source: Block, target: Block, index: number): Promise<void> {
    await perform({ action: "connect", target, source, index }, "That wire does not fit");
}

/** What used the deleted part may now be in error, which its node then shows. */
export async function remove(item: Item): Promise<void> {
    const failure = "That cannot be deleted";
    if (item.is === "port") await perform({ action: "disconnect", target: item.block, index: item.index }, failure);
    if (item.is === "block") await perform({ action: "delete block", target: item }, failure);
    if (item.is === "slot") await perform({ action: "delete", target: item.owner, name: item.name }, failure);
    if (item.is !== "part") return select(undefined);
    const wasOpen = item.key === current().root.key;
    const siblings = item.slot?.parts ?? [];
    const neighbour = siblings[indexOf(item) + 1] ?? siblings[indexOf(item) - 1] ?? item.slot?.owner;
    const { refusal } = await perform({ action: "delete", target: item, allowsErrors: true }, failure);
    const next = refusal ? undefined : current().structure.items.get(neighbour.key);
    if (next?.is === "part" && wasOpen) show(next);
    else if (next) select(next);
}

let copied: Addition | undefined;

async function copyOf(item: Item): Promise<Addition | undefined> {
    if (item.is !== "part" && item.is !== "block") return;
    const slot = item.is === "part" && item.slot ? contentsOf(item.slot) : "lines";
    return { slot, text: await sourceOf(current().structure, item) };
}

/** The clipboard gets source, which can as well be pasted into the text or a message. */
export async function copy(item: Item): Promise<void> {
    copied = await copyOf(item);
    if (!copied) return;
    await navigator.clipboard.writeText(copied.text);
    notify("Copied.");
}

export async function cut(item: Item): Promise<void> {
    await copy(item);
    await remove(item);
}

export function paste(text: string): Promise<void> {
    const plain = text.replaceAll("\r\n", "\n");
    return add(
        copied?.text === plain ? copied : { slot: contentsFor(current().root)[0], text: plain },
        undefined,
        true,
    );
}

export async function duplicate(item: Item): Promise<void> {
    const addition = await copyOf(item);
    if (addition) await add(addition, item.is === "part" ? gapBefore(item, 1) : undefined);
}

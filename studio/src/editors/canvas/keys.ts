/** The keys of the picture. */
import type { KeyboardEvent } from "react";
import { whenDue } from "../../state/sequence";
import { addShortcuts } from "../../state/shortcuts";
import { copy, cut, duplicate, endOf, gapBefore, move, remove } from "../commands";
import { gesture } from "../engine/gestures";
import { indexOf, parentOf, slotOf } from "../engine/parts";
import type { Item, Part } from "../engine/types";
import { canEnter, current, enter, leave, select } from "../focus";

addShortcuts("Blocks", [
    { keys: "/", does: "Search the palette; Enter then adds the marked entry" },
    { keys: "Arrows", does: "Select another node" },
    { keys: "Shift+Up/Down", does: "Move the node earlier or later" },
    { keys: "Shift+Left/Right", does: "Move it out of its parent, or into the node before" },
    { keys: "Enter", does: "Edit its properties and wires; Escape returns" },
    { keys: "E", does: "Enter a state, a nested editor or a call" },
    { keys: "U", does: "Go back up" },
    { keys: "Delete", does: "Delete the node or wire" },
    { keys: "Mod+C/X/V/D", does: "Copy, cut, paste, duplicate" },
]);

export function focusOn(selector: string): void {
    document.querySelector<HTMLElement>(`.editors ${selector}`)?.focus();
}

export const focusPicture = (): void => focusOn(".editors-canvas");

function moveInto(part: Part): Promise<void> {
    const before = part.slot?.parts[indexOf(part) - 1];
    return move(part, before && endOf(slotOf(before, "body")));
}

function moveOut(part: Part): Promise<void> {
    const parent = parentOf(part);
    return move(part, parent && parent !== current().root ? gapBefore(parent, 1) : undefined);
}

const MOVES: Record<string, (part: Part) => Promise<void>> = {
    ArrowUp: (part) => move(part, gapBefore(part, -1)),
    ArrowDown: (part) => move(part, gapBefore(part, 2)),
    ArrowLeft: moveOut,
    ArrowRight: moveInto,
};

const WITH_MOD: Record<string, (item: Item) => Promise<void>> = { c: copy, x: cut, d: duplicate };

type Action = (selected: Item | undefined) => Promise<void> | void;

const PLAIN: Record<string, Action> = {
    Escape: () => select(undefined),
    Delete: (item) => item && remove(item),
    Backspace: (item) => item && remove(item),
    e: (item) => (item && canEnter(item) ? enter(item) : undefined),
    u: leave,
};

/** `neighbour` gives the node that an arrow key leads to. */
function actionFor(event: KeyboardEvent, neighbour: (key: string) => Item | undefined): Action | undefined {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey) return key in WITH_MOD ? (item) => item && WITH_MOD[key](item) : undefined;
    if (key in PLAIN) return PLAIN[key];
    if (!(key in MOVES)) return;
    return (item) => (shiftKey && item?.is === "part" ? MOVES[key](item) : select(neighbour(key) ?? item));
}

/** Until the focus has moved, what is typed is no command for the picture. */
let isLeaving = false;

function leaveForProperties(): void {
    isLeaving = true;
    whenDue(() => {
        isLeaving = false;
        focusOn(".editors-properties :is(input, select)");
    });
}

export function takeKey(event: KeyboardEvent, neighbour: (key: string) => Item | undefined): void {
    if (event.altKey || (event.target as Element).matches("input, button")) return;
    if (isLeaving) return event.preventDefault();
    const action = actionFor(event, neighbour);
    if (action) void gesture(() => action(current().selected));
    else if (event.ctrlKey || event.metaKey) return;
    else if (event.key === "/") focusOn("[type=search]");
    else if (event.key === "Enter") leaveForProperties();
    else return;
    event.preventDefault();
}

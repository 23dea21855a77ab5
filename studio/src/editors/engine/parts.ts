/** Small questions about parts. */
import type { Place } from "../../state/selection";
import type { Item, Part, Property, Slot, Structure } from "./types";

const STATEMENT_SLOTS = ["body", "else", "finally", "children"];

/** What a slot takes, named as in an offer. */
export function contentsOf(slot: Slot): string {
    return STATEMENT_SLOTS.includes(slot.name) ? "body" : slot.name;
}

/** An `else` counts only when it is asked for by name. */
export function slotOf(part: Part, name: string): Slot | undefined {
    return part.slots.find((slot) => slot.name === name || (slot.name === "children" && name === "body"));
}

export function partsIn(part: Part, name: string): Part[] {
    return slotOf(part, name)?.parts ?? [];
}

export function propertyOf(part: Part, name: string): Property | undefined {
    return part.properties.find((property) => property.name === name);
}

export function parentOf(part: Part): Part | undefined {
    return part.slot?.owner;
}

export function indexOf(part: Part): number {
    return part.slot?.parts.indexOf(part) ?? 0;
}

/** The part itself, and then those around it. */
export function lineage(part: Part | undefined): Part[] {
    return part ? [part, ...lineage(parentOf(part))] : [];
}

export function partOf(item: Item): Part {
    return item.is === "part" ? item : item.is === "port" ? item.block.owner : item.owner;
}

/** The smallest of those that touch the offset. */
export function innermost<Spanned extends { from: number; to: number }>(
    all: readonly Spanned[],
    offset: number,
): Spanned | undefined {
    const around = all.filter(({ from, to }) => from <= offset && offset <= to);
    return around.sort((a, b) => a.to - a.from - (b.to - b.from))[0];
}

export function placeAt({ file, lineStarts }: Structure, offset: number): Place {
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (lineStarts[middle] <= offset) low = middle;
        else high = middle;
    }
    return { file, line: low + 1, column: offset - lineStarts[low] + 1 };
}

export function offsetOf({ lineStarts, text }: Structure, { line, column }: Place): number {
    return (lineStarts[line - 1] ?? text.length) + Math.max(column - 1, 0);
}

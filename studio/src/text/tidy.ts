/** Puts a file into the standard layout. */
import { applyEdits, textOf, type TextEdit } from "../state/documents";
import { format } from "./requests";

/** Each run of spaces, by the count of other characters before it. */
function gapsOf(text: string): Map<number, string> {
    let skipped = 0;
    const gaps = new Map<number, string>();
    for (const { 0: spaces, index } of text.matchAll(/\s+/g)) {
        gaps.set(index - skipped, spaces);
        skipped += spaces.length;
    }
    return gaps;
}

/** Only spaces differ, and editing just those leaves the cursor and the breakpoints with their words. */
function spacingEdits(before: string, after: string): TextEdit[] {
    const old = gapsOf(before);
    const fresh = gapsOf(after);
    let skipped = 0;
    return [...new Set([...old.keys(), ...fresh.keys()])]
        .sort((a, b) => a - b)
        .flatMap((count) => {
            const from = count + skipped;
            const removed = old.get(count) ?? "";
            const insert = fresh.get(count) ?? "";
            skipped += removed.length;
            return removed === insert ? [] : [{ from, to: from + removed.length, insert }];
        });
}

export async function tidy(file: string): Promise<void> {
    const before = textOf(file);
    const after = await format(before);
    if (textOf(file) === before) applyEdits(file, spacingEdits(before, after));
}

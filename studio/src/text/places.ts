/** Between the page's places and CodeMirror's offsets. */
import { Facet, type Text } from "@codemirror/state";
import type { Place } from "../state/selection";

/** The file that an editor shows. */
export const shownFile = Facet.define<string, string>({ combine: ([file]) => file });

export function offsetAt(text: Text, line: number, column: number): number {
    const row = text.line(Math.max(1, Math.min(line, text.lines)));
    return Math.min(row.from + Math.max(column - 1, 0), row.to);
}

export function placeAt(file: string, text: Text, offset: number): Place {
    const row = text.lineAt(offset);
    return { file, line: row.number, column: offset - row.from + 1 };
}

/** What the text pane asks of the engine. Offsets are UTF-16 units. */
import { call } from "../api/call";
import { allTexts } from "../state/documents";

export interface Term {
    name: string;
    /** Such as "keyword", "kind" or "variable". */
    sort: string;
    signature: string;
    doc: string;
}

export interface Word {
    from: number;
    to: number;
    term: Term;
    /** That declares it: "<name>" for a standard library, or "" if it is built in. */
    file: string;
    declaredAt: number;
}

export const STYLES = ["comment", "keyword", "literal", "text", "type", "call"] as const;

/** Three numbers for each piece: its start, its end, and its index in `STYLES`. */
export async function highlight(text: string): Promise<number[]> {
    return (await call<{ pieces: number[] }>("text/highlight", { text })).pieces;
}

export async function format(text: string): Promise<string> {
    return (await call<{ text: string }>("text/format", { text })).text;
}

export function complete(file: string, offset: number): Promise<{ from: number; terms: Term[] }> {
    return call("text/complete", { file, offset, sources: allTexts() });
}

export async function explain(file: string, offset: number): Promise<Word | undefined> {
    return (await call<{ word?: Word }>("text/explain", { file, offset, sources: allTexts() })).word;
}

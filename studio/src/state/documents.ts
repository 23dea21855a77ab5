/** The program's text, which is the only state that editors have, and its one history of edits. */
import { ChangeSet, Text } from "@codemirror/state";
import { create } from "zustand";
import { whenDue } from "./sequence";

/** Offsets are UTF-16 units in the text as it was before any edit of the same list. */
export interface TextEdit {
    from: number;
    to: number;
    insert: string;
}

export interface Document {
    /** Always with "\n" line ends and no byte order mark. Saving puts back what the file had. */
    text: string;
    readOnly: boolean;
}

export interface Change {
    file: string;
    changes: ChangeSet;
    /** As given to `applyEdits`, or "history" for undo and redo. */
    origin: string;
}

interface Step {
    file: string;
    /** What takes the step back. */
    inverse: ChangeSet;
}

interface Documents {
    /** The file that the program starts from, and the one being shown. */
    main: string;
    active: string;
    files: Record<string, Document>;
    past: Step[];
    future: Step[];
}

export interface EditOptions {
    /** Who made the edit, so that they can tell it from others in `onChange`. */
    origin?: string;
    /** Edits of one group that follow each other closely, such as typing or a drag, are undone together. */
    group?: string;
}

const GROUP_MILLISECONDS = 700;

export const useDocuments = create<Documents>(() => ({ main: "", active: "", files: {}, past: [], future: [] }));

const listeners = new Set<(change: Change) => void>();
let openGroup: { name: string; until: number } | null = null;

export function textOf(file: string): string {
    return useDocuments.getState().files[file]?.text ?? "";
}

export function useReadOnly(file: string): boolean {
    return useDocuments(({ files }) => files[file]?.readOnly ?? true);
}

/** The text of every open file, by name. */
export function allTexts(files = useDocuments.getState().files): Record<string, string> {
    return Object.fromEntries(Object.entries(files).map(([file, { text }]) => [file, text]));
}

/** Calls `listener` after each change to an open file's text. Returns what stops that. */
export function onChange(listener: (change: Change) => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
}

/** Changes the text, and returns the step that takes it back. */
function commit(change: Change): Step {
    const { file, changes } = change;
    const before = Text.of(textOf(file).split("\n"));
    const text = changes.apply(before).toString();
    useDocuments.setState(({ files }) => ({ files: { ...files, [file]: { ...files[file], text } } }));
    listeners.forEach((listener) => listener(change));
    return { file, inverse: changes.invert(before) };
}

/** Every edit, typed or visual, comes through here. A file that is read-only or not open is left alone. */
export function applyEdits(file: string, edits: readonly TextEdit[] | ChangeSet, options: EditOptions = {}): void {
    const { files, past } = useDocuments.getState();
    if (!files[file] || files[file].readOnly) return;
    const changes = ChangeSet.of(edits, files[file].text.length);
    if (changes.empty) return;
    const step = commit({ file, changes, origin: options.origin ?? "" });
    const last = past.at(-1);
    const joins = last?.file === file && openGroup && openGroup.name === options.group && Date.now() < openGroup.until;
    openGroup = options.group ? { name: options.group, until: Date.now() + GROUP_MILLISECONDS } : null;
    useDocuments.setState({
        past: joins ? past.with(-1, { file, inverse: step.inverse.compose(last.inverse) }) : [...past, step],
        future: [],
    });
}

/** The one edit that turns `before` into `after`, leaving out the start and end that they share. */
export function difference(before: string, after: string): TextEdit {
    const shortest = Math.min(before.length, after.length);
    let start = 0;
    while (start < shortest && before[start] === after[start]) start++;
    let end = 0;
    while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
    return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

export function replaceText(file: string, text: string, options?: EditOptions): void {
    applyEdits(file, [difference(textOf(file), text)], options);
}

function travel(from: "past" | "future", to: "past" | "future"): void {
    const state = useDocuments.getState();
    const step = state[from].at(-1);
    if (!step) return;
    openGroup = null;
    const back = commit({ file: step.file, changes: step.inverse, origin: "history" });
    useDocuments.setState({ active: step.file, [from]: state[from].slice(0, -1), [to]: [...state[to], back] });
}

export const undo = (): void => whenDue(() => travel("past", "future"));
export const redo = (): void => whenDue(() => travel("future", "past"));

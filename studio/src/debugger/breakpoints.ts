/** The breakpoints. They stay with their statements while the text is edited. */
import { MapMode, Text } from "@codemirror/state";
import { create } from "zustand";
import { lineOf } from "../state/columns";
import { onChange, textOf, useDocuments, type Change } from "../state/documents";
import type { Place } from "../state/selection";

/** It is on the first node of its line that starts at its column or later. */
export interface Breakpoint extends Place {
    id: number;
    /** In Etho. Empty means always. */
    condition: string;
    selectedOnly: boolean;
    enabled: boolean;
}

export const useBreakpoints = create<{ breakpoints: Breakpoint[] }>(() => ({ breakpoints: [] }));

function change(edit: (breakpoints: Breakpoint[]) => Breakpoint[]): void {
    useBreakpoints.setState(({ breakpoints }) => ({ breakpoints: edit(breakpoints) }));
}

function lines(text: string): Text {
    return Text.of(text.split("\n"));
}

/** A place in the indentation stands for the first word of its line. */
function atWord(place: Place): Place {
    const indentation = lineOf(place).search(/\S/);
    return { file: place.file, line: place.line, column: Math.max(place.column, indentation + 1, 1) };
}

function isAt(breakpoint: Breakpoint, place: Place): boolean {
    const onLine = breakpoint.file === place.file && breakpoint.line === place.line;
    return onLine && (place.column === 0 || breakpoint.column === place.column);
}

/** The one on the node that starts there. Column 0 stands for the whole line. */
export function useBreakpoint(place: Place): Breakpoint | undefined {
    return useBreakpoints(({ breakpoints }) => breakpoints.find((each) => isAt(each, place)));
}

/** With column 0, removes all on the line, or else adds one on its first node. */
export function toggleBreakpoint(place: Place): void {
    change((all) =>
        all.some((each) => isAt(each, place))
            ? all.filter((each) => !isAt(each, place))
            : [
                  ...all,
                  {
                      ...atWord(place),
                      id: Math.max(0, ...all.map(({ id }) => id)) + 1,
                      condition: "",
                      selectedOnly: false,
                      enabled: true,
                  },
              ],
    );
}

export function updateBreakpoint(id: number, fields: Partial<Breakpoint>): void {
    change((all) => all.map((each) => (each.id === id ? { ...each, ...fields } : each)));
}

export function removeBreakpoint(id: number): void {
    change((all) => all.filter((each) => each.id !== id));
}

let earlierFiles = useDocuments.getState().files;
useDocuments.subscribe((_, before) => (earlierFiles = before.files));

/** One in the middle of deleted text goes with it. */
function followEdit({ file, changes }: Change): void {
    if (!useBreakpoints.getState().breakpoints.some((each) => each.file === file)) return;
    const before = lines(earlierFiles[file].text);
    const after = lines(textOf(file));
    function moved(breakpoint: Breakpoint): Breakpoint[] {
        if (breakpoint.file !== file || breakpoint.line > before.lines) return [breakpoint];
        const start = Math.min(before.line(breakpoint.line).from + breakpoint.column - 1, before.length);
        const offset = changes.mapPos(start, 1, MapMode.TrackDel);
        if (offset === null) return [];
        const line = after.lineAt(offset);
        return [{ ...breakpoint, line: line.number, column: offset - line.from + 1 }];
    }
    change((all) => all.flatMap(moved));
}

onChange(followEdit);

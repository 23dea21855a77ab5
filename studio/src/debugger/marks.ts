/** What the debugger knows about each place in the running text, for the editors and the text pane to draw. */
import { create } from "zustand";
import type { Place } from "../state/selection";

export { toggleBreakpoint, useBreakpoint, useBreakpoints, type Breakpoint } from "./breakpoints";

/** `aborted`: its parent gave it up. `refused`: a branch or transition whose test was made, and which was not taken. */
export type Outcome = "running" | "succeeded" | "failed" | "aborted" | "refused";

/** Ends just before `endLine` and `endColumn`. */
export interface Range extends Place {
    endLine: number;
    endColumn: number;
}

/**
 * A member, statement, `when` or `score` branch, state, transition, timeline entry or line of a circuit. It starts at
 * its first word; an `else` block starts at its brace.
 */
export interface NodeMark extends Range {
    /** For the selected agent, in the last tick. The current state of a machine is `running`. */
    outcome?: Outcome;
    /** For the selected agent: its guard's value, its score, or what it assigned. */
    value?: string;
    /** For the crowd: how many are running here now, or else passed through in the last tick. */
    agents?: number;
    /** For the crowd: its share of the time of all nodes, from 0 to 1, without its children. */
    cost?: number;
}

/** An expression or part of one, and so a wire, with its value for the selected agent in the last tick. */
export interface ValueMark extends Range {
    value: string;
}

interface Marks {
    /** By `placeKey`. */
    nodes: ReadonlyMap<string, NodeMark>;
    /** By `placeKey`; all that start there, the longest first, as `a + b` and then `a`. */
    values: ReadonlyMap<string, readonly ValueMark[]>;
}

export const useMarks = create<Marks>(() => ({ nodes: new Map(), values: new Map() }));

export function placeKey({ file, line, column }: Place): string {
    return `${line}:${column}:${file}`;
}

/** The mark is the same object for as long as it says the same, so a component is redrawn only when its own changes. */
export function useMark(place: Place): NodeMark | undefined {
    return useMarks(({ nodes }) => nodes.get(placeKey(place)));
}

/** Of the expression from `start` to `end`, without brackets around it; with no `end`, of the longest that starts there. */
export function useValue(start: Place, end?: { line: number; column: number }): string | undefined {
    const endsThere = (mark: ValueMark): boolean =>
        !end || (mark.endLine === end.line && mark.endColumn === end.column);
    return useMarks(({ values }) => values.get(placeKey(start))?.find(endsThere)?.value);
}

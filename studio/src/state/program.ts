/** What the engine made of the text. */
import { create } from "zustand";
import { shallow } from "zustand/shallow";
import type { Place } from "./selection";

export interface Diagnostic extends Place {
    /** In UTF-16 units. It, the line and the column are 0 when the file itself is the trouble. */
    length: number;
    isError: boolean;
    message: string;
    suggestion?: string | null;
}

interface Program {
    /** Of the latest text that was compiled. */
    diagnostics: Diagnostic[];
    /** The texts that the world runs, by file. Places that come from the world are places in these. */
    running: Record<string, string>;
}

export const useProgram = create<Program>(() => ({ diagnostics: [], running: {} }));

/** The views are disturbed only if a text differs. */
export function setRunning(running: Program["running"]): void {
    if (!shallow(running, useProgram.getState().running)) useProgram.setState({ running });
}

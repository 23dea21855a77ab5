/** Applies each edit that compiles to the running world. */
import { create } from "zustand";
import { ask } from "../api/ask";
import type { CompileMessage } from "../api/files";
import { worldChanged } from "../state/clock";
import { textOf } from "../state/documents";
import { notify, report } from "../state/notices";
import { useProgram, type Diagnostic } from "../state/program";
import { Unreachable } from "../api/call";
import { editableSources } from "./disk";

interface Live {
    /** "owed": the last edit did not reach the server. */
    phase: "idle" | "sending" | "owed";
    /** The stored values that the edit would drop for good, if it waits for that to be allowed. */
    losses: string;
}

export const useLive = create<Live>(() => ({ phase: "idle", losses: "" }));

let editedAgain = false;

/** The engine counts characters, and the page UTF-16 units. */
function toDiagnostic(message: CompileMessage): Diagnostic {
    if (message.column === 0) return message;
    const characters = [...(textOf(message.file).split("\n", message.line).at(-1) ?? "")];
    const extraUnits = (from: number, count: number): number =>
        characters.slice(from, from + count).filter((character) => character.length > 1).length;
    const { column, length } = message;
    return { ...message, column: column + extraUnits(0, column - 1), length: length + extraUnits(column - 1, length) };
}

async function reload(allowLoss: boolean): Promise<void> {
    const sources = editableSources();
    const { applied, messages, losses } = await ask("world/reload", { sources, allowLoss });
    if (!editedAgain) useProgram.setState({ diagnostics: messages.map(toDiagnostic) });
    useLive.setState({ losses: applied ? "" : losses });
    if (!applied) return;
    useProgram.setState(({ running }) => ({ running: { ...running, ...sources } }));
    if (losses) notify(`This edit dropped stored values: ${losses}. Rewind to get them back.`);
    worldChanged();
}

/** Edits that come while one is on its way go together afterwards. */
export async function applyToWorld(allowLoss = false): Promise<void> {
    editedAgain = true;
    if (useLive.getState().phase === "sending") return;
    useLive.setState({ phase: "sending" });
    try {
        for (let allowed = allowLoss; editedAgain; allowed = false) {
            editedAgain = false;
            await reload(allowed);
        }
        useLive.setState({ phase: "idle" });
    } catch (error) {
        const lost = error instanceof Unreachable;
        useLive.setState({ phase: lost ? "owed" : "idle" });
        if (!lost) report(error);
    }
}

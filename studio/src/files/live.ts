/** Applies each edit that compiles to the running world. */
import { create } from "zustand";
import { ask } from "../api/ask";
import type { CompileMessage } from "../api/files";
import { worldChanged } from "../state/clock";
import { lineOf, pageColumn } from "../state/columns";
import { notify, report } from "../state/notices";
import { holdViews, releaseViews } from "../state/precedence";
import { setRunning, useProgram, type Diagnostic } from "../state/program";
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

function toDiagnostic(message: CompileMessage): Diagnostic {
    if (message.column === 0) return message;
    const line = lineOf(message);
    const column = pageColumn(line, message.column);
    return { ...message, column, length: pageColumn(line, message.column + message.length) - column };
}

async function reload(allowLoss: boolean): Promise<void> {
    const sources = editableSources();
    holdViews();
    const { applied, messages, losses } = await ask("world/reload", { sources, allowLoss });
    const diagnostics = messages.map(toDiagnostic);
    const isNews = diagnostics.length > 0 || useProgram.getState().diagnostics.length > 0;
    if (isNews && !editedAgain) useProgram.setState({ diagnostics });
    useLive.setState({ losses: applied ? "" : losses });
    if (!applied) return releaseViews();
    setRunning({ ...useProgram.getState().running, ...sources });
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

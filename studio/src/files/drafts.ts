/** Unsaved text is kept in the browser, so that it outlasts the page and the server. */
import type { SourceFile } from "../api/files";
import { textOf } from "../state/documents";
import { notify } from "../state/notices";
import { isUnsaved, shortName, useDisk } from "./disk";

export interface Draft {
    text: string;
    /** Kept so that a change on disk in the meantime is noticed. */
    base: SourceFile;
}

function keyOf(name: string): string {
    return `etho.draft ${useDisk.getState().identity} ${name}`;
}

/** This tab's own draft comes first, as another tab may have been editing the same file. */
export function readDraft(name: string): Draft | null {
    return JSON.parse(sessionStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name)) ?? "null");
}

/** Call this when a file's text or base has changed. */
export function keepDraft(name: string): void {
    const key = keyOf(name);
    if (!isUnsaved(name)) {
        if (localStorage.getItem(key) === sessionStorage.getItem(key)) localStorage.removeItem(key);
        sessionStorage.removeItem(key);
        return;
    }
    const draft = JSON.stringify({ text: textOf(name), base: useDisk.getState().bases[name] } satisfies Draft);
    try {
        sessionStorage.setItem(key, draft);
        localStorage.setItem(key, draft);
    } catch {
        notify(`The browser has no room for a spare copy of ${shortName(name)}. Save it before you leave.`, "error");
    }
}

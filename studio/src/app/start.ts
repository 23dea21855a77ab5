/** Opens the program, and keeps the page, the disk and the world in step from then on. */
import { create } from "zustand";
import { askWithBytes } from "../api/ask";
import { callOnLeaving } from "../api/call";
import { rememberBreakpoints } from "../debugger/remembering";
import { keepDraft } from "../files/drafts";
import { applyToWorld, useLive } from "../files/live";
import { followDisk, openFiles } from "../files/project";
import { onChange } from "../state/documents";
import { watchWorld } from "../world/frames";

const LOOK_MILLISECONDS = 500;

export const useOpening = create(() => ({ opened: false, failure: "" }));

let usesMayHaveChanged = false;

async function open(): Promise<void> {
    await openFiles();
    // Only looking at a game must not change it, even if its files have changed since it started.
    const { reply } = await askWithBytes("world/frame", {});
    if (reply.isGame) callOnLeaving("world/leave");
    else await applyToWorld();
    onChange(({ file }) => {
        void applyToWorld();
        keepDraft(file);
        usesMayHaveChanged = true;
    });
    usesMayHaveChanged = true;
    rememberBreakpoints();
    void watchWorld();
    useOpening.setState({ opened: true });
}

async function catchUp(): Promise<void> {
    await followDisk();
    if (useLive.getState().phase === "owed") await applyToWorld();
    if (!usesMayHaveChanged) return;
    usesMayHaveChanged = false;
    await openFiles();
}

export async function start(): Promise<void> {
    for (;;) {
        // A failure is tried again. Once the program is open, the banners tell of a lost server.
        await (useOpening.getState().opened ? catchUp() : open()).catch((error: Error) =>
            useOpening.setState({ failure: error.message }),
        );
        await new Promise((resolve) => setTimeout(resolve, LOOK_MILLISECONDS));
    }
}

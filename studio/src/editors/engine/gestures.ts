/** A key, drop or paste waits for those before it, so that it meets the picture and selection that they leave. */
import { inSequence } from "../../state/sequence";
import { inTurn, readActiveFile } from "./structure";

export function gesture(action: () => Promise<void> | void): Promise<void> {
    return inSequence(async () => {
        await inTurn(readActiveFile); // The text may have been changed some other way, as by an undo.
        await action();
    });
}

/** A key, drop or paste waits for those before it, so that it meets the picture and selection that they leave. */
import { takingTurns } from "../../api/turns";
import { report } from "../../state/notices";
import { inTurn, readActiveFile } from "./structure";

const inOrder = takingTurns();

export function gesture(action: () => Promise<void> | void): Promise<void> {
    return inOrder(async () => {
        await inTurn(readActiveFile); // The text may have been changed some other way, as by an undo.
        await action();
    }).catch(report);
}

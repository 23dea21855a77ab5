/** What the user does takes effect in the order that it was done, though an edit has to wait for the engine. */
import { takingTurns } from "../api/turns";
import { report } from "./notices";

const inOrder = takingTurns();
let waiting = 0;

export function inSequence(action: () => Promise<void> | void): Promise<void> {
    waiting++;
    return inOrder(async () => action())
        .catch(report)
        .finally(() => waiting--);
}

/** For an action that needs no answer from the engine. With nothing before it, it is done at once. */
export function whenDue(action: () => void): void {
    if (waiting) void inSequence(action);
    else action();
}

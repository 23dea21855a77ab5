/** After an edit the world is painted first, and the slower views wait for that. */

/** A large world must not make the editors feel slow. */
const LONGEST_WAIT_MILLISECONDS = 100;

let shown: Promise<void> = Promise.resolve();
let release = (): void => undefined;

export function holdViews(): void {
    release();
    shown = new Promise((resolve) => {
        release = resolve;
        setTimeout(resolve, LONGEST_WAIT_MILLISECONDS);
    });
}

/** The edit is on screen, or will not be. */
export function releaseViews(): void {
    release();
}

export function worldFirst(): Promise<void> {
    return shown;
}

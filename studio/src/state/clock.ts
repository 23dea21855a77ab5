/** Where the world is in time. */
import { create } from "zustand";

interface Clock {
    tick: number;
    playing: boolean;
    /** Rises when the world may have changed, about ten times a second at most. Ask for fresh facts when it does. */
    beat: number;
    /** Rises when the page itself has changed the world. */
    changes: number;
}

export const useClock = create<Clock>(() => ({ tick: 0, playing: false, beat: 0, changes: 0 }));

/** Call this after a request that changed the world. */
export function worldChanged(): void {
    useClock.setState(({ beat, changes }) => ({ beat: beat + 1, changes: changes + 1 }));
}

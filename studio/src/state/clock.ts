/** Where the world is in time. */
import { create } from "zustand";

interface Clock {
    tick: number;
    playing: boolean;
    /** Rises when the world may have changed, about ten times a second at most. Ask for fresh facts when it does. */
    beat: number;
}

export const useClock = create<Clock>(() => ({ tick: 0, playing: false, beat: 0 }));

/** Call this after a request that changed the world. */
export function worldChanged(): void {
    useClock.setState(({ beat }) => ({ beat: beat + 1 }));
}

/** The latest facts about the world, at a pace that can be read. */
import { create } from "zustand";
import type { AgentId, Description, Frame, LogLine } from "../api/world";

export const THE_WORLD: AgentId = -1;

export type Facts = Omit<Frame, "shapes" | "log">;

interface World extends Facts {
    /** Whose details were asked for: `agent` is null if it is not alive. */
    askedAbout: AgentId;
    /** Where a rewind is going, until `tick` shows it. The next step back counts from there. */
    soughtTick: number | null;
    log: LogLine[];
    description: Description;
}

export const useWorld = create<World>(() => ({
    hasWorld: false,
    isGame: false,
    tick: 0,
    playing: false,
    speed: 1,
    rate: 1,
    population: 0,
    history: { first: 0, last: 0 },
    revision: -1,
    stop: null,
    kinds: [],
    bounds: null,
    agent: null,
    faults: [],
    askedAbout: THE_WORLD,
    soughtTick: null,
    log: [],
    description: { kinds: [], behaviours: [], events: [], sources: {} },
}));

export function nameOf(kind: string, agent: AgentId): string {
    return agent === THE_WORLD ? "World" : `${kind} #${agent}`;
}

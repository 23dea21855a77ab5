/** Where the crowd is and what that costs, summed over all the calls of each node. */
import { placeKey } from "./marks";
import { isBuiltIn, type Step } from "./steps";

export interface Load {
    step: Step;
    running: number;
    entries: number;
    nanoseconds: number;
}

/** One tick's time is noisy, so while the world plays each new figure counts for this much. */
const NEW_SHARE = 0.25;

export function agentsAt({ running, entries }: Load): number {
    return running || entries;
}

export function totalTime(loads: ReadonlyMap<string, Load>): number {
    return [...loads.values()].reduce((sum, { nanoseconds }) => sum + nanoseconds, 0);
}

/** By `placeKey`. An `if` and its first branch share a place, and the agents of the `if` are the ones counted. */
export function sumLoads(steps: Step[], earlier?: ReadonlyMap<string, Load>): Map<string, Load> {
    const loads = new Map<string, Load>();
    for (const step of steps) {
        if (!step.crowd) continue;
        const load = loads.get(placeKey(step)) ?? { step, running: 0, entries: 0, nanoseconds: 0 };
        loads.set(placeKey(step), load);
        load.nanoseconds += step.crowd.nanoseconds;
        if (step.sort !== load.step.sort) continue;
        load.running += step.crowd.running;
        load.entries += step.crowd.entries;
    }
    for (const [key, load] of loads) {
        const before = earlier?.get(key)?.nanoseconds ?? load.nanoseconds;
        load.nanoseconds = before + (load.nanoseconds - before) * NEW_SHARE;
    }
    return loads;
}

/** With all the built-in code of each kind or behaviour as one. */
export function listedLoads(loads: ReadonlyMap<string, Load>): Load[] {
    const own = [...loads.values()].filter((load) => !isBuiltIn(load.step));
    const builtIn = new Map<string, Load>();
    for (const { step, running, entries, nanoseconds } of loads.values()) {
        if (!isBuiltIn(step)) continue;
        const sum = builtIn.get(step.owner) ?? { step, running: 0, entries: 0, nanoseconds: 0 };
        builtIn.set(step.owner, {
            step: { ...sum.step, text: "(built in)" },
            running: Math.max(sum.running, running),
            entries: Math.max(sum.entries, entries),
            nanoseconds: sum.nanoseconds + nanoseconds,
        });
    }
    return [...own, ...builtIn.values()];
}

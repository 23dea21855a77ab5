/** The ways from one state of a machine to another. */
import { parentOf, partsIn, propertyOf } from "../engine/parts";
import type { Part } from "../engine/types";

/** The nodes that are not states, by their ids. */
export const ENDS: Record<string, string> = { any: "any state", succeed: "succeed", fail: "fail" };

export interface Arrow {
    /** A transition, or a `goto` somewhere in the state's body. */
    part: Part;
    source: string;
    target: string;
    label: string;
    /** How many others join the same two nodes in the same direction before it. */
    lane: number;
}

function gotosIn(part: Part): Part[] {
    if (part.kind === "goto") return [part];
    return part.kind === "machine" ? [] : part.slots.flatMap(({ parts }) => parts.flatMap(gotosIn));
}

/** A `goto` has no test of its own, and goes by that of the branch which holds it. */
function labelOf(part: Part): string {
    if (part.slot?.name === "else") return "else";
    const parent = parentOf(part);
    const tested = parent && ["if", "branch", "when"].includes(parent.kind) ? parent : part;
    return propertyOf(tested, "test")?.text ?? "goto";
}

export function arrowsOf(machine: Part): Arrow[] {
    const states = partsIn(machine, "states");
    const keys = new Map(states.map(({ name, key }) => [name, key]));
    const lanes = new Map<string, number>();
    function arrow(source: string, part: Part): Arrow[] {
        const target = part.name ? keys.get(part.name) : propertyOf(part, "target")?.text;
        if (!target) return [];
        const lane = lanes.get(`${source} ${target}`) ?? 0;
        lanes.set(`${source} ${target}`, lane + 1);
        return [{ part, source, target, label: labelOf(part), lane }];
    }
    return [
        ...partsIn(machine, "transitions").flatMap((part) => arrow("any", part)),
        ...states.flatMap((state) =>
            [...partsIn(state, "transitions"), ...gotosIn(state)].flatMap((part) => arrow(state.key, part)),
        ),
    ];
}

/** It starts with a test that does no harm, which the user then replaces. */
export function transitionTo(from: Part, target: string): { slot: string; text: string } {
    return { slot: "transitions", text: `when ${from.kind === "state" ? "done" : "false"} -> ${target}` };
}

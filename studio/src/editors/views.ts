/** Which parts open as a picture of their own, and how parts are named and coloured. */
import { shortName } from "../files/disk";
import { lineage, parentOf, partsIn, slotOf } from "./engine/parts";
import type { Part, Structure } from "./engine/types";

export type View = "tree" | "circuit" | "machine" | "timeline";

const OWN_VIEWS: Record<string, View> = { circuit: "circuit", machine: "machine", timeline: "timeline" };

/** The name that the main tree of an XML file gets. The tree that calls it only notes how it ended. */
const IMPORTED_TREE = "Root";

export const viewOf = (root: Part): View => OWN_VIEWS[root.kind] ?? "tree";

/** In its parent's picture it is one node, which can be entered. */
export function opens(part: Part): boolean {
    const holdsCode = part.slots.some((slot) => slot.name !== "parameters");
    const standsAlone = !part.slot || ["declarations", "members", "states", "entries"].includes(part.slot.name);
    return part.kind in OWN_VIEWS || (holdsCode && standsAlone);
}

/** The part whose picture has a node for this one. */
export function rootAround(part: Part): Part {
    const owner = part.kind === "transition" ? lineage(part).find(({ kind }) => kind === "machine") : parentOf(part);
    return lineage(owner).find(opens) ?? part;
}

const isMainPicture = (part: Part): boolean => opens(part) && (part.kind === "tree" || part.kind in OWN_VIEWS);

/** Where an agent of that kind does its thinking, or else the kind itself. */
export function rootOfKind({ parts }: Structure, name: string): Part | undefined {
    const kind = parts.find((part) => part.kind === "agent" && part.name === name);
    return (kind && partsIn(kind, "members").find((part) => isMainPicture(part) && !part.name)) ?? kind;
}

/** What a newcomer most likely came for: the first circuit, machine, tree or timeline of a kind. */
export function firstRoot({ parts }: Structure): Part {
    const roots = parts.filter(isMainPicture);
    const unnamed = roots.filter(({ name }) => !name);
    return (
        roots.find(({ name }) => name === IMPORTED_TREE) ??
        unnamed.find((part) => parentOf(part)?.kind === "agent") ??
        unnamed[0] ??
        roots[0] ??
        parts.find((part) => slotOf(part, "members")) ??
        parts[0]
    );
}

export function titleOf(part: Part): string {
    return part.slot ? part.label : shortName(part.label);
}

/** Green, red and blue are left for how a node fared. */
const HUES: Record<string, string[]> = {
    teal: [
        "sequence",
        "fallback",
        "reactive",
        "parallel",
        "race",
        "shuffle",
        "do",
        "tree",
        "agent",
        "behaviour",
        "file",
    ],
    purple: [
        "if",
        "branch",
        "select",
        "when",
        "utility",
        "score",
        "chance",
        "choose",
        "weight",
        "machine",
        "state",
        "rule",
    ],
    orange: ["guard", "check", "until", "once", "invert", "try", "repeat", "retry", "for", "loop", "while", "handler"],
    yellow: ["wait", "timeout", "cooldown", "timeline", "at", "idle"],
    pink: ["assign", "let", "var", "const", "field", "parameter", "circuit"],
};

export function colourOf({ kind }: Part): string {
    const [word] = kind.split(" ");
    return `var(--${Object.keys(HUES).find((hue) => HUES[hue].includes(word)) ?? "text"})`;
}

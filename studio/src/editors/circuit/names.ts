/** The words and colours of blocks, for people who have not met the language's signs. */
import type { Block } from "../engine/types";

const TITLES: Record<string, string> = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "%": "remainder",
    "<": "less than",
    ">": "greater than",
    "<=": "at most",
    ">=": "at least",
    "==": "equal",
    "!=": "not equal",
    ".x": "x",
    ".y": "y",
    ".z": "z",
    "[]": "item",
    offset: "way to",
};

const TYPE_HUES: Record<string, string> = {
    bool: "orange",
    int: "blue",
    float: "blue",
    double: "blue",
    vec2: "purple",
    vec3: "pink",
    text: "yellow",
};

export function colourOfType(type: string | undefined): string {
    return `var(--${type ? (TYPE_HUES[type] ?? "green") : "muted"})`;
}

/** The same as in the palette. */
export function blockTitle({ sort, label, ports: [first, second] }: Block): string {
    if (sort === "output") return label === "result" ? label : `set ${label}`;
    if (sort === "input") return label;
    if (label === "!=" && second.text === "none") return "exists";
    if (label === "gradient" && first) return `towards ${first.text}`;
    if (label === "[]" && !first.takesWire) return `${first.text} here`;
    if (first?.name === "kind" && !first.takesWire) return `${label} ${first.text}`;
    return Object.hasOwn(TITLES, label) ? TITLES[label] : label;
}

/** Not one that the engine made up to hold the block in the text. */
export function givenName({ name }: Block): string | undefined {
    return name && !/^wire_\d+$/.test(name) ? name : undefined;
}

/** Those that the title does not already show. The property panel has them all. */
export function shownPorts(block: Block): Block["ports"] {
    const title = blockTitle(block);
    const isInTitle = (text: string | null): boolean => title.split(" ").includes(text ?? "");
    return block.ports.filter(({ takesWire, text }) =>
        takesWire ? !(title === "exists" && text === "none") : text !== null && !isInTitle(text),
    );
}

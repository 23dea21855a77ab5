/** Tells which part or block of an edited text is which of the text before, so that it keeps its key. */
import type { Block, Part, Structure } from "./types";

type Likeness<Keyed> = (item: Keyed, text: string) => string | undefined;

let lastKey = 0;

const sourceOf = ({ from, to }: Part | Block, text: string): string => text.slice(from, to);

/** From the closest to the loosest. */
const PART_LIKENESSES: Likeness<Part>[] = [sourceOf, ({ label }) => label, ({ kind }) => kind];
const BLOCK_LIKENESSES: Likeness<Block>[] = [
    ({ name, label }) => name && `${name} ${label}`,
    (block, text) => `${block.sort} ${block.label} ${sourceOf(block, text)}`,
    ({ label, ports }) => [label, ...ports.map((port) => port.source?.label ?? port.text)].join(),
    ({ label, sort }) => `${sort} ${label}`,
];

/** Gives keys to the items of one text from those of another, and returns the pairs that it found. */
function pair<Keyed extends Part | Block>(
    [earlier, earlierText]: [Keyed[], string],
    [later, laterText]: [Keyed[], string],
    likenesses: Likeness<Keyed>[],
): Map<Keyed, Keyed> {
    const pairs = new Map<Keyed, Keyed>();
    const unpaired = new Set(earlier.toReversed());
    for (const likeness of likenesses) {
        if (unpaired.size === 0) break;
        const alike = Map.groupBy(unpaired, (item) => likeness(item, earlierText));
        alike.delete(undefined);
        for (const item of later) {
            const match = pairs.has(item) ? undefined : alike.get(likeness(item, laterText))?.pop();
            if (!match) continue;
            pairs.set(item, match);
            unpaired.delete(match);
        }
    }
    for (const item of later) item.key = pairs.get(item)?.key ?? String(++lastKey);
    return pairs;
}

const childrenOf = (part: Part | undefined): Part[] => part?.slots.flatMap((slot) => slot.parts) ?? [];

export function giveKeys(structure: Structure, earlier: Structure | undefined): void {
    const [text, earlierText] = [structure.text, earlier?.text ?? ""];
    function visit(part: Part, before: Part | undefined): void {
        pair([before?.blocks ?? [], earlierText], [part.blocks, text], BLOCK_LIKENESSES);
        const children = childrenOf(part);
        const pairs = pair([childrenOf(before), earlierText], [children, text], PART_LIKENESSES);
        for (const slot of part.slots) slot.key = `${part.key}/${slot.name}`;
        const ports = part.blocks.flatMap((block) => block.ports);
        for (const port of ports) port.key = `${port.block.key}/${port.index}`;
        for (const item of [part, part.slots, part.blocks, ports].flat()) structure.items.set(item.key, item);
        for (const child of children) visit(child, pairs.get(child));
    }
    structure.parts[0].key = `file ${structure.file}`;
    visit(structure.parts[0], earlier?.parts[0]);
}

/** Keeps the structure of the open file in step with its text. */
import { create } from "zustand";
import { call } from "../../api/call";
import { takingTurns } from "../../api/turns";
import { editableSources } from "../../files/disk";
import { textOf, useDocuments } from "../../state/documents";
import { worldFirst } from "../../state/precedence";
import { giveKeys } from "./identity";
import type { Block, Part, SentBlock, SentPart, SentSlot, Slot, Structure } from "./types";

interface Reading {
    /** While the text has a syntax error, that of the last text which had none. */
    structure: Structure | null;
    isBroken: boolean;
}

export const useStructure = create<Reading>(() => ({ structure: null, isBroken: false }));

const lastRead = new Map<string, Structure>();

/** Readings and edits take turns, so that each edit is worked out on the text that the one before has left. */
export const inTurn = takingTurns();

export function askAbout<Reply>(
    { file, text }: { file: string; text: string },
    name: string,
    body: object = {},
): Promise<Reply> {
    return call(`edit/${name}`, { file, sources: { ...editableSources(), [file]: text }, ...body });
}

function linkSlot(sent: SentSlot, owner: Part, parts: Part[]): Slot {
    const inside = sent.parts.map((id) => parts[id]);
    const slot: Slot = { ...sent, is: "slot", key: "", to: inside.at(-1)?.to ?? sent.from, parts: inside, owner };
    for (const part of inside) part.slot = slot;
    return slot;
}

function linkBlocks(sent: SentBlock[], owner: Part, parts: Part[]): Block[] {
    const blocks = sent.map((block, index): Block => ({
        ...block,
        is: "block",
        key: "",
        index,
        line: parts[block.line],
        ports: [],
        owner,
    }));
    for (const block of blocks)
        block.ports = sent[block.index].ports.map((port, index) => {
            return {
                ...port,
                is: "port",
                key: "",
                index,
                source: port.source === null ? null : blocks[port.source],
                block,
            };
        });
    return blocks;
}

function link(file: string, text: string, sent: SentPart[]): Structure {
    const parts = sent.map((part, id): Part => ({ ...part, is: "part", key: "", id, slots: [], blocks: [] }));
    for (const part of parts) {
        part.slots = sent[part.id].slots.map((slot) => linkSlot(slot, part, parts));
        part.blocks = linkBlocks(sent[part.id].blocks, part, parts);
    }
    const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    const structure = { file, text, parts, items: new Map(), lineStarts };
    giveKeys(structure, lastRead.get(file));
    return structure;
}

/** Call this in turn. It gives null if the text has a syntax error. */
export async function readActiveFile(): Promise<Structure | null> {
    await worldFirst();
    const file = useDocuments.getState().active;
    const text = textOf(file);
    let isBroken = false;
    if (lastRead.get(file)?.text !== text) {
        const { isWhole, parts } = await askAbout<{ isWhole: boolean; parts: SentPart[] }>({ file, text }, "structure");
        if (isWhole) lastRead.set(file, link(file, text, parts));
        isBroken = !isWhole;
    }
    const structure = lastRead.get(file) ?? null;
    useStructure.setState({ structure, isBroken });
    return isBroken ? null : structure;
}

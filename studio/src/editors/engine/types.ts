/** The structure of a source, as include/etho/edit.h describes it, with links between its pieces. */
import type { TextEdit } from "../../state/documents";

/** Whatever can be selected. Its key stays the same while the text is edited. */
interface Piece {
    key: string;
    from: number;
    to: number;
}

export interface Property {
    name: string;
    sort: "value" | "argument" | "place" | "duration" | "name" | "reference" | "type" | "word" | "list";
    text: string | null;
    type?: string;
    initial?: string;
    isOptional: boolean;
    /** Of a duration that is a plain number; else -1. */
    seconds: number;
}

export interface Part extends Piece {
    is: "part";
    id: number;
    kind: string;
    label: string;
    name?: string;
    comment?: string;
    properties: Property[];
    slots: Slot[];
    blocks: Block[];
    /** The slot that it stands in. Only the file has none. */
    slot?: Slot;
}

export interface Slot extends Piece {
    is: "slot";
    name: string;
    isWritten: boolean;
    parts: Part[];
    owner: Part;
}

export interface Block extends Piece {
    is: "block";
    index: number;
    sort: "input" | "operation" | "output";
    label: string;
    name?: string;
    type?: string;
    isDelayed: boolean;
    takesMore: boolean;
    callsDeclared: boolean;
    line: Part;
    ports: Port[];
    owner: Part;
}

/** A port that has a source also stands for its wire. */
export interface Port extends Piece {
    is: "port";
    index: number;
    name: string;
    source: Block | null;
    text: string | null;
    type?: string;
    initial?: string;
    takesWire: boolean;
    block: Block;
}

export type Item = Part | Slot | Block | Port;

export interface Structure {
    file: string;
    text: string;
    /** The first is the file. */
    parts: Part[];
    items: Map<string, Item>;
    lineStarts: number[];
}

type Unlinked<Linked, Links extends keyof Linked> = Omit<Linked, "is" | "key" | Links>;
export type SentPort = Unlinked<Port, "index" | "source" | "block"> & { source: number | null };
export type SentBlock = Unlinked<Block, "index" | "line" | "ports" | "owner"> & { line: number; ports: SentPort[] };
export type SentSlot = Unlinked<Slot, "parts" | "owner" | "to"> & { parts: number[] };
export type SentPart = Unlinked<Part, "id" | "slots" | "blocks"> & { slots: SentSlot[]; blocks: SentBlock[] };

export interface Offer {
    name: string;
    category: string;
    description: string;
    /** The name of the slots that take it; "body" for all that hold statements. */
    slot: string;
    text: string;
    wraps: boolean;
    extras: object;
}

export interface Choice {
    sort: "variable" | "value" | "kind" | "behaviour" | "event" | "field";
    name: string;
    type: string;
    description: string;
}

type PartAction = "insert" | "delete" | "move" | "wrap" | "unwrap" | "set";
type BlockAction = "connect" | "disconnect" | "set port" | "delete block" | "name block" | "delay block";

export interface Edit {
    action: PartAction | BlockAction;
    target: Part | Block;
    source?: Part | Block;
    index?: number;
    name?: string;
    text?: string;
    extras?: object;
    allowsErrors?: boolean;
}

export interface Change {
    refusal: string | null;
    edits: TextEdit[];
    focus: number;
}

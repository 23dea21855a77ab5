import { Handle, Position, type NodeHandle } from "@xyflow/react";
import { Timer } from "lucide-react";
import { type ReactNode } from "react";
import { useValue } from "../../debugger/marks";
import { withRoundNumbers } from "../../widgets/words";
import { Frame, useRunningPlaces } from "../canvas/Frame";
import { widthFor, type Box, type Drawn, type Size } from "../canvas/geometry";
import { perform } from "../engine/edits";
import type { Block, Port } from "../engine/types";
import { TextField } from "../properties/TextField";
import { blockTitle, colourOfType, givenName, shownPorts } from "./names";

const HEAD = 24;
const LINE = 19;
const DOT = 10;

export type BlockBox = Box<{ item: Block }>;

/** An output with no wire is written as the variable itself. */
const literalAt = ({ block, text }: Port): string =>
    block.sort === "output" && text === block.label ? "" : (text ?? "");
/** Its one port needs no row. */
const isCompact = ({ ports }: Block): boolean => ports.length === 1 && ports[0].source !== null;

export function sizeOf(block: Block): Size {
    const ports = isCompact(block) ? [] : shownPorts(block);
    const longest = Math.max(
        blockTitle(block).length + (block.isDelayed ? 2 : 0),
        givenName(block)?.length ?? 0,
        ...ports.map(
            (port) => port.name.length + (port.source ? 0 : Math.max((port.text ?? port.initial ?? "").length, 3) + 1),
        ),
    );
    const lines = ports.length + (givenName(block) ? 1 : 0) + (block.takesMore ? 0.7 : 0);
    return { width: widthFor(longest, 22, 56, 210), height: HEAD + Math.ceil(lines * LINE) + (lines ? 4 : 0) };
}

/** Where the dots are, so that wires can be drawn to blocks that are off screen. */
export function handlesOf(block: Block): NodeHandle[] {
    const dot = (x: number, y: number) => ({ x: x - DOT / 2, y: y - DOT / 2, width: DOT, height: DOT });
    const input = (index: number, y: number): NodeHandle => ({
        id: String(index),
        type: "target",
        position: Position.Left,
        ...dot(0, y),
    });
    const ports = shownPorts(block);
    const top = HEAD - 1 + (givenName(block) ? LINE : 0);
    return [
        { id: null, type: "source", position: Position.Right, ...dot(sizeOf(block).width, HEAD / 2) },
        ...ports.map(({ index }, row) => input(index, isCompact(block) ? HEAD / 2 : top + (row + 0.5) * LINE)),
        ...(block.takesMore ? [input(block.ports.length, top + (ports.length + 0.35) * LINE)] : []),
    ];
}

function Socket({ id, label, type }: { id: number; label: string; type?: string }): ReactNode {
    return (
        <Handle
            type="target"
            position={Position.Left}
            id={String(id)}
            role="img"
            aria-label={`Input ${label}`}
            title={type}
            style={{ color: colourOfType(type) }}
        />
    );
}

function PortRow({ port }: { port: Port }): ReactNode {
    const set = (text: string) =>
        perform({ action: "set port", target: port.block, index: port.index, text }, "That value does not fit");
    return (
        <div className="editors-port">
            {port.takesWire && <Socket id={port.index} label={port.name} type={port.type} />}
            <span className="muted">{port.name}</span>
            {!port.source && (
                <TextField
                    className="nodrag"
                    tabIndex={-1}
                    aria-label={port.name}
                    text={literalAt(port)}
                    placeholder={port.initial}
                    onCommit={set}
                />
            )}
        </div>
    );
}

/** Fractions to three digits. A text is left alone, as its digits may be anything. */
function shortened(value: string): string {
    return /^[-\d.e(), ]+$/.test(value) ? withRoundNumbers(value, 3) : value;
}

/** A `block` gives what it holds, which the debugger reports wherever it is read, and not what its inputs make. */
function OutputValue({ block }: { block: Block }): ReactNode {
    const placeOf = useRunningPlaces();
    const ports = block.owner.blocks.flatMap((each) => each.ports);
    const { from, to } =
        (block.sort === "output" ? block.ports[0] : ports.find(({ source }) => source === block)) ?? block;
    const value = useValue(placeOf(from), placeOf(to));
    return value !== undefined && <output className="editors-signal editors-value">{shortened(value)}</output>;
}

export function BlockNode({ data: { item: block } }: Drawn<BlockBox>): ReactNode {
    const title = blockTitle(block);
    const hasLine = block.line !== block.owner && (block.name !== undefined || block.sort === "output");
    return (
        <Frame
            item={block}
            label={title}
            colour={colourOfType(block.type)}
            statement={hasLine ? block.line.from : undefined}
            className={`editors-block editors-${block.sort}`}
            tooltip={[block.type, hasLine && block.line.comment].filter(Boolean).join("\n")}
        >
            <div className="editors-head">
                {isCompact(block) && <Socket id={0} label={block.ports[0].name} type={block.ports[0].type} />}
                <b className="clipped grow">{title}</b>
                {block.isDelayed && <Timer aria-label="One tick later" />}
                {block.sort !== "output" && (
                    <Handle
                        type="source"
                        position={Position.Right}
                        role="img"
                        aria-label="Output"
                        style={{ color: colourOfType(block.type) }}
                    />
                )}
            </div>
            {givenName(block) && <div className="editors-port editors-name clipped">{givenName(block)}</div>}
            {!isCompact(block) && shownPorts(block).map((port) => <PortRow key={port.index} port={port} />)}
            {block.takesMore && (
                <div className="editors-port editors-more muted" title="Drop a wire here to add an input">
                    <Socket id={block.ports.length} label="more" />+
                </div>
            )}
            <OutputValue block={block} />
        </Frame>
    );
}

import {
    Handle,
    MarkerType,
    Position,
    useReactFlow,
    type Edge,
    type FinalConnectionState,
    type XYPosition,
} from "@xyflow/react";
import { useMemo, type ReactNode } from "react";
import { IN_THE_MIDDLE } from "../canvas/Camera";
import { Canvas, type Carried } from "../canvas/Canvas";
import { Card, cardSize } from "../canvas/Card";
import { boxAt, boxOf, pointerOf, widthFor, type Box, type Drawn, type Size } from "../canvas/geometry";
import { noteDrop, place, useRects, type Sketch } from "../canvas/placement";
import { add, addTo } from "../commands";
import { indexOf, partsIn } from "../engine/parts";
import type { Part, Structure } from "../engine/types";
import { ArrowEdge, type ArrowData } from "./ArrowEdge";
import { arrowsOf, ENDS, transitionTo, type Arrow } from "./arrows";

type StateBox = Box<{ item?: Part }>;

const END_SIZE: Size = { width: 92, height: 28 };

const stateTitle = (state: Part): string => `${indexOf(state) === 0 ? "▸ " : ""}${state.name}`;

function Handles({ canLeave }: { canLeave: boolean }): ReactNode {
    return (
        <>
            <Handle type="target" position={Position.Left} isConnectable={false} className="editors-unseen" />
            {canLeave && (
                <Handle
                    type="source"
                    position={Position.Right}
                    role="img"
                    aria-label="New transition"
                    title="Drag to another state"
                />
            )}
        </>
    );
}

function StateNode({ id, data: { item } }: Drawn<StateBox>): ReactNode {
    const handles = <Handles canLeave={item !== undefined || id === "any"} />;
    if (item)
        return (
            <Card part={item} title={stateTitle(item)}>
                {handles}
            </Card>
        );
    return (
        <div role="group" aria-label={ENDS[id]} className="editors-end">
            {ENDS[id]}
            {handles}
        </div>
    );
}

const NODE_TYPES = { state: StateNode };
const EDGE_TYPES = { arrow: ArrowEdge };

function sketchOf(machine: Part, arrows: Arrow[]): Sketch {
    const states = partsIn(machine, "states").map((state) => [state.key, cardSize(state, stateTitle(state))] as const);
    const ends = Object.keys(ENDS).filter((id) => id === "any" || arrows.some(({ target }) => target === id));
    const links = arrows.map(({ source, target, label }) => ({
        source,
        target,
        room: { width: widthFor(label.length, 0, 40, 150), height: 24 },
    }));
    return {
        root: machine.key,
        sizes: new Map([...states, ...ends.map((id) => [id, END_SIZE] as const)]),
        links,
        rankGap: 40,
        nodeGap: 70,
    };
}

function edgeOf(arrow: Arrow): Edge<ArrowData> {
    const markerEnd = { type: MarkerType.ArrowClosed, color: "var(--border-strong)" };
    return {
        id: arrow.part.key,
        type: "arrow",
        source: arrow.source,
        target: arrow.target,
        markerEnd,
        data: { arrow },
    };
}

export function MachineEditor({ structure, root }: { structure: Structure; root: Part }): ReactNode {
    const flow = useReactFlow();
    const arrows = useMemo(() => arrowsOf(root), [root]);
    const edges = useMemo(() => arrows.map(edgeOf), [arrows]);
    const rects = useRects(useMemo(() => sketchOf(root, arrows), [root, arrows]));
    const boxes = useMemo((): StateBox[] => {
        const stateOf = (id: string): Part | undefined => partsIn(root, "states").find(({ key }) => key === id);
        return Object.entries(rects).map(([id, rect]) => boxOf("state", id, rect, { item: stateOf(id) }));
    }, [root, rects]);

    async function drop({ offer, box }: Carried, point: XYPosition): Promise<void> {
        if (box) return place(root.key, box.id, box.position);
        const state = boxAt(boxes, point)?.data.item;
        noteDrop(offer.slot === "states" ? point : undefined);
        await (state && offer.slot === "body" ? addTo(state, offer) : add(offer));
    }
    function addTransition(event: MouseEvent | TouchEvent, { fromNode }: FinalConnectionState): void {
        const from = boxes.find(({ id }) => id === fromNode?.id)?.data.item ?? root;
        const to = boxAt(boxes, flow.screenToFlowPosition(pointerOf(event)));
        if (to && to.id !== "any" && to.id !== fromNode?.id)
            void addTo(from, transitionTo(from, to.data.item?.name ?? to.id));
    }

    return (
        <Canvas
            structure={structure}
            nodes={boxes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            framing={IN_THE_MIDDLE}
            connectOnClick={false}
            onConnectEnd={addTransition}
            onDrop={drop}
        />
    );
}

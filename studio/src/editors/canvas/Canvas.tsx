/** The surface that all four editors draw on: panning, selecting, dragging, dropping and keys. */
import { Background, ReactFlow, useReactFlow, type ReactFlowProps, type XYPosition } from "@xyflow/react";
import { useLayoutEffect, useMemo, useRef, useState, type DragEvent, type ReactNode } from "react";
import { report } from "../../state/notices";
import { useProgram } from "../../state/program";
import { whenDue } from "../../state/sequence";
import { gesture } from "../engine/gestures";
import { innermost, offsetOf } from "../engine/parts";
import type { Item, Offer, Structure } from "../engine/types";
import { canEnter, current, enter, select, useFocus } from "../focus";
import { useDraggedOffer } from "../palette/dragging";
import { Camera, LEAST_ZOOM, type Framing } from "./Camera";
import { Problems } from "./Frame";
import { boxTowards, pointerOf, type Box } from "./geometry";
import { focusPicture, takeKey } from "./keys";

/** What is carried over the picture: an entry of the palette, or one of its own nodes. */
export type Carried = { offer: Offer; box?: undefined } | { box: Box; offer?: undefined };

interface Props extends Omit<ReactFlowProps<Box>, "onDrop"> {
    structure: Structure;
    nodes: Box[];
    framing: Framing;
    /** Called with no point when it has left. */
    onCarry?: (carried: Carried, point?: XYPosition) => void;
    onDrop: (carried: Carried, point: XYPosition) => Promise<void> | void;
    /** Where an arrow key leads, if not simply that way. */
    neighbour?: (from: Box, key: string) => Box | undefined;
}

function useProblems(structure: Structure, { nodes, edges }: Pick<Props, "nodes" | "edges">) {
    const diagnostics = useProgram((program) => program.diagnostics);
    return useMemo(() => {
        const items = [...nodes, ...(edges ?? [])]
            .flatMap(({ id }) => structure.items.get(id) ?? [])
            .filter(({ is }) => is !== "port");
        const here = diagnostics
            .filter(({ file }) => file === structure.file)
            .toSorted((a, b) => +a.isError - +b.isError);
        const lineAt = (offset: number) =>
            items.find((item) => item.is === "block" && item.line.from <= offset && offset < item.line.to);
        const itemAt = (offset: number) => innermost(items, offset) ?? lineAt(offset);
        return new Map(here.map((problem) => [itemAt(offsetOf(structure, problem))?.key ?? "", problem]));
    }, [structure, nodes, edges, diagnostics]);
}

function choose(item: Item | undefined): void {
    whenDue(() => select(item && current().structure.items.get(item.key)));
    if (!document.activeElement?.matches(".editors-canvas input")) focusPicture();
}

export function Canvas({ structure, nodes, framing, onCarry, onDrop, neighbour, children, ...rest }: Props): ReactNode {
    const flow = useReactFlow();
    const [dragged, setDragged] = useState<{ id: string; position: XYPosition } | null>(null);
    const shown = useMemo(
        () => nodes.map((box) => (box.id === dragged?.id ? { ...box, ...dragged, zIndex: 9, dragging: true } : box)),
        [nodes, dragged],
    );

    const pointOf = (event: MouseEvent | TouchEvent | DragEvent): XYPosition =>
        flow.screenToFlowPosition(pointerOf(event));
    function withOffer(event: DragEvent, take: (carried: Carried, point: XYPosition) => unknown): void {
        const { offer } = useDraggedOffer.getState();
        if (!offer) return;
        event.preventDefault();
        take({ offer }, pointOf(event));
    }
    async function drop(carried: Carried, point: XYPosition): Promise<void> {
        onCarry?.(carried);
        focusPicture();
        await gesture(() => onDrop(carried, point));
        setDragged(null);
    }
    function followDrag(event: MouseEvent | TouchEvent, box: Box): void {
        setDragged({ id: box.id, position: box.position });
        onCarry?.({ box }, pointOf(event));
    }
    // A key may have waited for a newer picture than the one that it was pressed in.
    const latest = useRef({ nodes, neighbour });
    useLayoutEffect(() => void (latest.current = { nodes, neighbour }));
    function itemTowards(key: string): Item | undefined {
        const { nodes, neighbour } = latest.current;
        const from = nodes.find(({ id }) => id === useFocus.getState().selected);
        if (!from) return nodes.find(({ data }) => data.item)?.data.item;
        return (neighbour ? neighbour(from, key) : boxTowards(nodes, from, key))?.data.item;
    }

    return (
        <div
            className="editors-canvas"
            role="application"
            aria-label="Picture"
            tabIndex={0}
            onKeyDown={(event) => takeKey(event, itemTowards)}
            onDragOver={(event) => withOffer(event, (carried, point) => onCarry?.(carried, point))}
            onDragLeave={(event) => withOffer(event, (carried) => onCarry?.(carried))}
            onDrop={(event) => withOffer(event, drop)}
        >
            <Problems value={useProblems(structure, { nodes, edges: rest.edges })}>
                <ReactFlow<Box>
                    nodes={shown}
                    minZoom={LEAST_ZOOM}
                    maxZoom={1.6}
                    panOnScroll
                    zoomOnDoubleClick={false}
                    elementsSelectable={false}
                    nodesFocusable={false}
                    edgesFocusable={false}
                    disableKeyboardA11y
                    deleteKeyCode={null}
                    selectionKeyCode={null}
                    panActivationKeyCode={null}
                    nodeDragThreshold={4}
                    onPaneClick={() => choose(undefined)}
                    onNodeClick={(_, { data }) => data.item && choose(data.item)}
                    onEdgeClick={(_, { id }) => choose(current().structure.items.get(id))}
                    onNodeDoubleClick={(_, { data }) =>
                        data.item && canEnter(data.item) && void enter(data.item).catch(report)
                    }
                    onNodeDrag={followDrag}
                    onNodeDragStop={(event, box) => void drop({ box }, pointOf(event))}
                    {...rest}
                >
                    <Background gap={20} />
                    <Camera boxes={nodes} framing={framing} />
                    {children}
                </ReactFlow>
            </Problems>
        </div>
    );
}

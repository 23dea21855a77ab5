/** Keeps the picture, and then the selection, in view. */
import {
    ControlButton,
    Controls,
    useOptionsStore,
    useReactFlow,
    useViewportStore,
    type Rect,
    type Viewport,
} from "@xyflow/react";
import { Maximize } from "lucide-react";
import { useEffect, useEffectEvent, type ReactNode } from "react";
import { create } from "zustand";
import { useFocus } from "../focus";
import { boundsOf, rectOf, type Box, type Size } from "./geometry";
import { noteVisible, usePlacement } from "./placement";

export const LEAST_ZOOM = 0.15;
/** A node that is dragged within 40 pixels of an edge pans the picture, and the first row must hold still for a drop. */
const MARGIN = 40;
const PANEL_ROOM = 220;

/** The property panel floats over the picture, and gives way to the selection so that the picture need not move. */
export const usePanelSide = create<"left" | "right">(() => "right");

/** A picture that would be too small to read is shown from its top left corner instead. */
function viewportFor(bounds: Rect, { width, height }: Size, leastZoom: number, isCentred: boolean): Viewport {
    const fitting = Math.min((width - 2 * MARGIN) / bounds.width, (height - 2 * MARGIN) / bounds.height);
    const zoom = Math.min(Math.max(fitting, leastZoom), 1);
    const room = (length: number, taken: number): number =>
        Math.max(MARGIN, isCentred ? (length - taken * zoom) / 2 : 0);
    return { x: room(width, bounds.width) - bounds.x * zoom, y: room(height, bounds.height) - bounds.y * zoom, zoom };
}

/** How far to pan so that a stretch lies between 0 and `room`; its start wins. */
function shiftInto(start: number, length: number, room: number): number {
    if (start >= 0 && start + length <= room) return 0;
    return Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
}

export interface Framing {
    /** Below this, text is too small to open a picture with. */
    readableZoom: number;
    isCentred: boolean;
}

export const FROM_THE_CORNER: Framing = { readableZoom: 0.8, isCentred: false };
export const IN_THE_MIDDLE: Framing = { readableZoom: 0.6, isCentred: true };

export function Camera({ boxes, framing }: { boxes: Box[]; framing: Framing }): ReactNode {
    const flow = useReactFlow();
    const {
        transform: [x, y, zoom],
        width,
        height,
    } = useViewportStore();
    const isReady = useOptionsStore(({ panZoom }) => panZoom !== null) && width > 0;
    const tidyings = usePlacement((state) => state.tidyings);
    const selected = useFocus((focus) => focus.selected);

    const fit = (leastZoom: number): void =>
        void flow.setViewport(
            viewportFor(boundsOf(boxes), { width, height }, leastZoom, framing.isCentred && boxes.length > 0),
        );
    const start = useEffectEvent(() => fit(framing.readableZoom));
    const follow = useEffectEvent(() => {
        const box = boxes.find(({ id }) => id === selected);
        if (!box) return;
        const [now, rect] = [flow.getViewport(), rectOf(box)];
        const across = shiftInto(now.x + rect.x * now.zoom, rect.width * now.zoom, width);
        const down = shiftInto(now.y + rect.y * now.zoom, rect.height * now.zoom, height);
        if (across || down) void flow.setViewport({ ...now, x: now.x + across, y: now.y + down });
        const left = now.x + across + rect.x * now.zoom;
        usePanelSide.setState(
            left + rect.width * now.zoom > width - PANEL_ROOM && left > PANEL_ROOM ? "left" : "right",
        );
    });
    useEffect(() => void (isReady && start()), [isReady, tidyings]);
    useEffect(() => void (isReady && follow()), [isReady, selected]);
    useEffect(() =>
        noteVisible({ x: -x / zoom, y: -y / zoom, width: (width - PANEL_ROOM) / zoom, height: height / zoom }),
    );

    return (
        <Controls position="bottom-left" orientation="horizontal" showFitView={false} showInteractive={false}>
            <ControlButton aria-label="Show all" title="Show all" onClick={() => fit(LEAST_ZOOM)}>
                <Maximize />
            </ControlButton>
        </Controls>
    );
}

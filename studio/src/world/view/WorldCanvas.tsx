import { useEffect, useRef, type KeyboardEvent, type MouseEvent, type PointerEvent, type ReactNode } from "react";
import { ask } from "../../api/ask";
import { report } from "../../state/notices";
import { selectAgent } from "../../state/selection";
import { spawn } from "../commands";
import { usePlacing } from "../SpawnDialog";
import { fit, pan, toWorld, useCamera, zoom, ZOOM_STEP } from "./camera";
import { paintOn } from "./scene";

/** In pixels. */
const REACH = 12;
const LEAST_DRAG = 4;
const KEY_PAN = 40;
const WHEEL_FOR_DOUBLE = 300;

function touch([x, y]: [number, number], reach: number): void {
    const placing = usePlacing.getState();
    if (placing) spawn({ ...placing, at: [x, y] }).catch(report);
    else
        ask("world/pick", { x, y, reach: reach / useCamera.getState().scale }).then(
            ({ agent }) => selectAgent(agent),
            report,
        );
}

function touchMiddle(): void {
    const { x, y, width } = useCamera.getState();
    touch([x, y], width);
}

const KEYS: Record<string, () => void> = {
    ArrowLeft: () => pan(KEY_PAN, 0),
    ArrowRight: () => pan(-KEY_PAN, 0),
    ArrowUp: () => pan(0, KEY_PAN),
    ArrowDown: () => pan(0, -KEY_PAN),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    "0": fit,
    Enter: touchMiddle,
    Escape: () => (usePlacing.getState() ? usePlacing.setState(null) : selectAgent(null)),
};

function pressKey(event: KeyboardEvent): void {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    KEYS[event.key]();
}

function pointOf({ nativeEvent }: MouseEvent): [number, number] {
    return toWorld(nativeEvent.offsetX, nativeEvent.offsetY);
}

export function WorldCanvas(): ReactNode {
    const canvas = useRef<HTMLCanvasElement>(null);
    const grip = useRef<{ x: number; y: number; dragged: boolean }>(null);
    const isPlacing = usePlacing((placing) => placing !== null);
    useEffect(() => paintOn(canvas.current as HTMLCanvasElement), []);

    function press(event: PointerEvent): void {
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = { x: event.clientX, y: event.clientY, dragged: false };
    }
    function drag({ clientX: x, clientY: y }: PointerEvent): void {
        const last = grip.current;
        if (!last || (!last.dragged && Math.hypot(x - last.x, y - last.y) < LEAST_DRAG)) return;
        pan(x - last.x, y - last.y);
        grip.current = { x, y, dragged: true };
    }
    function release(event: PointerEvent): void {
        if (event.button === 0 && grip.current?.dragged === false) touch(pointOf(event), REACH);
    }

    return (
        <canvas
            ref={canvas}
            className="world-canvas"
            data-placing={isPlacing}
            tabIndex={0}
            role="application"
            aria-label="Picture of the world"
            onPointerDown={press}
            onPointerMove={drag}
            onPointerUp={release}
            onLostPointerCapture={() => (grip.current = null)}
            onWheel={(event) => zoom(2 ** (-event.deltaY / WHEEL_FOR_DOUBLE), pointOf(event))}
            onKeyDown={pressKey}
        />
    );
}

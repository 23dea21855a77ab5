/** Which part of the world the canvas shows. */
import { create } from "zustand";
import type { Frame, View } from "../../api/world";

interface Camera {
    /** The point in the middle. */
    x: number;
    y: number;
    /** CSS pixels for each unit. */
    scale: number;
    /** Of the canvas, in CSS pixels. */
    width: number;
    height: number;
    /** "fit" keeps the whole world in view, and "follow" the selected agent in the middle. */
    mode: "fit" | "follow" | "free";
}

const FIT_SHARE = 0.97;
const LEAST_SCALE = 1e-5;
const MOST_SCALE = 1e4;
export const ZOOM_STEP = 1.4;

export const useCamera = create<Camera>(() => ({ x: 0, y: 0, scale: 1, width: 0, height: 0, mode: "fit" }));

/** Undefined while there is no canvas. */
export function currentView(): View | undefined {
    const { width, height, scale } = useCamera.getState();
    if (width < 1 || height < 1) return undefined;
    const [left, top] = toWorld(0, 0);
    return {
        left,
        top,
        width: width / scale,
        height: height / scale,
        columns: Math.round(width),
        rows: Math.round(height),
    };
}

export function toWorld(column: number, row: number): [number, number] {
    const { x, y, scale, width, height } = useCamera.getState();
    return [x + (column - width / 2) / scale, y + (row - height / 2) / scale];
}

function heldScale(scale: number): number {
    return Math.min(Math.max(scale, LEAST_SCALE), MOST_SCALE);
}

/** Moves the picture by so many pixels. */
export function pan(right: number, down: number): void {
    useCamera.setState(({ x, y, scale }) => ({ x: x - right / scale, y: y - down / scale, mode: "free" }));
}

/** The point `about`, or else the middle, stays where it is. */
export function zoom(factor: number, about?: [number, number]): void {
    useCamera.setState(({ x, y, scale, mode }) => {
        const [stillX, stillY] = mode === "follow" || !about ? [x, y] : about;
        const shrink = scale / heldScale(scale * factor);
        return {
            x: stillX + (x - stillX) * shrink,
            y: stillY + (y - stillY) * shrink,
            scale: scale / shrink,
            mode: mode === "fit" ? "free" : mode,
        };
    });
}

export function fit(): void {
    useCamera.setState({ mode: "fit" });
}

/** Moves as the mode asks. */
export function track({ bounds, agent }: Frame): void {
    const { x, y, scale, width, height, mode } = useCamera.getState();
    let wanted = { x, y, scale };
    if (mode === "follow" && agent?.body) wanted = { x: agent.body.x, y: agent.body.y, scale };
    if (mode === "fit" && bounds)
        wanted = {
            x: bounds.left + bounds.width / 2,
            y: bounds.top + bounds.height / 2,
            scale: heldScale(FIT_SHARE * Math.min(width / (bounds.width || 1), height / (bounds.height || 1))),
        };
    if (wanted.x !== x || wanted.y !== y || wanted.scale !== scale) useCamera.setState(wanted);
}

/** The last frame, which is painted again at once when the camera moves, before a fresh one has come. */
import type { Frame } from "../../api/world";
import { track, useCamera } from "./camera";
import { Painter } from "./painter";

let latest: { frame: Frame; pixels: ArrayBuffer } | null = null;
let painter: Painter | null = null;
let pendingPaint = 0;

function paint(): void {
    cancelAnimationFrame(pendingPaint);
    pendingPaint = 0;
    if (latest) painter?.paint(latest.frame, latest.pixels);
}

export function showFrame(frame: Frame, pixels: ArrayBuffer): void {
    latest = { frame, pixels };
    track(frame);
    paint();
}

/** Paints on that canvas until the returned function is called. */
export function paintOn(canvas: HTMLCanvasElement): () => void {
    painter = new Painter(canvas);
    const sizes = new ResizeObserver(([{ contentRect }]) =>
        useCamera.setState({ width: contentRect.width, height: contentRect.height }),
    );
    sizes.observe(canvas);
    const unsubscribe = useCamera.subscribe(() => (pendingPaint ||= requestAnimationFrame(paint)));
    return () => {
        unsubscribe();
        sizes.disconnect();
        painter = null;
        useCamera.setState({ width: 0, height: 0 });
    };
}

import type { Agent, Colour, Frame, Shape } from "../../api/world";
import { toWorld, useCamera } from "./camera";
import { pictureOf } from "./sprites";

type Figure<Name> = Extract<Shape, { 0: Name }>;

/** Programs draw in white unless they say otherwise, so the world is dark in both themes. */
const GROUND = "#10141c";
const OUTSIDE = "#090b10";
/** In CSS pixels. */
const TEXT_HEIGHT = 13;
const LEAST_RADIUS = 0.75;
const RING_GAP = 5;
const DISC_RADIUS = 8;
const WHITE = 0xffffff;

function styleOf(colour: Colour): string {
    return `#${(colour >>> 0).toString(16).padStart(8, "0")}`;
}

/** Paints frames on a canvas, through the camera. */
export class Painter {
    private readonly pen: CanvasRenderingContext2D;
    /** Images pass through this, as only a canvas can be stretched and blended. */
    private readonly scratch = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    private colour: Colour | null = null;
    /** The world's units for each CSS pixel. */
    private pixel = 1;

    constructor(private readonly canvas: HTMLCanvasElement) {
        this.pen = canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
    }

    paint({ bounds, shapes, agent }: Frame, pixels: ArrayBuffer): void {
        this.begin();
        this.pen.fillStyle = GROUND;
        if (bounds) this.pen.fillRect(bounds.left, bounds.top, bounds.width, bounds.height);
        this.colour = null;
        for (const shape of shapes) {
            if (shape[0] === "image") this.image(shape, pixels);
            else if (shape[0] === "circle") this.circle(shape);
            else if (shape[0] === "box") this.box(shape);
            else if (shape[0] === "line") this.line(shape);
            else if (shape[0] === "sprite") this.sprite(shape);
            else this.text(shape);
        }
        if (agent?.body) this.ring(agent.body);
    }

    private begin(): void {
        const { canvas, pen } = this;
        const { width, height, scale } = useCamera.getState();
        const [columns, rows] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
        if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
        pen.resetTransform();
        pen.fillStyle = OUTSIDE;
        pen.fillRect(0, 0, columns, rows);
        const [left, top] = toWorld(0, 0);
        pen.scale(scale * devicePixelRatio, scale * devicePixelRatio);
        pen.translate(-left, -top);
        Object.assign(pen, { font: `${TEXT_HEIGHT}px sans-serif`, textAlign: "center", textBaseline: "middle" });
        pen.imageSmoothingEnabled = false;
        this.pixel = 1 / scale;
    }

    private dip(colour: Colour): void {
        if (colour === this.colour) return;
        this.colour = colour;
        this.pen.fillStyle = this.pen.strokeStyle = styleOf(colour);
    }

    private turnAbout(x: number, y: number, angle: number): void {
        this.pen.translate(x, y);
        this.pen.rotate((angle * Math.PI) / 180);
    }

    private stroke(width: number): void {
        this.pen.lineWidth = Math.max(width, this.pixel);
        this.pen.stroke();
    }

    private finish(width: number): void {
        if (width > 0) this.stroke(width);
        else this.pen.fill();
    }

    private circle([, colour, x, y, radius, width]: Figure<"circle">): void {
        this.dip(colour);
        this.pen.beginPath();
        this.pen.arc(x, y, Math.max(radius, LEAST_RADIUS * this.pixel), 0, 2 * Math.PI);
        this.finish(width);
    }

    private box([, colour, x, y, w, h, angle, width]: Figure<"box">): void {
        const { pen } = this;
        this.dip(colour);
        pen.save();
        this.turnAbout(x, y, angle);
        pen.beginPath();
        pen.rect(-w / 2, -h / 2, w, h);
        this.finish(width);
        pen.restore();
    }

    private line([, colour, x, y, toX, toY, width]: Figure<"line">): void {
        this.dip(colour);
        this.pen.beginPath();
        this.pen.moveTo(x, y);
        this.pen.lineTo(toX, toY);
        this.stroke(width);
    }

    /** Scaled from one font size, since browsers round and limit small ones. */
    private text([, colour, x, y, height, text]: Figure<"text">): void {
        const { pen } = this;
        const scale = height > 0 ? height / TEXT_HEIGHT : this.pixel;
        this.dip(colour);
        pen.save();
        pen.transform(scale, 0, 0, scale, x, y);
        pen.fillText(text, 0, 0);
        pen.restore();
    }

    private sprite([, colour, x, y, w, h, angle, frame, name]: Figure<"sprite">): void {
        const { pen } = this;
        const picture = pictureOf(name);
        const hasSize = w !== 0 && h !== 0;
        if (!picture) {
            const radius = hasSize ? Math.min(Math.abs(w), Math.abs(h)) / 2 : DISC_RADIUS * this.pixel;
            this.circle(["circle", colour, x, y, radius, 0]);
            return this.text(["text", colour & 0xff, x, y, 1.4 * radius, [...name][0] ?? ""]);
        }
        const frames = Math.max(1, Math.round(picture.width / (picture.height * (hasSize ? Math.abs(w / h) : 1))));
        const [columns, rows] = [picture.width / frames, picture.height];
        const [width, height] = hasSize ? [w, h] : [columns * this.pixel, rows * this.pixel];
        const first = (((frame % frames) + frames) % frames) * columns;
        pen.save();
        this.turnAbout(x, y, angle);
        pen.scale(width, height);
        pen.globalAlpha = (colour & 0xff) / 0xff;
        pen.drawImage(this.tinted(picture, colour), first, 0, columns, rows, -0.5, -0.5, 1, 1);
        pen.restore();
    }

    private tinted(picture: ImageBitmap, colour: Colour): CanvasImageSource {
        if (colour >>> 8 === WHITE) return picture;
        const { scratch } = this;
        const { width, height } = picture;
        Object.assign(scratch.canvas, { width, height });
        scratch.fillStyle = styleOf(colour | 0xff);
        scratch.fillRect(0, 0, width, height);
        for (const operation of ["multiply", "destination-in"] as const) {
            scratch.globalCompositeOperation = operation;
            scratch.drawImage(picture, 0, 0);
        }
        return scratch.canvas;
    }

    private image([, offset, columns, rows, left, top, w, h]: Figure<"image">, pixels: ArrayBuffer): void {
        const { canvas } = this.scratch;
        Object.assign(canvas, { width: columns, height: rows });
        this.scratch.putImageData(
            new ImageData(new Uint8ClampedArray(pixels, offset, 4 * columns * rows), columns),
            0,
            0,
        );
        this.pen.drawImage(canvas, left, top, w, h);
    }

    /** White on black, to show against anything. */
    private ring({ x, y, radius }: NonNullable<Agent["body"]>): void {
        const around = Math.max(radius, 0) + RING_GAP * this.pixel;
        this.circle(["circle", 0x000000aa, x, y, around, 4 * this.pixel]);
        this.circle(["circle", 0xffffffff, x, y, around, 2 * this.pixel]);
    }
}

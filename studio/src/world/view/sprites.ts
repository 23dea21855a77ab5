/** The pictures of sprites, each asked for once. */
import { askWithBytes } from "../../api/ask";
import { worldChanged } from "../../state/clock";

/** A program can make up names without end. */
const MOST_SPRITES = 1024;

const pictures = new Map<string, ImageBitmap | null>();

async function load(name: string): Promise<void> {
    const { bytes } = await askWithBytes("files/sprite", { name });
    pictures.set(name, await createImageBitmap(new Blob([bytes])));
    worldChanged();
}

/** Null until it has come, and for a sprite that has no picture. */
export function pictureOf(name: string): ImageBitmap | null {
    if (!pictures.has(name) && pictures.size < MOST_SPRITES) {
        pictures.set(name, null);
        load(name).catch(() => undefined);
    }
    return pictures.get(name) ?? null;
}

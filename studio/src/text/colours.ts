/** Highlighting. The engine does it, since most words are keywords only in their place. */
import type { Range } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { worldFirst } from "../state/precedence";
import { Layer } from "./layer";
import { highlight, STYLES } from "./requests";

const layer = new Layer<Decoration>();
const decorations = STYLES.map((style) => Decoration.mark({ class: `text-${style}` }));

function rangesOf(pieces: number[]): Range<Decoration>[] {
    const ranges = [];
    for (let i = 0; i < pieces.length; i += 3) ranges.push(decorations[pieces[i + 2]].range(pieces[i], pieces[i + 1]));
    return ranges;
}

/** One request is out at a time, and is made again if the text has changed meanwhile. */
class Painter {
    private isAsking = false;
    private isGone = false;

    constructor(private readonly view: EditorView) {
        void this.paint();
    }

    update({ docChanged }: ViewUpdate): void {
        if (docChanged && !this.isAsking) void this.paint();
    }

    destroy(): void {
        this.isGone = true;
    }

    private async paint(): Promise<void> {
        this.isAsking = true;
        await worldFirst();
        const { doc } = this.view.state;
        const pieces = await highlight(doc.toString()).catch(() => null);
        this.isAsking = false;
        if (this.isGone) return;
        if (doc !== this.view.state.doc) void this.paint();
        else if (pieces) this.view.dispatch({ effects: layer.set(rangesOf(pieces)) });
    }
}

export const colours = [layer.field, EditorView.decorations.from(layer.field), ViewPlugin.fromClass(Painter)];

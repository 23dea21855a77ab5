/** The margin in which a click sets a breakpoint. */
import { gutter, GutterMarker, keymap, lineNumbers, type BlockInfo, type EditorView } from "@codemirror/view";
import { toggleBreakpoint, useBreakpoints, type Breakpoint } from "../debugger/marks";
import { element } from "./element";
import { Layer } from "./layer";
import { offsetAt, placeAt, shownFile } from "./places";

class Dot extends GutterMarker {
    constructor(private readonly breakpoint: Breakpoint) {
        super();
    }

    override toDOM(): HTMLElement {
        const { enabled, condition } = this.breakpoint;
        const dot = element(enabled ? "text-breakpoint" : "text-breakpoint text-disabled");
        dot.title = condition ? `Stops here if ${condition}` : "Stops here";
        return dot;
    }
}

const dots = new Layer<GutterMarker>();

function toggleAt(view: EditorView, offset: number): boolean {
    toggleBreakpoint({ ...placeAt(view.state.facet(shownFile), view.state.doc, offset), column: 0 });
    return true;
}

/** Returns what stops it. */
export function showBreakpoints(view: EditorView): () => void {
    function show(): void {
        const { state } = view;
        const own = useBreakpoints.getState().breakpoints.filter(({ file }) => file === state.facet(shownFile));
        const byLine = new Map(own.map((each) => [each.line, new Dot(each).range(offsetAt(state.doc, each.line, 1))]));
        view.dispatch({ effects: dots.set([...byLine.values()]) });
    }
    show();
    // Breakpoints follow an edit before the editor has it.
    return useBreakpoints.subscribe(() => queueMicrotask(show));
}

const domEventHandlers = { click: (view: EditorView, line: BlockInfo): boolean => toggleAt(view, line.from) };

export const breakpoints = [
    dots.field,
    gutter({
        class: "text-breakpoints",
        markers: (view) => view.state.field(dots.field),
        renderEmptyElements: true,
        domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
];

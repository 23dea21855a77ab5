/** The debugger's marks: how each node fared, its value, and how many agents are there. */
import type { EditorState, Range, Text } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from "@codemirror/view";
import { placeKey, useMarks, type NodeMark } from "../debugger/marks";
import { textOf } from "../state/documents";
import { useProgram } from "../state/program";
import { element } from "./element";
import { Layer } from "./layer";
import { offsetAt, placeAt, shownFile } from "./places";

class Value extends WidgetType {
    constructor(private readonly text: string) {
        super();
    }

    override eq(other: Value): boolean {
        return other.text === this.text;
    }

    /** The style sheet shows it, so that it is never copied or read out as part of the program. */
    toDOM(): HTMLElement {
        const badge = element("text-badge");
        badge.dataset.value = this.text;
        return badge;
    }
}

const compact = new Intl.NumberFormat("en", { notation: "compact" });

class Crowd extends GutterMarker {
    constructor(
        private readonly agents: number,
        private readonly percent: number,
    ) {
        super();
    }

    override eq(other: Crowd): boolean {
        return other.agents === this.agents && other.percent === this.percent;
    }

    override toDOM(): HTMLElement {
        const count = element("text-crowd", compact.format(this.agents));
        count.title = `Agents here: ${this.agents}. Share of the time: ${this.percent}%.`;
        count.style.setProperty("--cost", `${this.percent}%`);
        return count;
    }
}

const outcomes = new Layer<Decoration>();
const crowds = new Layer<GutterMarker>();

/** A node is marked up to its first brace, so that those inside it stay clear. */
function decorate(text: Text, { line, column, endLine, endColumn, outcome, value }: NodeMark): Range<Decoration>[] {
    const from = offsetAt(text, line, column);
    const end = offsetAt(text, line, endLine === line ? endColumn : Infinity);
    const heading = /^\{|^(?:"(?:\\.|[^"\\])*"|[^{"#])*/.exec(text.sliceString(from, end))?.[0].trimEnd() ?? "";
    const to = from + heading.length;
    const ranges = [];
    if (outcome && heading) ranges.push(Decoration.mark({ class: `text-node text-${outcome}` }).range(from, to));
    if (value !== undefined) ranges.push(Decoration.widget({ widget: new Value(value), side: 1 }).range(to));
    return ranges;
}

function countsByLine(text: Text, nodes: NodeMark[]): Range<GutterMarker>[] {
    const lines = new Map<number, { agents: number; cost: number }>();
    for (const { line, agents = 0, cost = 0 } of nodes) {
        const sum = lines.get(line) ?? { agents: 0, cost: 0 };
        if (agents || cost) lines.set(line, { agents: Math.max(sum.agents, agents), cost: sum.cost + cost });
    }
    return [...lines].map(([line, { agents, cost }]) =>
        new Crowd(agents, Math.round(cost * 100)).range(offsetAt(text, line, 1)),
    );
}

/** Marks are places in the text that runs, and mean nothing in any other. */
function isRunning(file: string): boolean {
    return useProgram.getState().running[file] === textOf(file);
}

/** For the selected agent, that of the shortest expression that starts with the word. */
export function valueOfWord(state: EditorState, { from }: { from: number }): string | undefined {
    const file = state.facet(shownFile);
    const values = useMarks.getState().values.get(placeKey(placeAt(file, state.doc, from)));
    return isRunning(file) ? values?.at(-1)?.value : undefined;
}

/** Returns what stops it. */
export function showMarks(view: EditorView): () => void {
    function show(): void {
        const { doc } = view.state;
        const file = view.state.facet(shownFile);
        const nodes = isRunning(file)
            ? [...useMarks.getState().nodes.values()].filter((mark) => mark.file === file)
            : [];
        const marked = nodes.flatMap((mark) => decorate(doc, mark));
        view.dispatch({ effects: [outcomes.set(marked), crowds.set(countsByLine(doc, nodes))] });
    }
    show();
    const stops = [
        useMarks.subscribe(({ nodes }, before) => nodes !== before.nodes && show()),
        useProgram.subscribe(show),
    ];
    return () => stops.forEach((stop) => stop());
}

export const marks = [
    outcomes.field,
    crowds.field,
    EditorView.outerDecorations.from(outcomes.field),
    gutter({ class: "text-crowds", markers: (view) => view.state.field(crowds.field) }),
];

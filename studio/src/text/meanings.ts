/** What the word under the mouse means, and the way to its declaration. */
import { Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { textOf, useDocuments } from "../state/documents";
import { notify, report } from "../state/notices";
import { reveal } from "../state/selection";
import { element } from "./element";
import { valueOfWord } from "./marks";
import { placeAt, shownFile } from "./places";
import { explain, type Term } from "./requests";

export function describe({ signature, doc }: Term, value?: string): HTMLElement {
    const lines = { signature, doc, value: value && `Now: ${value}` };
    const shown = Object.entries(lines).flatMap(([name, text]) => (text ? [element(`text-${name}`, text)] : []));
    return element("text-meaning", ...shown);
}

let latest: { text: Text; offset: number; answer: Tooltip | null | Promise<Tooltip | null> } | undefined;

/** CodeMirror drops a late answer and asks again whenever the marks change, which can be faster than any answer. */
function rememberedTooltip(view: EditorView, offset: number): Tooltip | null | Promise<Tooltip | null> {
    if (latest?.text !== view.state.doc || latest.offset !== offset) {
        const answer = tooltipAt(view, offset);
        const asked: typeof latest = { text: view.state.doc, offset, answer };
        void answer.then((tooltip) => (asked.answer = tooltip));
        latest = asked;
    }
    return latest.answer;
}

async function tooltipAt(view: EditorView, offset: number): Promise<Tooltip | null> {
    const word = await explain(view.state.facet(shownFile), offset).catch(() => undefined);
    if (!word) return null;
    const create = (): { dom: HTMLElement } => ({ dom: describe(word.term, valueOfWord(view.state, word)) });
    return { pos: word.from, end: word.to, above: true, create };
}

async function goToDeclaration(view: EditorView, offset: number): Promise<void> {
    const word = await explain(view.state.facet(shownFile), offset);
    if (!word) return;
    const { file, declaredAt, term } = word;
    if (file in useDocuments.getState().files) reveal(placeAt(file, Text.of(textOf(file).split("\n")), declaredAt));
    else notify(file ? `${term.name} comes from ${file}, which is not a file here.` : `${term.name} is built in.`);
}

function follow(view: EditorView, offset: number | null): boolean {
    if (offset !== null) goToDeclaration(view, offset).catch(report);
    return true;
}

export const meanings = [
    hoverTooltip(rememberedTooltip, { hideOnChange: true }),
    keymap.of([{ key: "F12", run: (view) => follow(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
        mousedown: (event, view) => (event.ctrlKey || event.metaKey) && follow(view, view.posAtCoords(event)),
    }),
];

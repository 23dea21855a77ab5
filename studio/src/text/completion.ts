/** The list of what could be typed next. */
import {
    acceptCompletion,
    autocompletion,
    completionKeymap,
    selectedCompletion,
    type Completion,
    type CompletionContext,
    type CompletionResult,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import { describe } from "./meanings";
import { shownFile } from "./places";
import { complete, type Term } from "./requests";

function optionFor(term: Term): Completion {
    return { label: term.name, detail: term.sort, info: () => describe(term) };
}

async function completions(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.][\p{L}\d_]*/u)) return null;
    const answer = await complete(context.state.facet(shownFile), context.pos).catch(() => null);
    return answer && { from: answer.from, options: answer.terms.map(optionFor), validFor: /^(?!\d)[\p{L}\d_]*$/u };
}

/** After a word that is already whole, Enter still starts a line. */
function acceptIfUnfinished(view: EditorView): boolean {
    const label = selectedCompletion(view.state)?.label ?? "";
    const cursor = view.state.selection.main.head;
    return view.state.sliceDoc(Math.max(cursor - label.length, 0), cursor) !== label && acceptCompletion(view);
}

export const completion = [
    Prec.highest(
        keymap.of([
            { key: "Enter", run: acceptIfUnfinished },
            { key: "Tab", run: acceptCompletion },
            ...completionKeymap.filter(({ key }) => key !== "Enter"),
        ]),
    ),
    // The engine lists the nearest in scope first, and that order stands among equal matches.
    autocompletion({
        override: [completions],
        icons: false,
        defaultKeymap: false,
        interactionDelay: 0,
        compareCompletions: () => 0,
    }),
];

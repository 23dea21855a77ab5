/** Errors and warnings, underlined where they are. */
import { setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { useProgram, type Diagnostic } from "../state/program";
import { offsetAt, shownFile } from "./places";

function underline(text: Text, { line, column, length, isError, message, suggestion }: Diagnostic): Underline {
    const insert = suggestion ?? "";
    const apply = (view: EditorView, from: number, to: number): void =>
        view.dispatch({ changes: { from, to, insert } });
    return {
        from: offsetAt(text, line, column),
        to: offsetAt(text, line, column + length),
        severity: isError ? "error" : "warning",
        message,
        actions: insert ? [{ name: `Write ${insert}`, apply }] : [],
    };
}

/** Returns what stops it. */
export function showProblems(view: EditorView): () => void {
    function show(diagnostics: Diagnostic[]): void {
        const { state } = view;
        const own = diagnostics.filter(({ file }) => file === state.facet(shownFile));
        view.dispatch(
            setDiagnostics(
                state,
                own.map((each) => underline(state.doc, each)),
            ),
        );
    }
    show(useProgram.getState().diagnostics);
    return useProgram.subscribe(({ diagnostics }, before) => {
        if (diagnostics !== before.diagnostics) show(diagnostics);
    });
}

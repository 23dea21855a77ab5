/** Keeps the editor's text and cursor in step with the page's. */
import { Annotation, type ChangeSet, type TransactionSpec } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { applyEdits, difference, onChange, textOf } from "../state/documents";
import { selectPlace, useSelection, type Place } from "../state/selection";
import { offsetAt, placeAt, shownFile } from "./places";

const ORIGIN = "text";
const fromPage = Annotation.define<true>();

function tellPage({ state, changes, docChanged, selectionSet, transactions }: ViewUpdate): void {
    if (transactions.some((each) => each.annotation(fromPage))) return;
    const file = state.facet(shownFile);
    if (docChanged) applyEdits(file, changes, { origin: ORIGIN, group: "typing" });
    if (selectionSet) selectPlace(placeAt(file, state.doc, state.selection.main.head), ORIGIN);
}

export const link = EditorView.updateListener.of(tellPage);

function cursorAfter(changes: ChangeSet): TransactionSpec {
    let anchor = 0;
    changes.iterChangedRanges((_from, _to, _newFrom, newTo) => (anchor = newTo));
    return { selection: { anchor }, scrollIntoView: true };
}

/** For a text that was set with no edit, as when its file is read again. */
export function catchUp(view: EditorView): void {
    const shown = view.state.doc.toString();
    const text = textOf(view.state.facet(shownFile));
    if (shown !== text) view.dispatch({ changes: difference(shown, text), annotations: fromPage.of(true) });
}

/** Returns what stops it. */
export function followEdits(view: EditorView): () => void {
    return onChange(({ file, changes, origin }) => {
        if (file !== view.state.facet(shownFile) || origin === ORIGIN) return;
        if (changes.length !== view.state.doc.length) return catchUp(view);
        const cursor = origin === "history" ? cursorAfter(changes) : {};
        view.dispatch({ changes, ...cursor, annotations: fromPage.of(true) });
    });
}

/** Returns what stops it. */
export function followSelection(view: EditorView): () => void {
    function moveTo(place: Place | null): void {
        if (place?.file !== view.state.facet(shownFile)) return;
        const anchor = offsetAt(view.state.doc, place.line, place.column);
        const effects = EditorView.scrollIntoView(anchor, { y: "center" });
        view.dispatch({ selection: { anchor }, effects, annotations: fromPage.of(true) });
    }
    moveTo(useSelection.getState().place);
    return useSelection.subscribe(({ place, placeOrigin }, before) => {
        if (place !== before.place && placeOrigin !== ORIGIN) moveTo(place);
    });
}

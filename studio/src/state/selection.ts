/** What the user is looking at, shared by all the views. */
import { create } from "zustand";
import { useDocuments } from "./documents";
import { showView, useLayout } from "./layout";

/** Where a statement or an expression starts. Lines and columns count from 1, columns in UTF-16 units. */
export interface Place {
    file: string;
    line: number;
    column: number;
}

interface Selection {
    agent: number | null;
    /** The selected node or the cursor, and the view that put it there. */
    place: Place | null;
    placeOrigin: string;
    /** The editors and the text scroll to this. Each request is a new object, even for the same place. */
    revealed: Place | null;
}

export const useSelection = create<Selection>(() => ({ agent: null, place: null, placeOrigin: "", revealed: null }));

export function selectAgent(agent: number | null): void {
    useSelection.setState({ agent });
}

export function selectPlace(place: Place | null, placeOrigin = ""): void {
    useSelection.setState({ place, placeOrigin });
}

/** Opens the place's file, selects the place and brings it into view. */
export function reveal({ file, line, column }: Place): void {
    if (file in useDocuments.getState().files) useDocuments.setState({ active: file });
    const place = { file, line, column };
    useSelection.setState({ place, placeOrigin: "reveal", revealed: place });
}

/** The same, with the text in view however the page was arranged. */
export function revealInText(place: Place): void {
    const { view } = useLayout.getState();
    showView(view === "blocks" ? "both" : view);
    reveal(place);
}

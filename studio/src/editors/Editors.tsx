/** The visual editors: a palette, a picture of one part of the open file, and the properties of what is selected. */
import { ReactFlowProvider } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { useCallback, useEffect, useEffectEvent, type ReactNode } from "react";
import { useConnection } from "../api/call";
import { useAnswer } from "../api/useAnswer";
import { useDocuments, useReadOnly } from "../state/documents";
import { report } from "../state/notices";
import { useSelection } from "../state/selection";
import { THE_WORLD, useWorld } from "../world/store";
import { focusPicture } from "./canvas/keys";
import { CircuitEditor } from "./circuit/CircuitEditor";
import { paste } from "./commands";
import { gesture } from "./engine/gestures";
import { askAbout, inTurn, readActiveFile, useStructure } from "./engine/structure";
import type { Offer, Part, Structure } from "./engine/types";
import { goTo, open, ORIGIN, rootIn, turnToKind, useFocus } from "./focus";
import { MachineEditor } from "./machine/MachineEditor";
import { Navigator } from "./Navigator";
import { Palette } from "./palette/Palette";
import { Properties } from "./properties/Properties";
import { TimelineEditor } from "./timeline/TimelineEditor";
import { TreeEditor } from "./tree/TreeEditor";
import { viewOf } from "./views";
import "./editors.css";
import "./canvas/nodes.css";

const EDITORS = { tree: TreeEditor, circuit: CircuitEditor, machine: MachineEditor, timeline: TimelineEditor };

/** A lost server is reported elsewhere, and the file is read again once it is back. */
function reportIfConnected(error: unknown): void {
    if (useConnection.getState() === "open") report(error);
}

function useFollowing(): void {
    const file = useDocuments(({ active }) => active);
    const text = useDocuments(({ files, active }) => files[active]?.text);
    const connected = useConnection((connection) => connection === "open");
    const place = useSelection(({ place, placeOrigin }) => (placeOrigin === ORIGIN ? null : place));
    useEffect(
        () => void (connected && text !== undefined && inTurn(readActiveFile).catch(reportIfConnected)),
        [file, text, connected],
    );
    useEffect(() => void (place && goTo(place).catch(reportIfConnected)), [place]);
}

/** Browsers differ in where they send a paste when the focus is not in a text. */
function usePasting(): void {
    useEffect(() => {
        function take({ clipboardData }: ClipboardEvent): void {
            const text = clipboardData?.getData("text/plain");
            if (text && document.activeElement?.matches(".editors-canvas")) void gesture(() => paste(text));
        }
        addEventListener("paste", take);
        return () => removeEventListener("paste", take);
    }, []);
}

function useOffers(structure: Structure, root: Part): Offer[] {
    const ask = useCallback(
        () => askAbout<{ offers: Offer[] }>(structure, "offers", { part: root.id }),
        [structure, root],
    );
    return useAnswer(ask)?.offers ?? [];
}

/** A new picture replaces the element that had the focus. The first brings the text to the same place. */
function useArrival(root: Part): void {
    const arrive = useEffectEvent(() => {
        const { root: opened } = useFocus.getState();
        if (!opened) open(root);
        else if (document.activeElement === document.body) focusPicture();
        useFocus.setState({ root: root.key });
    });
    useEffect(() => arrive(), [root.key]);
}

function useSelectedAgent(): void {
    const id = useWorld(({ agent }) => agent?.id);
    const kind = useWorld(({ agent }) => agent?.kind);
    useEffect(() => void (kind && id !== THE_WORLD && turnToKind(kind)), [id, kind]);
}

function Workbench({ structure }: { structure: Structure }): ReactNode {
    const root = rootIn(
        structure,
        useFocus((focus) => focus.root),
    );
    const selected = structure.items.get(useFocus((focus) => focus.selected));
    const isReadOnly = useReadOnly(structure.file);
    const offers = useOffers(structure, root);
    const Editor = EDITORS[viewOf(root)];
    usePasting();
    useArrival(root);
    useSelectedAgent();
    return (
        <>
            <Navigator root={root} offers={isReadOnly ? [] : offers} />
            <div className="editors-body">
                {!isReadOnly && <Palette root={root} offers={offers} />}
                <div className="editors-stage">
                    <ReactFlowProvider key={root.key}>
                        <Editor structure={structure} root={root} />
                    </ReactFlowProvider>
                    {selected && <Properties structure={structure} item={selected} offers={offers} />}
                </div>
            </div>
        </>
    );
}

export function Editors(): ReactNode {
    const { structure, isBroken } = useStructure();
    useFollowing();
    return (
        <div className="editors" data-broken={isBroken}>
            {structure && <Workbench structure={structure} />}
            {isBroken && (
                <p className="editors-broken" role="status">
                    The text has a syntax error. The picture follows once that is put right.
                </p>
            )}
        </div>
    );
}

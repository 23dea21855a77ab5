/** The text of the open file, in CodeMirror. */
import { lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import {
    EditorView,
    highlightActiveLine,
    highlightActiveLineGutter,
    highlightSpecialChars,
    keymap,
    tooltips,
} from "@codemirror/view";
import { WandSparkles } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { textOf, useDocuments } from "../state/documents";
import { report } from "../state/notices";
import { addShortcuts } from "../state/shortcuts";
import { IconButton } from "../widgets/IconButton";
import { breakpoints, showBreakpoints } from "./breakpoints";
import { colours } from "./colours";
import { completion } from "./completion";
import { catchUp, followEdits, followSelection, link } from "./link";
import { marks, showMarks } from "./marks";
import { meanings } from "./meanings";
import { shownFile } from "./places";
import { showProblems } from "./problems";
import { tidy } from "./tidy";
import { typing } from "./typing";
import "./text.css";

addShortcuts("Text", [
    { keys: "Ctrl+Space", does: "List what fits here" },
    { keys: "F12", does: "Go to the declaration; or click with Ctrl" },
    { keys: "F8", does: "Go to the next problem" },
    { keys: "F9", does: "Set or clear a breakpoint" },
    { keys: "Mod+F", does: "Find and replace" },
    { keys: "Mod+/", does: "Make lines into comments, or back" },
    { keys: "Shift+Alt+F", does: "Tidy the layout" },
    { keys: "Escape, Tab", does: "Leave the text" },
]);

function tidyActive(): boolean {
    tidy(useDocuments.getState().active).catch(report);
    return true;
}

function extensionsFor(file: string, readOnly: boolean): Extension {
    return [
        shownFile.of(file),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": "Program text" }),
        tooltips({ parent: document.body }),
        keymap.of([{ key: "Shift-Alt-f", run: tidyActive }, ...lintKeymap]),
        [link, completion, meanings, typing, colours, breakpoints, marks],
        [highlightActiveLine(), highlightActiveLineGutter(), highlightSpecialChars(), EditorView.lineWrapping],
    ];
}

export function TextPane(): ReactNode {
    const file = useDocuments(({ active }) => active);
    const open = useDocuments(({ files, active }) => files[active]);
    const readOnly = open?.readOnly ?? true;
    const holder = useRef<HTMLDivElement>(null);
    const editor = useRef<EditorView>(null);
    const hadFocus = useRef(false);

    useEffect(() => {
        if (!holder.current) return;
        const view = new EditorView({
            parent: holder.current,
            doc: textOf(file),
            extensions: extensionsFor(file, readOnly),
        });
        const stops = [followEdits, followSelection, showProblems, showMarks, showBreakpoints].map((start) =>
            start(view),
        );
        editor.current = view;
        if (hadFocus.current) view.focus();
        return () => {
            hadFocus.current = view.hasFocus;
            stops.forEach((stop) => stop());
            view.destroy();
        };
    }, [file, readOnly]);

    useEffect(() => {
        if (editor.current) catchUp(editor.current);
    }, [open]);

    return (
        <div className="text-pane">
            <div className="text-holder" ref={holder} />
            {!readOnly && (
                <IconButton icon={WandSparkles} label="Tidy the layout" keys="Shift+Alt+F" onClick={tidyActive} />
            )}
        </div>
    );
}

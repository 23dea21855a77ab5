import { save } from "../files/project";
import { redo, undo } from "../state/documents";
import { showView } from "../state/layout";
import { report } from "../state/notices";
import { addShortcuts, shortcuts } from "../state/shortcuts";
import { showHelp } from "./Help";

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=range])";

addShortcuts("Everywhere", [
    { keys: "Mod+S", does: "Save", run: () => void save().catch(report) },
    { keys: "Mod+Z", does: "Undo", run: undo },
    { keys: "Mod+Shift+Z", does: "Redo", run: redo },
    { keys: "Mod+Y", does: "Redo", run: redo },
    { keys: "Alt+1", does: "Show blocks", run: () => showView("blocks") },
    { keys: "Alt+2", does: "Show blocks and text", run: () => showView("both") },
    { keys: "Alt+3", does: "Show text", run: () => showView("text") },
    { keys: "F1", does: "Help", run: showHelp },
]);

/** As a shortcut's `keys`. Digits go by their place, since Alt and some layouts turn them into other characters. */
function nameOf(event: KeyboardEvent): string {
    const isDigit = event.altKey && event.code.startsWith("Digit");
    const key = isDigit ? event.code.slice(-1) : event.key === " " ? "Space" : event.key;
    const held = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", event.shiftKey && "Shift"];
    return [...held.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

/** Whether the element that has the focus has its own use for these keys. */
function isTaken(target: Element, keys: string): boolean {
    if (target.closest("dialog")) return true;
    if (/^Mod\+(Shift\+)?[YZ]$/.test(keys)) return target.matches(TEXT_FIELDS);
    if (/^(Mod|Alt|(Shift\+)?F\d)/.test(keys)) return false;
    if (keys === "Space" && target.matches("button, summary, [type=checkbox]")) return true;
    return target.matches(`${TEXT_FIELDS}, select, [contenteditable]`);
}

export function listenToKeys(): void {
    addEventListener("keydown", (event) => {
        const keys = nameOf(event);
        const run = [...shortcuts.values()].flat().find((shortcut) => shortcut.run && shortcut.keys === keys)?.run;
        if (!run || event.defaultPrevented || isTaken(event.target as Element, keys)) return;
        event.preventDefault();
        run();
    });
}

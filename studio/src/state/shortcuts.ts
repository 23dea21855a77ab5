/** Keys that work anywhere in the page, and the list of all keys that the help shows. */
export interface Shortcut {
    /** Such as "Mod+Shift+Z" or "F9". Mod is Ctrl, or Command on a Mac. */
    keys: string;
    does: string;
    /** Left out for a key that a view handles itself, which is then only listed. */
    run?: () => void;
}

export const shortcuts = new Map<string, Shortcut[]>();

/** Call this once, as a module loads. */
export function addShortcuts(heading: string, list: Shortcut[]): void {
    shortcuts.set(heading, [...(shortcuts.get(heading) ?? []), ...list]);
}

export function keysAsShown(keys: string): string {
    return keys.replace("Mod", navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl");
}

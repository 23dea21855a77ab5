/** What the files on disk hold, as far as the page knows. */
import { create } from "zustand";
import type { CompileMessage, SourceFile, Sources } from "../api/files";
import { textOf, useDocuments } from "../state/documents";
import { plain } from "./lineEnds";

interface Disk {
    identity: string;
    importedFrom: string | null;
    importMessages: CompileMessage[];
    /** The files that the program uses now. Others stay open, for the sake of undo. */
    used: string[];
    /** What each open file was edited from. */
    bases: Record<string, SourceFile>;
    /** What has since been written by something else, where the page has edits too. */
    conflicts: Record<string, SourceFile>;
}

export const useDisk = create<Disk>(() => ({
    identity: "",
    importedFrom: null,
    importMessages: [],
    used: [],
    bases: {},
    conflicts: {},
}));

export function isUnsaved(name: string): boolean {
    const base = useDisk.getState().bases[name];
    return base.writable && textOf(name) !== (base.version ? plain(base.text) : "");
}

export function unsavedFiles(): string[] {
    return Object.keys(useDocuments.getState().files).filter(isUnsaved);
}

export function useUnsavedFiles(): string[] {
    useDocuments(({ files }) => files);
    useDisk(({ bases }) => bases);
    return unsavedFiles();
}

/** The texts that the page may have changed. A file that is missing stays so until it is typed in. */
export function editableSources(): Sources {
    const editable = Object.entries(useDocuments.getState().files).filter(
        ([name, { readOnly, text }]) => !readOnly && (text || useDisk.getState().bases[name].version),
    );
    return Object.fromEntries(editable.map(([name, { text }]) => [name, text]));
}

/** Takes this as what is on disk, which settles any conflict over it. */
export function setBase(file: SourceFile): void {
    useDisk.setState(({ bases, conflicts }) => ({
        bases: { ...bases, [file.name]: file },
        conflicts: Object.fromEntries(Object.entries(conflicts).filter(([name]) => name !== file.name)),
    }));
}

export function setConflict(file: SourceFile): void {
    useDisk.setState(({ conflicts }) => ({ conflicts: { ...conflicts, [file.name]: file } }));
}

export function isLibrary(name: string): boolean {
    return name.startsWith("<");
}

export function shortName(name: string): string {
    return name.slice(name.lastIndexOf("/") + 1);
}

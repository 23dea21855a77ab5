/** The requests for the program's files. A file goes by the name that diagnostics and faults give it. */

export interface SourceFile {
    name: string;
    text: string;
    /** Stands for what was on disk when it was read; "" if there was no such file. */
    version: string;
    /** False for a standard library, such as `<steer>`, and for source that was imported from XML. */
    writable: boolean;
}

/** Unsaved texts by file name. A file that is not among them is read from disk. */
export type Sources = Record<string, string>;

/** Lines and columns start at 1 and count characters. All are 0 when the file itself is the trouble. */
export interface CompileMessage {
    file: string;
    line: number;
    column: number;
    length: number;
    isError: boolean;
    message: string;
    suggestion: string | null;
}

export interface Project {
    /** The program's first file. */
    main: string;
    /** The same for each run of the studio on that file, and for no other file: a key for drafts. */
    identity: string;
    /** The XML file that `main` was imported from, which `files/convert` turns into a writable program. */
    importedFrom: string | null;
    /** What the import has to say about the XML. */
    importMessages: CompileMessage[];
    /** As they are on disk, `main` first. */
    files: SourceFile[];
}

export type Saved =
    | { saved: true; version: string }
    /** The file changed on disk since `version` was read, and nothing was written. To overwrite, save with this version. */
    | { saved: false; disk: SourceFile };

export interface FileRequests {
    /** The files that the program uses, given these unsaved texts. */
    "files/open": { body: { sources?: Sources }; reply: Project };
    /** Those of the given files whose version on disk is now another. Ask about twice a second. */
    "files/changes": { body: { versions: Record<string, string> }; reply: { files: SourceFile[] } };
    "files/save": { body: { name: string; text: string; version: string; sources?: Sources }; reply: Saved };
    /** The reply is laid out as a frame's, and its bytes are a PNG file. */
    "files/sprite": { body: { name: string }; reply: Record<string, never> };
    /** Writes imported XML as a new .etho file beside it, which becomes `main`. Then open and reload again. */
    "files/convert": { body: Record<string, never>; reply: { main: string } };
}

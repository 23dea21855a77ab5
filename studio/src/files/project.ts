/** Opening, saving and following the program's files. */
import { ask } from "../api/ask";
import type { SourceFile } from "../api/files";
import { takingTurns } from "../api/turns";
import { replaceText, textOf, useDocuments } from "../state/documents";
import { notify } from "../state/notices";
import { editableSources, isUnsaved, setBase, setConflict, shortName, unsavedFiles, useDisk } from "./disk";
import { keepDraft, readDraft } from "./drafts";
import { plain, styledLike } from "./lineEnds";

/** One job at a time, or a look at the disk could mistake the page's own save for another's. */
const inTurn = takingTurns();

/** Edits in the page go on from what is now on disk, which the next save replaces. */
export function keepMine(file: SourceFile): void {
    setBase(file);
    keepDraft(file.name);
}

/** Undo brings back what the page had. */
export function takeTheirs(file: SourceFile): void {
    setBase(file);
    if (file.writable) replaceText(file.name, plain(file.text));
    else show(file);
    keepDraft(file.name);
}

function show({ name, text, writable }: SourceFile): void {
    useDocuments.setState(({ files }) => ({ files: { ...files, [name]: { text: plain(text), readOnly: !writable } } }));
}

function meet(file: SourceFile): void {
    const base = useDisk.getState().bases[file.name];
    const wasDeleted = file.version === "";
    if (wasDeleted || [plain(base.text), textOf(file.name)].includes(plain(file.text))) keepMine(file);
    else if (isUnsaved(file.name)) setConflict(file);
    else takeTheirs(file);
}

function add(file: SourceFile): void {
    const draft = file.writable ? readDraft(file.name) : null;
    const base = draft?.base ?? file;
    setBase(base);
    show(base);
    if (!draft) return;
    replaceText(file.name, draft.text);
    keepDraft(file.name);
    meet(file);
    if (isUnsaved(file.name)) notify(`Your unsaved edits to ${shortName(file.name)} are back.`);
}

/** Opens the files that the program uses and the page lacks. */
export async function openFiles(): Promise<void> {
    const { main, files, ...about } = await ask("files/open", { sources: editableSources() });
    useDisk.setState({ ...about, used: files.map(({ name }) => name) });
    files.filter(({ name }) => !(name in useDocuments.getState().files)).forEach(add);
    if (main !== useDocuments.getState().main) useDocuments.setState({ main, active: main });
}

export function followDisk(): Promise<void> {
    return inTurn(async () => {
        const { bases, conflicts } = useDisk.getState();
        const known = Object.values({ ...bases, ...conflicts }).filter(({ writable }) => writable);
        const versions = Object.fromEntries(known.map(({ name, version }) => [name, version]));
        (await ask("files/changes", { versions })).files.forEach(meet);
    });
}

async function saveFile(name: string): Promise<void> {
    const base = useDisk.getState().bases[name];
    const text = styledLike(base.text, textOf(name));
    const result = await ask("files/save", { name, text, version: base.version, sources: editableSources() });
    if (result.saved) return keepMine({ ...base, text, version: result.version });
    meet(result.disk);
    if (isUnsaved(name)) notify(`${shortName(name)} was not saved, as it has changed on disk.`, "error");
}

export function save(): Promise<void> {
    return inTurn(async () => {
        for (const name of unsavedFiles()) await saveFile(name);
    });
}

export async function convertXml(): Promise<void> {
    const { main } = await ask("files/convert", {});
    useDocuments.setState({ files: {} });
    await openFiles();
    notify(`You are now editing ${shortName(main)}. The XML file is unchanged.`);
}

/** Hands the browser a copy of each unsaved file, for when there is no server to save it. */
export function downloadUnsaved(): void {
    for (const name of unsavedFiles()) {
        const link = document.createElement("a");
        link.href = `data:application/octet-stream,${encodeURIComponent(textOf(name))}`;
        link.download = shortName(name);
        link.click();
    }
}

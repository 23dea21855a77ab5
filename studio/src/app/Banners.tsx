/** What stays under the toolbar until it is dealt with. */
import { useState, type ReactNode } from "react";
import { useConnection } from "../api/call";
import type { SourceFile } from "../api/files";
import { shortName, useDisk, useUnsavedFiles } from "../files/disk";
import { plain } from "../files/lineEnds";
import { applyToWorld, useLive } from "../files/live";
import { convertXml, downloadUnsaved, keepMine, takeTheirs } from "../files/project";
import { difference, textOf, undo } from "../state/documents";
import { report } from "../state/notices";
import { Dialog } from "../widgets/Dialog";

function Banner({ text, calm, children }: { text: string; calm?: boolean; children: ReactNode }): ReactNode {
    return (
        <div className="row app-banner" role={calm ? "note" : "alert"}>
            <span className="grow">{text}</span>
            {children}
        </div>
    );
}

function LostServer(): ReactNode {
    const isReplaced = useConnection() === "replaced";
    const hasEdits = useUnsavedFiles().length > 0;
    const advice = isReplaced
        ? "Etho has been started again. Open the new address that it printed."
        : "Etho is not answering. If it has stopped, start it again and open the address that it prints.";
    return (
        <Banner text={hasEdits ? `${advice} This browser keeps your unsaved edits.` : advice}>
            {hasEdits && <button onClick={downloadUnsaved}>Download a copy</button>}
        </Banner>
    );
}

/** The whole lines in which `text` differs from `other`. */
function differingLines(text: string, other: string): string {
    const { from, to } = difference(text, other);
    const end = text.indexOf("\n", to);
    return text.slice(text.slice(0, from).lastIndexOf("\n") + 1, end < 0 ? undefined : end);
}

function Conflict({ file }: { file: SourceFile }): ReactNode {
    const [comparing, setComparing] = useState(false);
    const [mine, theirs] = [textOf(file.name), plain(file.text)];
    return (
        <Banner
            text={`${shortName(file.name)} was changed on disk while you were editing it. Which version do you want?`}
        >
            <button onClick={() => setComparing(true)}>Compare</button>
            <button onClick={() => keepMine(file)}>Keep mine</button>
            <button onClick={() => takeTheirs(file)}>Use the one on disk</button>
            {comparing && (
                <Dialog title="Where they differ" onClose={() => setComparing(false)}>
                    <div className="app-comparison">
                        <h3 className="heading">Mine</h3>
                        <h3 className="heading">On disk</h3>
                        <pre className="mono">{differingLines(mine, theirs)}</pre>
                        <pre className="mono">{differingLines(theirs, mine)}</pre>
                    </div>
                </Dialog>
            )}
        </Banner>
    );
}

export function Banners(): ReactNode {
    const connection = useConnection();
    const { conflicts, importedFrom } = useDisk();
    const losses = useLive((live) => live.losses);
    const convert = (): Promise<void> => convertXml().then(() => applyToWorld(), report);
    return (
        <>
            {connection !== "open" && <LostServer />}
            {Object.values(conflicts).map((file) => (
                <Conflict key={file.name} file={file} />
            ))}
            {losses && (
                <Banner text={`This edit would drop stored values for good: ${losses}.`}>
                    <button onClick={undo}>Undo the edit</button>
                    <button onClick={() => applyToWorld(true)}>Apply it anyway</button>
                </Banner>
            )}
            {importedFrom && (
                <Banner
                    calm
                    text={`${shortName(importedFrom)} is XML. You can run and debug it as it is; to edit it, convert it to a new file.`}
                >
                    <button onClick={convert}>Convert to Etho</button>
                </Banner>
            )}
        </>
    );
}

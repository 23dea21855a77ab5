import { Blocks, CircleHelp, Code, Lock, Moon, Redo2, Rows2, Sun, Undo2 } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { isLibrary, shortName, useDisk, useUnsavedFiles } from "../files/disk";
import { save } from "../files/project";
import { redo, undo, useDocuments } from "../state/documents";
import { showView, useLayout, useTheme } from "../state/layout";
import { report } from "../state/notices";
import { IconButton } from "../widgets/IconButton";
import { showHelp } from "./Help";
import icon from "./icon.svg";
import { ProgramStatus } from "./ProgramStatus";

const VIEWS = [
    { view: "blocks", label: "Blocks", Icon: Blocks },
    { view: "both", label: "Both", Icon: Rows2 },
    { view: "text", label: "Text", Icon: Code },
] as const;

/** A standard library has a tab only while it is being looked at. */
function Files({ unsaved }: { unsaved: string[] }): ReactNode {
    const { files, active } = useDocuments();
    const own = useDisk(({ used }) => used).filter((name) => !isLibrary(name));
    const names = Object.keys(files).filter((name) => [active, ...own, ...unsaved].includes(name));
    return (
        <nav className="row app-files" aria-label="Files">
            {names.map((name) => (
                <button
                    key={name}
                    className="quiet"
                    title={name}
                    aria-pressed={name === active}
                    onClick={() => useDocuments.setState({ active: name })}
                >
                    {shortName(name)}
                    {files[name].readOnly && <Lock role="img" aria-label="read-only" />}
                    {unsaved.includes(name) && <span className="app-dot" role="img" aria-label="unsaved" />}
                </button>
            ))}
        </nav>
    );
}

function Views(): ReactNode {
    const shown = useLayout(({ view, largeWorld }) => (largeWorld ? null : view));
    return (
        <div className="row app-views" role="group" aria-label="View">
            {VIEWS.map(({ view, label, Icon }) => (
                <button key={view} className="quiet" aria-pressed={view === shown} onClick={() => showView(view)}>
                    <Icon />
                    {label}
                </button>
            ))}
        </div>
    );
}

export function Toolbar(): ReactNode {
    const { main, past, future } = useDocuments();
    const unsaved = useUnsavedFiles();
    const isSaved = unsaved.length === 0;
    const otherTheme = useTheme() === "dark" ? "light" : "dark";
    useEffect(() => {
        if (main) document.title = `${isSaved ? "" : "• "}${shortName(main)} – Etho Studio`;
    }, [main, isSaved]);
    return (
        <header className="row app-toolbar">
            <link rel="icon" href={icon} />
            <img src={icon} alt="" width={22} height={22} />
            <h1>Etho</h1>
            <Files unsaved={unsaved} />
            <button
                className={isSaved ? "app-save" : "app-save primary"}
                disabled={isSaved}
                onClick={() => save().catch(report)}
            >
                {isSaved ? "Saved" : "Save"}
            </button>
            <IconButton icon={Undo2} label="Undo" keys="Mod+Z" disabled={!past.length} onClick={undo} />
            <IconButton icon={Redo2} label="Redo" keys="Mod+Shift+Z" disabled={!future.length} onClick={redo} />
            <Views />
            <ProgramStatus />
            <IconButton
                icon={otherTheme === "dark" ? Moon : Sun}
                label={`Use the ${otherTheme} theme`}
                onClick={() => useLayout.setState({ theme: otherTheme })}
            />
            <IconButton icon={CircleHelp} label="Help" keys="F1" onClick={showHelp} />
        </header>
    );
}

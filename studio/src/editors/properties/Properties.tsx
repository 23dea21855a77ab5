/** The panel for whatever is selected. */
import { Copy, CopyPlus, LogIn, Trash2, X } from "lucide-react";
import { useCallback, type ReactNode } from "react";
import { useAnswer } from "../../api/useAnswer";
import { useReadOnly } from "../../state/documents";
import { report } from "../../state/notices";
import { useProgram } from "../../state/program";
import { IconButton } from "../../widgets/IconButton";
import { Prose } from "../../widgets/Prose";
import { usePanelSide } from "../canvas/Camera";
import { focusPicture } from "../canvas/keys";
import { blockTitle } from "../circuit/names";
import { copy, duplicate, remove } from "../commands";
import { innermost, offsetOf, partOf } from "../engine/parts";
import { askAbout } from "../engine/structure";
import type { Choice, Item, Offer, Structure } from "../engine/types";
import { canEnter, enter, select } from "../focus";
import { BlockFields } from "./BlockFields";
import { PartFields } from "./PartFields";

function headingOf(item: Item): string {
    if (item.is === "part") return item.kind === "call" ? (item.name ?? "") : item.kind;
    return item.is === "block" ? blockTitle(item) : item.is === "port" ? "wire" : item.name;
}

function descriptionOf(item: Item, offers: Offer[]): string | undefined {
    if (item.is === "port")
        return item.source
            ? `A ${item.type ?? "value"} from ${blockTitle(item.source)} to ${blockTitle(item.block)}.`
            : "";
    if (item.is === "slot" && item.name === "parameters")
        return "The values that a caller gives. Select the tree to add one.";
    if (item.is === "slot") return "What you pick from the palette goes in here.";
    const offered = offers.find(({ name }) => name === headingOf(item))?.description;
    return (item.is === "part" && item.comment) || offered;
}

function ProblemsAt({ structure, item }: { structure: Structure; item: Item }): ReactNode {
    const diagnostics = useProgram((program) => program.diagnostics);
    const rivals: Item[] = item.is === "block" ? item.owner.blocks : structure.parts;
    const own = diagnostics.filter(
        (each) => each.file === structure.file && innermost(rivals, offsetOf(structure, each)) === item,
    );
    return own.map(({ message }) => (
        <p key={message} role="alert">
            {message}
        </p>
    ));
}

function Actions({ item, isReadOnly }: { item: Item; isReadOnly: boolean }): ReactNode {
    const run = (command: (item: Item) => Promise<void>) => (): void => {
        focusPicture();
        command(item).catch(report);
    };
    const canCopy = item.is === "part" || item.is === "block";
    return (
        <div className="row editors-actions">
            {canEnter(item) && (
                <button type="button" title="Open (E)" onClick={run(enter)}>
                    <LogIn /> Open
                </button>
            )}
            <span className="grow" />
            {canCopy && <IconButton icon={Copy} label="Copy" keys="Mod+C" onClick={run(copy)} />}
            {canCopy && (
                <IconButton
                    icon={CopyPlus}
                    label="Duplicate"
                    keys="Mod+D"
                    disabled={isReadOnly}
                    onClick={run(duplicate)}
                />
            )}
            <IconButton icon={Trash2} label="Delete" keys="Delete" disabled={isReadOnly} onClick={run(remove)} />
        </div>
    );
}

export function Properties({
    structure,
    item,
    offers,
}: {
    structure: Structure;
    item: Item;
    offers: Offer[];
}): ReactNode {
    const part = partOf(item).id;
    const isReadOnly = useReadOnly(structure.file);
    const choices =
        useAnswer(useCallback(() => askAbout<{ choices: Choice[] }>(structure, "choices", { part }), [structure, part]))
            ?.choices ?? [];
    return (
        <aside
            className="editors-properties"
            aria-label="Properties"
            data-side={usePanelSide()}
            onKeyDown={({ key }) => key === "Escape" && focusPicture()}
        >
            <div className="row">
                <h3 className="grow clipped" aria-live="polite">
                    {headingOf(item)}
                </h3>
                <IconButton icon={X} label="Close the properties" keys="Escape" onClick={() => select(undefined)} />
            </div>
            <fieldset key={item.key} className="editors-fields" disabled={isReadOnly}>
                <ProblemsAt structure={structure} item={item} />
                <p className="muted">
                    <Prose text={descriptionOf(item, offers) ?? ""} />
                </p>
                {item.is === "part" && <PartFields part={item} choices={choices} offers={offers} />}
                {item.is === "block" && <BlockFields block={item} choices={choices} />}
            </fieldset>
            <Actions item={item} isReadOnly={isReadOnly} />
        </aside>
    );
}

/** The bar over the picture: where it is in the file, and the way to every other picture. */
import { ArrowLeft, ChevronRight, WandSparkles } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { report } from "../state/notices";
import { IconButton } from "../widgets/IconButton";
import { tidy } from "./canvas/placement";
import { addMember } from "./commands";
import { lineage, slotOf } from "./engine/parts";
import type { Offer, Part } from "./engine/types";
import { leave, open, useFocus } from "./focus";
import { Menu } from "./properties/Field";
import { opens, titleOf } from "./views";

function jumpTo(part: Part): void {
    useFocus.setState({ trail: [] });
    open(part);
}

const picturesIn = (part: Part): Part[] => part.slots.flatMap(({ parts }) => parts.filter(opens));

function numbered(part: Part, siblings: Part[]): string {
    const alike = siblings.filter(({ label }) => label === part.label);
    return alike.length > 1 ? `${part.label} ${alike.indexOf(part) + 1}` : part.label;
}

/** Lists the pictures of the file by their owners. One that is nested deeper shows as the member that holds it. */
function Chooser({ file, chosen }: { file: Part; chosen: Part }): ReactNode {
    const owners = picturesIn(file).map((part) => ({ part, members: slotOf(part, "members") ? picturesIn(part) : [] }));
    const all = [file, ...owners.flatMap(({ part, members }) => [part, ...members])];
    return (
        <select
            aria-label="Picture to edit"
            value={chosen.key}
            onChange={({ target }) => jumpTo(all.find(({ key }) => key === target.value) ?? file)}
        >
            <option value={file.key}>The whole file</option>
            {owners.map(({ part, members }) => (
                <optgroup key={part.key} label={part.name ?? part.label}>
                    <option value={part.key}>{part.label}</option>
                    {members.map((member) => (
                        <option key={member.key} value={member.key}>
                            {part.name ?? part.label}: {numbered(member, members)}
                        </option>
                    ))}
                </optgroup>
            ))}
        </select>
    );
}

export function Navigator({ root, offers }: { root: Part; offers: Offer[] }): ReactNode {
    const hasTrail = useFocus(({ trail }) => trail.length > 0);
    const path = lineage(root).filter(opens).reverse();
    const owner = path.find((part) => slotOf(part, "members"));
    const depth = Math.min(owner ? 2 : 1, path.length - 1);
    const additions = offers.flatMap((offer) => {
        const into = offer.slot === "members" ? owner : offer.slot === "declarations" && path[0];
        return into
            ? { label: offer.name, group: `In ${into.name ?? titleOf(into)}`, pick: () => addMember(offer, into) }
            : [];
    });
    return (
        <nav className="editors-navigator row" aria-label="Pictures">
            <IconButton
                icon={ArrowLeft}
                label="Back up"
                keys="U"
                disabled={path.length === 1 && !hasTrail}
                onClick={() => void leave().catch(report)}
            />
            <Chooser file={path[0]} chosen={path[depth]} />
            {path.slice(depth + 1).map((part) => (
                <Fragment key={part.key}>
                    <ChevronRight />
                    <button type="button" className="quiet" onClick={() => jumpTo(part)}>
                        <span className="clipped">{titleOf(part)}</span>
                    </button>
                </Fragment>
            ))}
            <span className="grow" />
            <Menu label="New tree, circuit, variable" options={additions} />
            <button
                type="button"
                title="Lay the picture out afresh, and bring it into view"
                onClick={() => tidy(root.key)}
            >
                <WandSparkles /> Arrange
            </button>
        </nav>
    );
}

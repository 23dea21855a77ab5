/** What can be added to the open picture, to search, click or drag. */
import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { Prose } from "../../widgets/Prose";
import { focusPicture } from "../canvas/keys";
import { noteDrop } from "../canvas/placement";
import { add, addMember, contentsFor } from "../commands";
import { gesture } from "../engine/gestures";
import type { Offer, Part } from "../engine/types";
import { useDraggedOffer } from "./dragging";
import { search } from "./search";

interface EntryProps {
    id: string;
    offer: Offer;
    isMarked: boolean;
    onMark: () => void;
    onChoose: () => void;
}

function Entry({ id, offer, isMarked, onMark, onChoose }: EntryProps): ReactNode {
    return (
        <div
            id={id}
            role="option"
            aria-selected={isMarked}
            className="editors-offer clipped"
            title={offer.description}
            draggable
            onMouseMove={onMark}
            onClick={onChoose}
            onDragStart={({ dataTransfer }) => {
                dataTransfer.setData("text/plain", offer.text);
                useDraggedOffer.setState({ offer });
            }}
            onDragEnd={() => useDraggedOffer.setState({ offer: null })}
        >
            {offer.name}
        </div>
    );
}

export function Palette({ root, offers }: { root: Part; offers: Offer[] }): ReactNode {
    const id = useId();
    const [typed, setTyped] = useState("");
    const [marked, setMarked] = useState(-1);
    const fitting = contentsFor(root).flatMap((contents) => offers.filter(({ slot }) => slot === contents));
    const groups = search(fitting, typed);
    const listed = [...groups.values()].flat();

    function clearSearch(): void {
        setTyped("");
        setMarked(-1);
    }
    function choose(offer: Offer): void {
        void gesture(() => {
            noteDrop(undefined);
            return offer.slot === "members" || offer.slot === "declarations" ? addMember(offer, root) : add(offer);
        });
        clearSearch();
        focusPicture();
    }
    function takeKey(event: KeyboardEvent): void {
        const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (step) {
            const next = Math.min(Math.max(marked + step, 0), listed.length - 1);
            setMarked(next);
            document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
            event.preventDefault();
        }
        if (event.key === "Enter" && listed[marked]) choose(listed[marked]);
        if (event.key === "Escape") focusPicture();
    }

    return (
        <aside
            className="editors-palette"
            aria-label="Palette"
            onDragEnd={clearSearch}
            onMouseLeave={() => typed || setMarked(-1)}
        >
            <input
                type="search"
                placeholder="Search blocks   /"
                aria-label="Search blocks"
                aria-controls={id}
                aria-activedescendant={listed[marked] && `${id}-${marked}`}
                value={typed}
                onChange={({ target }) => {
                    setTyped(target.value);
                    setMarked(0);
                }}
                onKeyDown={takeKey}
            />
            <div id={id} role="listbox" aria-label="Blocks to add" tabIndex={-1}>
                {Array.from(groups, ([category, members]) => (
                    <div key={category} role="group" aria-label={category}>
                        <h3 className="heading">{category}</h3>
                        {members.map((offer) => {
                            const at = listed.indexOf(offer);
                            return (
                                <Entry
                                    key={at}
                                    id={`${id}-${at}`}
                                    offer={offer}
                                    isMarked={at === marked}
                                    onMark={() => setMarked(at)}
                                    onChoose={() => choose(offer)}
                                />
                            );
                        })}
                    </div>
                ))}
                {typed && listed.length === 0 && <p className="empty">Nothing has that name.</p>}
            </div>
            <p className="editors-tip muted">
                <Prose text={listed[marked]?.description || "Drag a block into the picture, or click it."} />
            </p>
        </aside>
    );
}

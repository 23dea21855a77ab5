/** Lays a tree out as it reads: children to the right of their parent, in order from the top. An edit so moves only
 * what is below it. */
import { boxOf, widthFor, type Box } from "../canvas/geometry";
import type { Part, Slot } from "../engine/types";
import { opens, titleOf } from "../views";

export const HEIGHT = 28;
export const ROW = 42;
export const INDENT = 30;

interface Row {
    /** Neither is set for the root. A row with no item is the empty end of `slot`. */
    parent?: TreeBox;
    slot?: Slot;
    item?: Part | Slot;
    isRoot?: boolean;
}

export type TreeBox = Box<Row>;

/** These get a node of their own, between their owner and their parts. */
const isNamed = ({ name }: Slot): boolean => ["else", "finally", "parameters"].includes(name);

function isShown(slot: Slot): boolean {
    return slot.name === "parameters" ? slot.parts.length > 0 : slot.isWritten && slot.name !== "transitions";
}

function widthOf({ item }: Row): number {
    if (!item) return HEIGHT;
    return item.is === "slot"
        ? widthFor(item.name.length, 22, 0, 200)
        : widthFor(titleOf(item).length, opens(item) ? 46 : 26, 48, 340);
}

export function layOutTree(root: Part, isReadOnly: boolean): TreeBox[] {
    const boxes: TreeBox[] = [];
    let y = 0;
    function add(id: string, row: Row): TreeBox {
        const x = row.parent ? row.parent.position.x + row.parent.width + INDENT : 0;
        const box = boxOf(row.item ? "row" : "gap", id, { x, y, width: widthOf(row), height: HEIGHT }, row);
        boxes.push({ ...box, handles: [], draggable: row.item?.is === "part" && !row.isRoot && !isReadOnly });
        return boxes[boxes.length - 1];
    }
    function addSlot(slot: Slot, owner: TreeBox): void {
        const parent = isNamed(slot) ? add(slot.key, { parent: owner, item: slot }) : owner;
        for (const part of slot.parts) addPart({ parent, slot, item: part });
        if (slot.parts.length > 0 && !parent.data.isRoot) return;
        if (!isReadOnly) add(`${slot.key}/end`, { parent, slot });
        y += ROW;
    }
    function addPart(row: Row & { item: Part }): void {
        const box = add(row.item.key, row);
        const slots = row.isRoot || !opens(row.item) ? row.item.slots.filter(isShown) : [];
        for (const slot of slots) addSlot(slot, box);
        if (slots.length === 0) y += ROW;
    }
    addPart({ item: root, isRoot: true });
    return boxes;
}

/** The line from its parent to each of the boxes, as one SVG path. Siblings share their trunk. */
export function branchesTo(boxes: TreeBox[]): string {
    const reached = new Map<TreeBox, number>();
    const branches = boxes.map(({ position: { x, y }, data: { parent } }) => {
        if (!parent) return "";
        const [top, middle] = [reached.get(parent), y + HEIGHT / 2];
        reached.set(parent, middle);
        const start =
            top === undefined
                ? `M${x - INDENT} ${parent.position.y + HEIGHT / 2}h${INDENT / 2}`
                : `M${x - INDENT / 2} ${top}`;
        return `${start}V${middle}H${x}`;
    });
    return branches.join("");
}

/** Where something that is carried over a tree would land. */
import type { XYPosition } from "@xyflow/react";
import type { Carried } from "../canvas/Canvas";
import { endOf, gapBefore, type Gap } from "../commands";
import { contentsOf, lineage, partOf, slotOf } from "../engine/parts";
import { HEIGHT, INDENT, type TreeBox } from "./rows";

export interface Landing {
    box: TreeBox;
    how: "before" | "after" | "inside" | "around";
    /** Unless it goes around. */
    gap?: Gap;
}

/** In the nearest row, the last box that starts to the left of the point. */
function boxNear(boxes: TreeBox[], { x, y }: XYPosition): TreeBox | undefined {
    const distance = ({ position }: TreeBox): number => Math.abs(position.y + HEIGHT / 2 - y);
    const least = boxes.reduce((low, box) => Math.min(low, distance(box)), Infinity);
    const row = boxes.filter((box) => distance(box) === least);
    return row.findLast(({ position }) => position.x - INDENT / 2 <= x) ?? row[0];
}

export function landingFor(boxes: TreeBox[], { offer, box: moved }: Carried, point: XYPosition): Landing | undefined {
    const movedPart = moved?.data.item && partOf(moved.data.item);
    const contents = offer?.slot ?? (movedPart?.slot && contentsOf(movedPart.slot));
    const box = boxNear(boxes, point);
    if (!box || !contents) return;
    const { item, slot, isRoot } = box.data;
    if (movedPart && lineage(item ? partOf(item) : slot?.owner).includes(movedPart)) return;
    if (item?.is !== "part") return { box, how: "inside", gap: endOf(item ?? slot) };

    const height = (point.y - box.position.y) / HEIGHT;
    const isOnIt = height > 0.25 && height < 0.75 && point.x >= box.position.x && point.x <= box.position.x + box.width;
    const fitsBeside = !isRoot && slot && contentsOf(slot) === contents;
    const inner = slotOf(item, contents);
    if (inner && (isOnIt || !fitsBeside)) return { box, how: "inside", gap: endOf(inner) };
    if (isOnIt && offer?.wraps && fitsBeside) return { box, how: "around" };
    return height < 0.5 ? { box, how: "before", gap: gapBefore(item) } : { box, how: "after", gap: gapBefore(item, 1) };
}

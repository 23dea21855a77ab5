/** The engine's points, put back into the trees that they form. */
import { isLibrary } from "../files/disk";
import { pageColumn } from "../state/columns";
import { useProgram } from "../state/program";
import { withRoundNumbers } from "../widgets/words";
import type { Point } from "./requests";

export interface Step extends Point {
    /** The nodes inside it, and the values that it computed itself. */
    steps: Step[];
    values: Step[];
}

/** Short enough for a label. */
export function shownValue({ value }: Point): string | undefined {
    return value?.form === "real" ? withRoundNumbers(value.text) : value?.text;
}

/** From a standard library, and not the user's own. */
export function isBuiltIn({ file }: Point): boolean {
    return isLibrary(file);
}

export function inSourceOrder(one: Point, other: Point): number {
    return one.line - other.line || one.column - other.column;
}

function withPageColumns(points: Point[]): Point[] {
    const texts = Object.entries(useProgram.getState().running).filter(([, text]) =>
        /[\u{10000}-\u{10ffff}]/u.test(text),
    );
    const lines = new Map(texts.map(([file, text]) => [file, text.split("\n")]));
    return points.map((point) => {
        const ofFile = lines.get(point.file);
        if (!ofFile) return point;
        const units = (line: number, column: number): number => pageColumn(ofFile[line - 1] ?? "", column);
        return { ...point, column: units(point.line, point.column), endColumn: units(point.endLine, point.endColumn) };
    });
}

/** In the order given, which has each before those inside it. */
export function linkSteps(points: Point[]): Step[] {
    const byIndex = new Map<number, Step>();
    for (const point of withPageColumns(points)) {
        const step: Step = { ...point, steps: [], values: [] };
        byIndex.set(step.index, step);
        const parent = byIndex.get(step.parent);
        if (step.sort !== "value") parent?.steps.push(step);
        // The values right under a circuit are the inputs of the circuits that it calls, and say nothing of it.
        else if (parent?.form !== "circuit") parent?.values.push(step);
    }
    return [...byIndex.values()];
}

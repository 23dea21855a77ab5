/** The engine's points, put back into the trees that they form. */
import { useProgram } from "../state/program";
import type { Point } from "./requests";

export interface Step extends Point {
    /** The nodes inside it, and the values that it computed itself. */
    steps: Step[];
    values: Step[];
}

const SHOWN_DIGITS = 4;

/** Short enough for a label: 0.30000001 is shown as 0.3. */
export function shownValue({ value }: Point): string | undefined {
    if (value?.form !== "real") return value?.text;
    return value.text.replace(/\d+\.\d+/g, (digits) => {
        const number = Number(digits);
        return String(number < 1000 ? Number(number.toPrecision(SHOWN_DIGITS)) : Math.round(number));
    });
}

/** From a standard library, and not the user's own. */
export function isBuiltIn({ file }: Point): boolean {
    return file.startsWith("<");
}

export function inSourceOrder(one: Point, other: Point): number {
    return one.line - other.line || one.column - other.column;
}

/** The page counts columns in UTF-16 units. */
function withPageColumns(points: Point[]): Point[] {
    const texts = Object.entries(useProgram.getState().running).filter(([, text]) =>
        /[\u{10000}-\u{10ffff}]/u.test(text),
    );
    const lines = new Map(texts.map(([file, text]) => [file, text.split("\n")]));
    return points.map((point) => {
        const ofFile = lines.get(point.file);
        if (!ofFile) return point;
        const units = (line: number, column: number): number =>
            [...(ofFile[line - 1] ?? "")].slice(0, column - 1).join("").length + 1;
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
        else if (parent?.sort === "value" || parent?.text !== "circuit") parent?.values.push(step);
    }
    return [...byIndex.values()];
}

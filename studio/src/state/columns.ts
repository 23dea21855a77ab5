/** The engine counts columns in characters, and the page in UTF-16 units. */
import { textOf } from "./documents";
import type { Place } from "./selection";

export function lineOf({ file, line }: Place): string {
    return textOf(file).split("\n", line)[line - 1] ?? "";
}

export function pageColumn(line: string, column: number): number {
    return column + [...line].slice(0, column - 1).filter((character) => character.length > 1).length;
}

export function engineColumn(line: string, column: number): number {
    return [...line.slice(0, column - 1)].length + 1;
}

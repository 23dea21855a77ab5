import type { Agent, Variable } from "../../api/world";

export type Reading = Agent["variables"][number];

const SHOWN_DIGITS = 4;

export function roundly(number: number): string {
    return String(
        Math.abs(number) >= 10 ** SHOWN_DIGITS ? Math.round(number) : Number(number.toPrecision(SHOWN_DIGITS)),
    );
}

/** The value with its long fractions rounded, so that it can be read as it changes. */
export function briefly({ sort, value }: Reading): string {
    return sort === "text" ? value : value.replace(/\d+\.\d{4,}(e[-+]?\d+)?/g, (number) => roundly(Number(number)));
}

export function canPlot({ sort, isList }: Variable): boolean {
    return !isList && ["bool", "int", "float", "double", "vec2", "vec3"].includes(sort);
}

import type { Agent, Variable } from "../../api/world";
import { withRoundNumbers } from "../../widgets/words";

export type Reading = Agent["variables"][number];

/** The value with its long fractions rounded, so that it can be read as it changes. */
export function briefly({ sort, value }: Reading): string {
    return sort === "text" ? value : withRoundNumbers(value);
}

export function canPlot({ sort, isList }: Variable): boolean {
    return !isList && ["bool", "int", "float", "double", "vec2", "vec3"].includes(sort);
}

/** The inputs of a form for an event's fields or an agent's starting values. */
import type { ReactNode } from "react";
import type { Variable } from "../../api/world";

const HINTS: Record<string, string> = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    double: "a number",
    vec2: "vec2(x, y)",
    vec3: "vec3(x, y, z)",
    enum: "a choice, by name",
};

export function Fields({ variables }: { variables: Variable[] }): ReactNode {
    return variables.map(({ name, sort, isList }) => (
        <label key={name}>
            <span className="clipped">{name}</span>
            <input name={name} autoComplete="off" placeholder={isList ? "[a, list]" : (HINTS[sort] ?? sort)} />
        </label>
    ));
}

/** Those that were filled in, as in `hp: 3, name: "Ann"`. */
export function argumentsOf(form: FormData, variables: Variable[]): string {
    return variables
        .flatMap(({ name, sort, isList }) => {
            const value = String(form.get(name));
            if (value === "") return [];
            return `${name}: ${sort === "text" && !isList ? `"${value.replace(/["\\{]/g, "\\$&")}"` : value}`;
        })
        .join(", ");
}

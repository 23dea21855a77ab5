import type { ReactNode } from "react";

/** A description, in which what stands between backticks is source. */
export function Prose({ text }: { text: string }): ReactNode {
    return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

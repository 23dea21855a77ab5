/** The browser keeps each program's breakpoints. */
import { useDisk } from "../files/disk";
import { lineOf } from "../state/columns";
import { textOf } from "../state/documents";
import { useBreakpoints, type Breakpoint } from "./breakpoints";

/** With the text of its line, by which it is found again if the file has changed meanwhile. */
type Kept = Breakpoint & { lineText: string };

function relocated({ lineText, ...breakpoint }: Kept): Breakpoint[] {
    const distance = (line: number): number => Math.abs(line - breakpoint.line);
    const [line] = textOf(breakpoint.file)
        .split("\n")
        .flatMap((text, index) => (text === lineText ? index + 1 : []))
        .sort((one, other) => distance(one) - distance(other));
    return line ? [{ ...breakpoint, line }] : [];
}

/** Call this once, when the files are open. */
export function rememberBreakpoints(): void {
    const key = (): string => `etho.breakpoints ${useDisk.getState().identity}`;
    const kept: Kept[] = JSON.parse(localStorage.getItem(key()) ?? "[]");
    useBreakpoints.setState({ breakpoints: kept.flatMap(relocated) });
    // Not at once, so that a full store cannot break off the edit that moved them.
    useBreakpoints.subscribe(({ breakpoints }) => {
        const json = JSON.stringify(breakpoints.map((each): Kept => ({ ...each, lineText: lineOf(each) })));
        queueMicrotask(() => localStorage.setItem(key(), json));
    });
}

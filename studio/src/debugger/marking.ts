/** Turns what the debugger has found into marks. */
import { shallow } from "zustand/shallow";
import { agentsAt, totalTime, type Load } from "./crowd";
import { placeKey, useMarks, type NodeMark, type Range, type ValueMark } from "./marks";
import { shownValue, type Step } from "./steps";

function rangeOf({ file, line, column, endLine, endColumn }: Range): Range {
    return { file, line, column, endLine, endColumn };
}

/** Of a node that computes one thing, unless its text already says what. */
function ownValue({ values }: Step): string | undefined {
    return values.length === 1 && values[0].name !== "literal" ? shownValue(values[0]) : undefined;
}

/** Where a tree is called in several places, the call that is running speaks for it. */
function nodeMarks(steps: Step[], loads: ReadonlyMap<string, Load>): Map<string, NodeMark> {
    const marks = new Map<string, NodeMark>();
    for (const step of steps.filter(({ sort }) => sort !== "value")) {
        const known: NodeMark = marks.get(placeKey(step)) ?? rangeOf(step);
        const speaks = !known.outcome || (step.outcome === "running" && known.outcome !== "running");
        const value = (speaks ? undefined : known.value) ?? ownValue(step);
        marks.set(placeKey(step), { ...known, outcome: speaks ? step.outcome : known.outcome, value });
    }
    const total = totalTime(loads) || 1;
    for (const [key, load] of loads) {
        const cost = Math.round((load.nanoseconds / total) * 100) / 100;
        marks.set(key, { ...rangeOf(load.step), ...marks.get(key), agents: agentsAt(load), cost });
    }
    return marks;
}

function valueMarks(steps: Step[]): Map<string, ValueMark[]> {
    const marks = new Map<string, ValueMark[]>();
    for (const step of steps) {
        const value = shownValue(step);
        if (value !== undefined)
            marks.set(placeKey(step), [...(marks.get(placeKey(step)) ?? []), { ...rangeOf(step), value }]);
    }
    marks.forEach((all) => all.sort((one, other) => other.endLine - one.endLine || other.endColumn - one.endColumn));
    return marks;
}

export function showMarks(steps: Step[], loads: ReadonlyMap<string, Load>): void {
    const before = useMarks.getState();
    if (!steps.length && !before.nodes.size && !before.values.size) return;
    const nodes = nodeMarks(steps, loads);
    for (const [key, mark] of nodes) {
        const old = before.nodes.get(key);
        if (old && shallow(old, mark)) nodes.set(key, old);
    }
    useMarks.setState({ nodes: shallow(nodes, before.nodes) ? before.nodes : nodes, values: valueMarks(steps) });
}

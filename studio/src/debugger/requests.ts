/** The debugger's request. Here columns count characters, as the engine's do. */
import { call } from "../api/call";
import type { AgentId } from "../api/world";
import type { Outcome, Range } from "./marks";

/** A node or an expression that the selected agent or the crowd has reached. */
export interface Point extends Range {
    index: number;
    /** The `index` of the point around it, or -1. A branch is the parent of its test. */
    parent: number;
    sort: "member" | "statement" | "assignment" | "branch" | "state" | "transition" | "value";
    /** Which one of its sort it is, as in "wait until", "on tick", "+=" or "query". See etho/probe.h. */
    form: string;
    /** The kind or behaviour whose code it is, or "world". */
    owner: string;
    /** Its source, up to its block. */
    text: string;
    /** What an assignment sets; a rule; a state, or the one that a transition leads to; an operator; "literal" or "else". */
    name: string;
    outcome?: Outcome;
    visits: number;
    value?: { text: string; form: "real" | "truth" | "other" };
    crowd?: { running: number; entries: number; failures: number; nanoseconds: number };
}

export interface SentBreakpoint {
    id: number;
    file: string;
    line: number;
    column: number;
    /** It is set only while the running program has this text on that line. */
    lineText: string;
    condition: string;
    selectedOnly: boolean;
}

export interface Look {
    agent: AgentId | null;
    profile: boolean;
    /** Whether the last tick may be gone through again, if it was not watched in this way. */
    mayReplay: boolean;
    breakpoints: SentBreakpoint[];
}

export interface Findings {
    tick: number;
    /** If not, only what is running is known. */
    knowsLastTick: boolean;
    points: Point[];
    /** For each breakpoint that was sent, why it cannot be hit. */
    problems: (string | null)[];
}

/** The `stop` of a world that a breakpoint has paused. */
export interface Hit {
    breakpoint: number;
    /** The lowest of the `count` that hit it. */
    agent: AgentId;
    count: number;
}

export function look(body: Look): Promise<Findings> {
    return call("debug/look", body);
}

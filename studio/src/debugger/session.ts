/** Asks the engine what it saw, whenever the world or the question changes, and reacts to a breakpoint's hit. */
import { useCallback, useEffect } from "react";
import { create } from "zustand";
import { useAnswer } from "../api/useAnswer";
import type { AgentId } from "../api/world";
import { useClock } from "../state/clock";
import { engineColumn, lineOf } from "../state/columns";
import { useLayout } from "../state/layout";
import { useProgram } from "../state/program";
import { reveal, selectAgent, useSelection } from "../state/selection";
import { useWorld } from "../world/store";
import { useBreakpoints, type Breakpoint } from "./breakpoints";
import { sumLoads, type Load } from "./crowd";
import { showMarks } from "./marking";
import { look, type Hit, type SentBreakpoint } from "./requests";
import { linkSteps, type Step } from "./steps";

export type Section = "why" | "crowd" | "breakpoints";

export const useSection = create<{ section: Section }>(() => ({ section: "why" }));

export interface Session {
    agent: AgentId | null;
    tick: number;
    knowsLastTick: boolean;
    steps: Step[];
    loads: ReadonlyMap<string, Load>;
    /** By a breakpoint's id. */
    problems: ReadonlyMap<number, string | null>;
}

function toSend(breakpoint: Breakpoint): SentBreakpoint {
    const { id, file, line, column, condition, selectedOnly } = breakpoint;
    const lineText = lineOf(breakpoint);
    return { id, file, line, column: engineColumn(lineText, column), lineText, condition, selectedOnly };
}

let lastLoads: Session["loads"] = new Map();

async function findOut(agent: AgentId | null, profile: boolean, breakpoints: Breakpoint[]): Promise<Session> {
    const { playing } = useClock.getState();
    const sent = breakpoints.filter(({ enabled }) => enabled).map(toSend);
    const { points, problems, ...rest } = await look({ agent, profile, mayReplay: !playing, breakpoints: sent });
    const steps = linkSteps(points);
    lastLoads = sumLoads(steps, playing ? lastLoads : undefined);
    return { ...rest, agent, steps, loads: lastLoads, problems: new Map(sent.map(({ id }, i) => [id, problems[i]])) };
}

/** Keeps the marks up to date too, so one component that is always mounted must use it. */
export function useSession(): Session | null {
    const agent = useSelection((selection) => selection.agent);
    const isShown = useLayout(({ tab }) => tab === "debugger");
    const profile = useSection(({ section }) => section === "crowd") && isShown;
    const breakpoints = useBreakpoints((all) => all.breakpoints);
    const hasWorld = useWorld((world) => world.hasWorld);
    const beat = useClock((clock) => clock.beat);
    const running = useProgram((program) => program.running);
    const ask = useCallback(
        () => (hasWorld && running ? findOut(agent, profile, breakpoints) : Promise.resolve(null)),
        [hasWorld, running, agent, profile, breakpoints],
    );
    const isIdle = agent === null && !profile && !breakpoints.length;
    const session = useAnswer(ask, isIdle || beat);
    useEffect(() => showMarks(session?.steps ?? [], session?.loads ?? new Map()), [session]);
    return session;
}

function hitOf({ stop }: { stop: object | null }): Hit | null {
    return stop && "breakpoint" in stop ? (stop as Hit) : null;
}

export function useHit(): Hit | null {
    return useWorld(hitOf);
}

useWorld.subscribe((world, before) => {
    const hit = hitOf(world);
    if (!hit || (hitOf(before) && world.tick === before.tick)) return;
    const breakpoint = useBreakpoints.getState().breakpoints.find(({ id }) => id === hit.breakpoint);
    selectAgent(hit.agent);
    if (breakpoint) reveal(breakpoint);
    useLayout.setState({ tab: "debugger" });
    useSection.setState({ section: "why" });
});

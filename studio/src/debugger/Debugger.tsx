import { OctagonPause } from "lucide-react";
import type { ReactNode } from "react";
import { useSelection } from "../state/selection";
import { addShortcuts } from "../state/shortcuts";
import { counted } from "../widgets/words";
import { BreakpointList } from "./BreakpointList";
import { toggleBreakpoint, useBreakpoints } from "./breakpoints";
import { Crowd } from "./Crowd";
import "./debugger.css";
import { useHit, useSection, useSession } from "./session";
import { Why } from "./Why";

const SECTIONS = [
    { section: "why", label: "Why did it do that?", View: Why },
    { section: "crowd", label: "Crowd", View: Crowd },
    { section: "breakpoints", label: "Breakpoints", View: BreakpointList },
] as const;

function toggleAtSelection(): void {
    const { place } = useSelection.getState();
    if (place) toggleBreakpoint(place);
}

addShortcuts("Debugger", [
    { keys: "F9", does: "Set or clear a breakpoint on the selected block", run: toggleAtSelection },
]);

function HitBanner(): ReactNode {
    const hit = useHit();
    const breakpoint = useBreakpoints(({ breakpoints }) => breakpoints.find(({ id }) => id === hit?.breakpoint));
    if (!hit || !breakpoint) return null;
    const who = hit.agent < 0 ? "The world" : `Agent #${hit.agent}`;
    return (
        <p className="debug-hit row" role="status" aria-label="Breakpoint">
            <OctagonPause />
            {who} hit the breakpoint on line {breakpoint.line}
            {hit.count > 1 && `, with ${counted(hit.count - 1, "more hit")} in this tick`}.
        </p>
    );
}

export function Debugger(): ReactNode {
    const session = useSession();
    const open = useSection(({ section }) => section);
    const count = useBreakpoints(({ breakpoints }) => breakpoints.length);
    return (
        <div className="debug">
            <div className="debug-sections row">
                {SECTIONS.map(({ section, label }) => (
                    <button
                        key={section}
                        className="quiet"
                        aria-pressed={section === open}
                        onClick={() => useSection.setState({ section })}
                    >
                        {label}
                        {section === "breakpoints" && count > 0 && ` (${count})`}
                    </button>
                ))}
            </div>
            <HitBanner />
            {SECTIONS.map(({ section, View }) => section === open && <View key={section} session={session} />)}
        </div>
    );
}

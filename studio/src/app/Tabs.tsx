import type { KeyboardEvent, ReactNode } from "react";
import { Debugger } from "../debugger/Debugger";
import { useLayout } from "../state/layout";
import { Guarded } from "../widgets/Guarded";
import { AgentTab } from "../world/details/AgentTab";
import { LogTab } from "../world/details/LogTab";
import { PlotsTab } from "../world/details/PlotsTab";
import { ProblemsTab, useProblemCount } from "../world/details/ProblemsTab";

const TABS = [
    { tab: "agent", label: "Agent", content: <AgentTab /> },
    { tab: "debugger", label: "Debugger", content: <Debugger /> },
    { tab: "plots", label: "Plots", content: <PlotsTab /> },
    { tab: "log", label: "Log", content: <LogTab /> },
    { tab: "problems", label: "Problems", content: <ProblemsTab /> },
] as const;

export function Tabs(): ReactNode {
    const open = useLayout(({ tab }) => tab);
    const problems = useProblemCount();
    function moveByArrow({ key, currentTarget }: KeyboardEvent): void {
        const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[key];
        if (!step) return;
        const index = (TABS.findIndex(({ tab }) => tab === open) + step) % TABS.length;
        useLayout.setState({ tab: TABS[index].tab });
        (currentTarget.children[index] as HTMLElement).focus();
    }
    return (
        <>
            <div className="app-tabs" role="tablist" aria-label="Details" onKeyDown={moveByArrow}>
                {TABS.map(({ tab, label }) => (
                    <button
                        key={tab}
                        role="tab"
                        aria-selected={tab === open}
                        tabIndex={tab === open ? 0 : -1}
                        onClick={() => useLayout.setState({ tab })}
                    >
                        {label}
                        {tab === "problems" && problems > 0 && <span className="app-count">{problems}</span>}
                    </button>
                ))}
            </div>
            {TABS.map(({ tab, label, content }) => (
                <div key={tab} className="app-tab" role="tabpanel" aria-label={label} hidden={tab !== open}>
                    <Guarded>{content}</Guarded>
                </div>
            ))}
        </>
    );
}

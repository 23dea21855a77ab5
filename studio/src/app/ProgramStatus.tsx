import type { ReactNode } from "react";
import { useConnection } from "../api/call";
import { applyToWorld, useLive } from "../files/live";
import { useDocuments } from "../state/documents";
import { useLayout } from "../state/layout";
import { useProgram } from "../state/program";
import { revealInText } from "../state/selection";
import { counted } from "../widgets/words";
import { useOpening } from "./start";

interface Summary {
    tone: "good" | "waiting" | "bad";
    text: string;
    action?: { label: string; run: () => void };
}

function useSummary(): Summary {
    const opened = useOpening((opening) => opening.opened);
    const connection = useConnection();
    const { phase } = useLive();
    const { diagnostics, running } = useProgram();
    const files = useDocuments((documents) => documents.files);
    const errors = diagnostics.filter(({ isError }) => isError);
    function showErrors(): void {
        useLayout.setState({ tab: "problems" });
        revealInText(errors[0]);
    }
    if (!opened) return { tone: "waiting", text: "Opening…" };
    if (connection !== "open") return { tone: "bad", text: "Not connected" };
    if (errors.length)
        return {
            tone: "bad",
            text: `${counted(errors.length, "error")}: ${errors[0].message}`,
            action: { label: "Show", run: showErrors },
        };
    if (phase !== "idle") return { tone: "waiting", text: "Applying…" };
    if (Object.entries(running).some(([name, text]) => name in files && files[name].text !== text))
        return {
            tone: "waiting",
            text: "The world runs another version",
            action: { label: "Apply this one", run: () => void applyToWorld() },
        };
    return { tone: "good", text: "Live" };
}

/** Whether the world runs what the editors show. */
export function ProgramStatus(): ReactNode {
    const { tone, text, action } = useSummary();
    return (
        <div
            className="row grow app-status"
            data-tone={tone}
            title="An edit reaches the world as soon as the program has no errors."
        >
            <span className="app-dot" />
            <span className="clipped" role="status" aria-label="Program">
                {text}
            </span>
            {action && (
                <button className="link" onClick={action.run}>
                    {action.label}
                </button>
            )}
        </div>
    );
}

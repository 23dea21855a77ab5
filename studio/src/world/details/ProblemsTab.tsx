import { CircleX, TriangleAlert, Zap, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Fault } from "../../api/world";
import { shortName, useDisk } from "../../files/disk";
import { useDocuments } from "../../state/documents";
import { useProgram, type Diagnostic } from "../../state/program";
import { revealInText, selectAgent, type Place } from "../../state/selection";
import { counted } from "../../widgets/words";
import { seek } from "../commands";
import { nameOf, useWorld } from "../store";

function useMessages(): Diagnostic[] {
    return [...useProgram(({ diagnostics }) => diagnostics), ...useDisk(({ importMessages }) => importMessages)];
}

export function useProblemCount(): number {
    return useMessages().length + useWorld(({ faults }) => faults.length);
}

interface Props {
    icon: LucideIcon;
    severity: "error" | "warning" | "fault";
    message: string;
    place: Place;
    children?: ReactNode;
}

function Problem({ icon: Icon, severity, message, place, children }: Props): ReactNode {
    const isOpen = useDocuments(({ files }) => place.file in files);
    const where = shortName(place.file) + (place.line ? `, line ${place.line}` : "");
    return (
        <li className="world-problem" data-severity={severity}>
            <Icon role="img" aria-label={severity} />
            <span>{message}</span>
            <span className="muted">
                {isOpen && place.line ? (
                    <button className="link" onClick={() => revealInText(place)}>
                        {where}
                    </button>
                ) : (
                    where
                )}
                {children}
            </span>
        </li>
    );
}

function FaultItem({ fault }: { fault: Fault }): ReactNode {
    const { agent, kind, tick, count, message } = fault;
    const canRewind = useWorld(({ history }) => history.first <= tick);
    const place = { ...fault, file: fault.file ?? "" };
    function goThere(): void {
        selectAgent(agent);
        revealInText(place);
        void seek(tick);
    }
    return (
        <Problem icon={Zap} severity="fault" message={message} place={place}>
            {` · ${counted(count, "time")}, first ${agent === null ? "" : `in ${nameOf(kind, agent)} `}at tick ${tick} `}
            {canRewind && (
                <button className="link" onClick={goThere}>
                    Rewind to it
                </button>
            )}
        </Problem>
    );
}

export function ProblemsTab(): ReactNode {
    const messages = useMessages();
    const faults = useWorld((world) => world.faults);
    if (messages.length + faults.length === 0) return <p className="empty">Nothing is wrong.</p>;
    return (
        <ul className="world-list">
            {messages.map((each, index) => (
                <Problem
                    key={index}
                    icon={each.isError ? CircleX : TriangleAlert}
                    severity={each.isError ? "error" : "warning"}
                    message={each.message}
                    place={each}
                />
            ))}
            {faults.map((fault, index) => (
                <FaultItem key={index} fault={fault} />
            ))}
        </ul>
    );
}

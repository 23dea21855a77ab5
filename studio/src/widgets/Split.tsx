import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { useLayout } from "../state/layout";
import "./widgets.css";

interface Props {
    /** Names the divider, for screen readers and for remembering where it was. */
    name: string;
    direction: "row" | "column";
    /** The share of the first child, until the divider is moved. */
    initial: number;
    /** The index of a child that has all the room. The other stays mounted. */
    only?: 0 | 1;
    children: [ReactNode, ReactNode];
}

const LEAST_SHARE = 0.15;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.02, ArrowUp: -0.02, ArrowRight: 0.02, ArrowDown: 0.02 };

export function Split({ name, direction, initial, only, children }: Props): ReactNode {
    const whole = useRef<HTMLDivElement>(null);
    const share = useLayout(({ shares }) => shares[name] ?? initial);

    function move(to: number): void {
        const held = Math.min(Math.max(to, LEAST_SHARE), 1 - LEAST_SHARE);
        useLayout.setState(({ shares }) => ({ shares: { ...shares, [name]: held } }));
    }
    function drag(event: PointerEvent): void {
        if (!whole.current || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
        const { left, top, width, height } = whole.current.getBoundingClientRect();
        move(direction === "row" ? (event.clientX - left) / width : (event.clientY - top) / height);
    }
    function nudge({ key }: KeyboardEvent): void {
        if (key in KEY_STEPS) move(share + KEY_STEPS[key]);
    }

    return (
        <div ref={whole} className={`split split-${direction}`}>
            <div className="split-side" style={{ flexGrow: 100 * share }} hidden={only === 1}>
                {children[0]}
            </div>
            <div
                className="split-divider"
                role="separator"
                tabIndex={0}
                hidden={only !== undefined}
                aria-label={name}
                aria-valuenow={Math.round(100 * share)}
                aria-orientation={direction === "row" ? "vertical" : "horizontal"}
                onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
                onPointerMove={drag}
                onKeyDown={nudge}
                onDoubleClick={() => move(initial)}
            />
            <div className="split-side" style={{ flexGrow: 100 * (1 - share) }} hidden={only === 0}>
                {children[1]}
            </div>
        </div>
    );
}

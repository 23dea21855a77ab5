import { Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../widgets/IconButton";
import { command, restart, seek, step, stepBack, togglePlaying } from "./commands";
import { useWorld } from "./store";

const SPEEDS = [0.05, 0.25, 0.5, 1, 2, 4, 16, 100];

function Scrubber(): ReactNode {
    const { tick, soughtTick, history } = useWorld();
    return (
        <input
            className="grow"
            type="range"
            aria-label="Rewind"
            title="Drag to go back in time"
            min={history.first}
            max={history.last}
            value={soughtTick ?? tick}
            onChange={(event) => seek(event.target.valueAsNumber)}
        />
    );
}

export function Transport(): ReactNode {
    const { hasWorld, isGame, playing, speed, tick, rate, history } = useWorld();
    const speeds = [...new Set([...SPEEDS.filter((each) => !isGame || each <= 1), speed])].sort((a, b) => a - b);
    return (
        <fieldset className="row world-bar world-transport" aria-label="Time" disabled={!hasWorld}>
            {!isGame && <IconButton icon={RotateCcw} label="Start again" onClick={restart} />}
            <IconButton
                icon={StepBack}
                label="Step back"
                keys=","
                disabled={tick <= history.first}
                onClick={stepBack}
            />
            <IconButton
                className="primary"
                icon={playing ? Pause : Play}
                label={playing ? "Pause" : "Play"}
                keys="Space"
                onClick={togglePlaying}
            />
            <IconButton icon={StepForward} label="Step" keys="." onClick={step} />
            <Scrubber />
            <span
                className="world-tick"
                role="timer"
                data-past={tick < history.last}
                title={`${(tick / rate).toFixed(2)} seconds from the start`}
            >
                tick {tick.toLocaleString("en")}
            </span>
            <select
                aria-label="Speed"
                title="Speed"
                value={speed}
                onChange={(event) => command("world/speed", { speed: Number(event.target.value) })}
            >
                {speeds.map((each) => (
                    <option key={each} value={each}>
                        {each}×
                    </option>
                ))}
            </select>
        </fieldset>
    );
}

/** What the page does to the world. */
import { ask, type Body, type RequestName } from "../api/ask";
import { worldChanged } from "../state/clock";
import { report } from "../state/notices";
import { selectAgent } from "../state/selection";
import { addShortcuts } from "../state/shortcuts";
import { clearLog, freshFrame } from "./frames";
import { useWorld } from "./store";

/** Returns whether it was done. If not, the user has been told why. */
export async function command<Name extends RequestName>(name: Name, body: Body<Name>): Promise<boolean> {
    try {
        await ask(name, body);
        worldChanged();
        return true;
    } catch (error) {
        report(error);
        return false;
    }
}

export async function spawn(body: Body<"world/spawn">): Promise<void> {
    selectAgent((await ask("world/spawn", body)).first);
    worldChanged();
}

export async function selectOneOf(kind: string, skip = 0): Promise<void> {
    await ask("world/agents", { kind, skip }).then(({ agents }) => selectAgent(agents[0] ?? null), report);
}

export function togglePlaying(): void {
    void command(useWorld.getState().playing ? "world/pause" : "world/play", {});
}

export function step(): void {
    void command("world/step", {});
}

/** The world follows as fast as it can, and skips the ticks that were asked for meanwhile. */
export async function seek(tick: number): Promise<void> {
    const sought = (): number | null => useWorld.getState().soughtTick;
    const isSeeking = sought() !== null;
    useWorld.setState({ soughtTick: tick });
    if (isSeeking) return;
    let reached;
    do {
        reached = sought() ?? tick;
        await command("world/seek", { tick: reached });
        if (reached === sought()) await freshFrame();
    } while (reached !== sought());
    useWorld.setState({ soughtTick: null });
}

export function stepBack(): void {
    const { tick, soughtTick, history } = useWorld.getState();
    const from = soughtTick ?? tick;
    if (from > history.first) void seek(from - 1);
}

export function restart(): void {
    clearLog();
    void command("world/restart", {});
}

addShortcuts("World", [
    { keys: "Space", does: "Play or pause", run: togglePlaying },
    { keys: "Mod+.", does: "The same, while typing", run: togglePlaying },
    { keys: ".", does: "One tick forward", run: step },
    { keys: ",", does: "One tick back", run: stepBack },
    { keys: "Arrows", does: "Move the picture" },
    { keys: "+ −", does: "Zoom" },
    { keys: "0", does: "Show the whole world" },
    { keys: "Enter", does: "Select the agent in the middle" },
    { keys: "Escape", does: "Select nothing" },
]);

/** Pulls frames from the server, one at a time, so that a slow page or a large world never builds a queue. */
import { ask, askWithBytes } from "../api/ask";
import type { AgentId, Frame, LogLine } from "../api/world";
import { plain } from "../files/disk";
import { useClock } from "../state/clock";
import { notify } from "../state/notices";
import { useProgram } from "../state/program";
import { useSelection } from "../state/selection";
import { THE_WORLD, useWorld } from "./store";
import { currentView, useCamera } from "./view/camera";
import { showFrame } from "./view/scene";

const PUBLISH_MILLISECONDS = 100;
const IDLE_MILLISECONDS = 250;
const KEPT_LOG_LINES = 500;

let log: LogLine[] = [];
let lastSerial = 0;
let publishedAt = 0;
let shownTick = 0;
/** Something has happened that the last frame does not show. */
let isStale = true;
let stopIdling = (): void => undefined;

function wake(): void {
    isStale = true;
    stopIdling();
}

function idle(): Promise<void> {
    return new Promise((resolve) => {
        stopIdling = resolve;
        setTimeout(resolve, IDLE_MILLISECONDS);
    });
}

export function clearLog(): void {
    log = [];
    useWorld.setState({ log });
}

function gatherLog({ log: lines, history }: Frame): void {
    lastSerial = lines.at(-1)?.serial ?? lastSerial;
    if (log.some(({ tick }) => tick > history.last)) log = log.filter(({ tick }) => tick <= history.last);
    if (lines.length) log = [...log, ...lines].slice(-KEPT_LOG_LINES);
}

async function describe(): Promise<void> {
    const description = await ask("world/describe", {});
    const sources = Object.entries(description.sources).map(([name, text]) => [name, plain(text)]);
    useWorld.setState({ description });
    useProgram.setState({ running: Object.fromEntries(sources) });
}

function publish(frame: Frame, askedAbout: AgentId): void {
    const { tick, playing, revision, stop } = frame;
    const before = useWorld.getState();
    if (typeof stop?.error === "string" && !before.stop) notify(`The world has stopped: ${stop.error}`, "error");
    publishedAt = performance.now();
    useWorld.setState({ ...frame, askedAbout, log });
    if (tick !== before.tick || playing !== before.playing || revision !== before.revision)
        useClock.setState(({ beat }) => ({ tick, playing, beat: beat + 1 }));
}

async function pullFrame(): Promise<void> {
    const before = useWorld.getState();
    const wasStale = isStale;
    const agent = useSelection.getState().agent ?? THE_WORLD;
    // A still world needs no new picture.
    const view = wasStale || before.playing ? currentView() : undefined;
    isStale = false;
    const { reply: frame, bytes: pixels } = await askWithBytes("world/frame", { view, agent, logAfter: lastSerial });
    if (view && (wasStale || frame.tick !== shownTick)) {
        shownTick = frame.tick;
        showFrame(frame, pixels);
    }
    gatherLog(frame);
    if (frame.hasWorld && frame.revision !== before.revision) await describe();
    const isDue = performance.now() - publishedAt >= PUBLISH_MILLISECONDS;
    if (isDue || !frame.playing || agent !== before.askedAbout || frame.revision !== before.revision)
        publish(frame, agent);
}

export async function watchWorld(): Promise<void> {
    [useClock, useSelection, useCamera].forEach((store) => store.subscribe(wake));
    for (;;) {
        const nextPaint = new Promise(requestAnimationFrame);
        // The banners tell of a lost server, and a busy one is asked again.
        const answered = await pullFrame().then(
            () => true,
            () => false,
        );
        await (answered && (isStale || useWorld.getState().playing) ? nextPaint : idle());
    }
}

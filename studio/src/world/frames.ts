/** Pulls frames from the server, one at a time, so that a slow page or a large world never builds a queue. */
import { ask, askWithBytes } from "../api/ask";
import type { AgentId, Frame, LogLine } from "../api/world";
import { plain } from "../files/lineEnds";
import { useClock } from "../state/clock";
import { notify } from "../state/notices";
import { releaseViews } from "../state/precedence";
import { setRunning } from "../state/program";
import { useSelection } from "../state/selection";
import { THE_WORLD, useWorld } from "./store";
import { currentView, useCamera } from "./view/camera";
import { showFrame } from "./view/scene";

const PUBLISH_MILLISECONDS = 100;
const IDLE_MILLISECONDS = 250;
/** Of the time between ticks. The wait for the next paint takes the rest. */
const EARLY_SHARE = 0.7;
const KEPT_LOG_LINES = 500;

let log: LogLine[] = [];
let lastSerial = 0;
let publishedAt = 0;
let shown = { tick: 0, revision: 0 };
/** Something has happened that the last frame does not show. */
let isStale = true;
let stopIdling = (): void => undefined;
const waitingForFrame: (() => void)[] = [];

function wake(): void {
    isStale = true;
    stopIdling();
}

function idle(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
        stopIdling = resolve;
        setTimeout(resolve, milliseconds);
    });
}

/** Resolves once a frame that is asked for after this call has been published, or has failed. */
export function freshFrame(): Promise<void> {
    wake();
    return new Promise((resolve) => waitingForFrame.push(resolve));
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
    setRunning(Object.fromEntries(sources));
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

async function pullFrame(isAwaited: boolean): Promise<void> {
    const before = useWorld.getState();
    const wasStale = isStale;
    const agent = useSelection.getState().agent ?? THE_WORLD;
    // A still world needs no new picture.
    const wantsPicture = wasStale || before.playing;
    const view = wantsPicture ? currentView() : undefined;
    isStale = false;
    const { reply: frame, bytes: pixels } = await askWithBytes("world/frame", { view, agent, logAfter: lastSerial });
    const hasMoved = frame.tick !== shown.tick || frame.revision !== shown.revision;
    if (view && (wasStale || hasMoved)) showFrame(frame, pixels);
    if (wantsPicture) shown = frame;
    else isStale ||= hasMoved;
    gatherLog(frame);
    if (frame.hasWorld && frame.revision !== before.revision) await describe().finally(releaseViews);
    const isDue = isAwaited || performance.now() - publishedAt >= PUBLISH_MILLISECONDS;
    if (isDue || !frame.playing || agent !== before.askedAbout || frame.revision !== before.revision)
        publish(frame, agent);
}

/** How long a frame stays new. With nothing drawn, frames are needed only as often as their facts are published. */
function lifeOfFrame(): number {
    const { playing, bounds, rate, speed } = useWorld.getState();
    if (!playing) return IDLE_MILLISECONDS;
    return bounds ? Math.min((EARLY_SHARE * 1000) / (rate * speed), PUBLISH_MILLISECONDS) : PUBLISH_MILLISECONDS;
}

export async function watchWorld(): Promise<void> {
    useClock.subscribe(({ changes }, before) => changes !== before.changes && wake());
    useSelection.subscribe(({ agent }, before) => agent !== before.agent && wake());
    useCamera.subscribe(wake);
    for (;;) {
        const askedAt = performance.now();
        const nextPaint = new Promise(requestAnimationFrame);
        const waiting = waitingForFrame.splice(0);
        // The banners tell of a lost server, and a busy one is asked again.
        const answered = await pullFrame(waiting.length > 0).then(
            () => true,
            () => false,
        );
        for (const resume of waiting) resume();
        const rest = answered ? askedAt + lifeOfFrame() - performance.now() : IDLE_MILLISECONDS;
        if (answered && (isStale || rest <= 0)) {
            await nextPaint;
        } else {
            await idle(rest);
            if (!isStale) await new Promise(requestAnimationFrame);
        }
    }
}

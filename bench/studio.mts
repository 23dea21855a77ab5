/** Times the studio in a browser, from the page's side: `npm run bench` in studio/. */
import { readFileSync } from "node:fs";
import { example, expect, test, type JSHandle, type Page, type Studio } from "../studio/tests/harness";
import { append } from "../studio/tests/typing";

const EDITS = 10;
const PAUSE_MILLISECONDS = 200;
const WATCH_MILLISECONDS = 3000;
const CROWDS = [1, 100, 10_000, 100_000, 1_000_000];
const BRANCHES = 40;
const LEAVES = 49;
const PAN_STEPS = 60;

function spread(times: number[]): string {
    const sorted = times.toSorted((a, b) => a - b);
    return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;
}

/** Processor time, unlike the clock, does not depend on what else the machine is doing. */
async function startCounting({ page, server }: Studio): Promise<(rounds: number) => Promise<string>> {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    async function milliseconds(): Promise<number[]> {
        const { metrics } = await session.send("Performance.getMetrics");
        const [user, system] = readFileSync(`/proc/${server?.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
        return [1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN), 10 * (user + system)];
    }
    const before = await milliseconds();
    return async (rounds) => {
        const [inPage, inServer] = (await milliseconds()).map((now, index) =>
            ((now - before[index]) / rounds).toFixed(1),
        );
        return `${inPage} ms of processor time in the page's main thread, and ${inServer} ms in the server`;
    };
}

function crowd(count: number): string {
    return `use space
world {
    size 1600, 1000
    on start { spawn ${count} Mote(pos: random(vec2(0), world.size), vel: direction(random(0, 360)) * 40) }
}
agent Mote { has Body(radius: 1), Bounded(held_in: true) }
`;
}

/** From the next key press until the middle of the world's picture has been painted in that shade of red. */
function timeToShow(page: Page, red: number): Promise<JSHandle<{ time: Promise<number> }>> {
    return page.getByLabel("Picture of the world").evaluateHandle((canvas: HTMLCanvasElement, wanted) => {
        const time = new Promise<number>((resolve) => {
            function look(pressed: number): void {
                const [shade] =
                    canvas.getContext("2d")?.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data ?? [];
                if (shade === wanted) resolve(performance.now() - pressed);
                else requestAnimationFrame(() => look(pressed));
            }
            addEventListener("keydown", ({ timeStamp }) => look(timeStamp), { once: true, capture: true });
        });
        return { time };
    }, red);
}

async function timeEdits(page: Page): Promise<string> {
    const times = [];
    for (let edit = 1; edit <= EDITS; edit++) {
        await page.keyboard.press("Shift+ArrowLeft");
        const timer = await timeToShow(page, 255 * (edit % 2));
        await page.keyboard.press(String(edit % 2));
        times.push(await timer.evaluate(({ time }) => time));
        await page.waitForTimeout(PAUSE_MILLISECONDS);
    }
    return spread(times);
}

test("edit", async ({ studio, page }) => {
    const dish = example("dish.etho").replace("on start {", "on start {\n        spawn Lamp");
    await studio.open(
        `${dish}agent Lamp { on draw layer 9 { draw box(world.size / 2, vec2(4), colour: vec3(RED, 0, 0)) } }\n`,
    );
    await append(page, "const RED = 0");
    await expect(studio.status).toHaveText("Live");
    console.log(`From a key press to the picture of the running dish: ${await timeEdits(page)}`);
    await page.keyboard.press("Control+.");
    await expect(studio.button("Play")).toBeVisible();
    const work = await startCounting(studio);
    console.log(`The same while it is paused: ${await timeEdits(page)}`);
    console.log(`    an edit, with all that follows from it: ${await work(EDITS)}`);
});

test("large tree", async ({ studio, page }) => {
    const branch = `        sequence {\n${"            steps += 1\n".repeat(LEAVES)}        }\n`;
    await studio.open(`agent Walker {\n    var steps = 0\n    tree {\n${branch.repeat(BRANCHES)}    }\n}\n`, {
        hints: true,
    });
    await page.goto("about:blank");
    const opening = await startCounting(studio);
    await page.goto(studio.address, { waitUntil: "commit" });
    const opened = await page.waitForFunction(() => document.querySelector(".react-flow__node") && performance.now());
    console.log(
        `From loading the page to a tree of ${BRANCHES * (LEAVES + 1)} nodes: ${Number(await opened.jsonValue()).toFixed(0)} ms`,
    );
    console.log(`    ${await opening(1)}`);

    await studio.pause();
    await page.getByRole("region", { name: "Blocks" }).hover();
    const panning = await startCounting(studio);
    const gaps = await page.evaluateHandle(() => {
        const times: number[] = [];
        const note = (last: number): number =>
            requestAnimationFrame((now) => {
                times.push(now - last);
                note(now);
            });
        requestAnimationFrame(note);
        return times;
    });
    await page.mouse.down({ button: "middle" });
    await page.mouse.move(300, 80, { steps: PAN_STEPS });
    await page.mouse.up({ button: "middle" });
    console.log(`Between paints while it pans: ${spread(await gaps.jsonValue())}`);
    console.log(`    a move of the mouse: ${await panning(PAN_STEPS)}`);
});

/** The sizes of the frames that come in that time, and the ticks that pass. */
async function watch(milliseconds: number): Promise<{ sizes: number[]; ticks: number }> {
    const tick = (): number => Number(document.querySelector("[role=timer]")?.textContent.replace(/\D/g, ""));
    const entries: PerformanceEntry[] = [];
    new PerformanceObserver((list) => entries.push(...list.getEntries())).observe({ type: "resource" });
    const first = tick();
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    const frames = entries.filter(({ name }) => name.endsWith("world/frame")) as PerformanceResourceTiming[];
    return { sizes: frames.map(({ encodedBodySize }) => encodedBodySize), ticks: tick() - first };
}

for (const count of CROWDS)
    test(`crowd of ${count}`, async ({ studio, page }) => {
        await studio.open(crowd(count));
        await expect.poll(() => studio.tick()).toBeGreaterThan(5);
        const work = await startCounting(studio);
        const { sizes, ticks } = await page.evaluate(watch, WATCH_MILLISECONDS);
        const eachSecond = (total: number): string => ((1000 * total) / WATCH_MILLISECONDS).toFixed(0);
        console.log(
            `${count} agents: ${Math.max(...sizes)} bytes a frame; ${eachSecond(sizes.length)} frames and ${eachSecond(ticks)} ticks a second`,
        );
        console.log(`    a frame, with its ticks: ${await work(sizes.length)}`);
    });

/** Times the studio in a browser, from the page's side: `npm run bench` in studio/. */
import { example, expect, test, type JSHandle, type Page } from "../studio/tests/harness";
import { append, textPane } from "../studio/tests/typing";

const EDITS = 20;
const WATCH_MILLISECONDS = 3000;
const CROWDS = [1, 100, 10_000, 100_000, 1_000_000];
const BRANCHES = 40;
const LEAVES = 49;
const PAN_STEPS = 60;

function spread(times: number[]): string {
    const sorted = times.toSorted((a, b) => a - b);
    return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;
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

test("edit", async ({ studio, page }) => {
    const lamp = "draw box(world.size / 2, vec2(4), colour: vec3(RED, 0, 0))";
    await studio.open(
        `${example("dish.etho")}\nagent Lamp { on draw layer 9 { ${lamp} } }\n`.replace(
            "on start {",
            "on start {\n        spawn Lamp",
        ),
    );
    await append(page, "const RED = 0");
    await expect(studio.status).toHaveText("Live");
    const times = [];
    for (let edit = 1; edit <= EDITS; edit++) {
        await textPane(page).press("Shift+ArrowLeft");
        const timer = await timeToShow(page, 255 * (edit % 2));
        await page.keyboard.press(String(edit % 2));
        times.push(await timer.evaluate(({ time }) => time));
        await page.waitForTimeout(300);
    }
    console.log(`From a key press to the picture of the dish: ${spread(times)}`);
});

test("large tree", async ({ studio, page }) => {
    const branch = `        sequence {\n${"            steps += 1\n".repeat(LEAVES)}        }\n`;
    await studio.open(`agent Walker {\n    var steps = 0\n    tree {\n${branch.repeat(BRANCHES)}    }\n}\n`);
    await page.reload({ waitUntil: "commit" });
    const opened = await page.waitForFunction(() => document.querySelector(".react-flow__node") && performance.now());
    console.log(
        `From loading the page to a tree of ${BRANCHES * (LEAVES + 1)} nodes: ${Number(await opened.jsonValue()).toFixed(0)} ms`,
    );

    await page.getByRole("region", { name: "Blocks" }).hover();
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
});

for (const count of CROWDS)
    test(`crowd of ${count}`, async ({ studio, page }) => {
        await studio.open(crowd(count));
        await expect.poll(() => studio.tick()).toBeGreaterThan(5);
        const firstTick = await studio.tick();
        const sizes = await page.evaluate(async (milliseconds) => {
            const entries: PerformanceEntry[] = [];
            new PerformanceObserver((list) => entries.push(...list.getEntries())).observe({ type: "resource" });
            await new Promise((resolve) => setTimeout(resolve, milliseconds));
            return entries
                .filter(({ name }) => name.endsWith("world/frame"))
                .map((entry) => (entry as PerformanceResourceTiming).encodedBodySize);
        }, WATCH_MILLISECONDS);
        const eachSecond = (total: number): string => ((1000 * total) / WATCH_MILLISECONDS).toFixed(0);
        const ticks = eachSecond((await studio.tick()) - firstTick);
        console.log(
            `${count} agents: ${Math.max(...sizes)} bytes a frame; ${eachSecond(sizes.length)} frames and ${ticks} ticks a second`,
        );
    });

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Page } from "./harness";

const FIGURES = `use space
world {
    size 100, 50
    field damp = if here.y > 45 then 1.0 else 0.0
    on start { spawn Ball(pos: vec2(25, 25)) }
    on draw {
        draw field(damp, colour: vec3(0, 1, 1))
        draw box(vec2(75, 25), vec2(20, 4), angle: 90, colour: vec3(0, 1, 0))
        draw sprite("flag", vec2(90, 10), size: vec2(8), frame: 1, colour: vec3(0, 1, 1))
        draw line(vec2(40, 10), vec2(60, 10), width: 3, colour: vec3(0, 0, 1))
    }
}
agent Ball {
    has Body(radius: 5)
    on draw { draw circle(pos, radius, colour: vec3(1, 0, 0)) }
}
`;

const MARKUP = "<img src=x onerror=alert(1)>";

const SHOP = `event Order(amount: int, note: text)
behaviour Sale { var discount = 10 }
agent Shop {
    var age = 0
    var stock = 5
    var share = 0
    on tick { age += 1 }
    on Order(amount, note) {
        log note
        stock -= amount
        share = 100 // stock
    }
}
`;

/** A PNG file of two square frames. */
async function whiteThenYellow(page: Page): Promise<Buffer> {
    await page.setContent(`<body style="margin: 0; border-left: 4px solid white; height: 4px; background: yellow">`);
    return page.screenshot({ clip: { x: 0, y: 0, width: 8, height: 4 } });
}

/** Where a point of FIGURES is on the canvas while the whole world is shown. */
async function placeOf(page: Page, x: number, y: number): Promise<{ x: number; y: number }> {
    const { width, height } = await page
        .getByLabel("Picture of the world")
        .evaluate((canvas) => canvas.getBoundingClientRect().toJSON());
    const scale = 0.97 * Math.min(width / 100, height / 50);
    return { x: width / 2 + (x - 50) * scale, y: height / 2 + (y - 25) * scale };
}

async function colourAt(page: Page, x: number, y: number): Promise<string> {
    return page
        .getByLabel("Picture of the world")
        .evaluate(
            (canvas: HTMLCanvasElement, at) =>
                canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data.slice(0, 3).join() ?? "",
            await placeOf(page, x, y),
        );
}

test("the world is drawn, and can be clicked, moved and added to", async ({ studio, page }) => {
    writeFileSync(join(studio.folder, "flag.png"), await whiteThenYellow(page));
    await studio.open(FIGURES, { options: ["--paused"] });
    const canvas = page.getByLabel("Picture of the world");
    await expect.poll(() => colourAt(page, 25, 25)).toBe("255,0,0");
    expect(await colourAt(page, 75, 33)).toBe("0,255,0");
    expect(await colourAt(page, 50, 10)).toBe("0,0,255");
    expect(await colourAt(page, 50, 48)).toBe("0,255,255");
    await expect.poll(() => colourAt(page, 90, 10)).toBe("0,255,0");

    await canvas.click({ position: await placeOf(page, 27, 24) });
    await expect(page.getByRole("combobox", { name: "Kind" })).toHaveValue("Ball");
    await page.mouse.down();
    const [box, to] = [await canvas.boundingBox(), await placeOf(page, 52, 24)];
    await page.mouse.move((box?.x ?? 0) + to.x, (box?.y ?? 0) + to.y);
    await page.mouse.up();
    await expect.poll(() => colourAt(page, 50, 25)).toBe("255,0,0");
    for (let press = 0; press < 3; press++) await page.keyboard.press("+");
    await expect.poll(() => colourAt(page, 61, 25)).toBe("255,0,0");
    await page.keyboard.press("0");
    await expect.poll(() => colourAt(page, 25, 25)).toBe("255,0,0");

    await studio.button("Add agents").click();
    await studio.button("Place by clicking").click();
    await canvas.click({ position: await placeOf(page, 55, 32) });
    await expect.poll(() => colourAt(page, 55, 32)).toBe("255,0,0");
    await studio.button("Next agent").click();
    await expect(page.getByRole("tabpanel", { name: "Agent" })).toContainText("#0");

    await expect(studio.variable("Body.pos")).toHaveValue("(25, 25)");
    await studio.variable("Body.pos").fill("(10, 10)");
    await page.keyboard.press("Enter");
    await expect.poll(() => colourAt(page, 10, 10)).toBe("255,0,0");
});

test("an agent with no body is changed, sent an event, plotted and rewound", async ({ studio, page }) => {
    await studio.open(SHOP, { options: ["--paused"] });
    await studio.button("Shop #0").click();
    await studio.variable("stock").fill("lots");
    await page.keyboard.press("Enter");
    await expect(studio.variable("stock")).toHaveAttribute("aria-invalid", "true");
    await studio.variable("stock").fill("3");
    await page.keyboard.press("Enter");
    await expect(studio.button("Shop #0")).toContainText("stock3");

    await page.getByLabel("Attach a behaviour").selectOption("Sale");
    await page.getByRole("tabpanel").locator("summary", { hasText: "Sale" }).click();
    await expect(studio.variable("Sale.discount")).toHaveValue("10");
    await studio.button("Detach Sale").click();
    await expect(studio.variable("Sale.discount")).toBeHidden();

    await studio.button("Plot age of Shop #0").click();
    await studio.step();
    await studio.step();
    await expect(page.getByRole("figure").locator("strong")).toHaveText("2");

    await studio.tab("Agent");
    await studio.button("Send an event").click();
    await page.getByRole("dialog").getByLabel("note").fill(`${MARKUP} "{x}"`);
    await page.getByRole("dialog").getByLabel("amount").fill("many");
    await studio.button("Send").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
    await page.getByRole("dialog").getByLabel("amount").fill("3");
    await studio.button("Send").click();
    await studio.step();
    await expect(await studio.tab("Log")).toContainText(`${MARKUP} "{x}"`);
    await studio.button("Blocks").click();
    await (await studio.tab("Problems")).getByRole("button", { name: "main.etho, line 11" }).click();
    await expect(page.locator(".cm-activeLine", { hasText: "100 // stock" })).toBeInViewport();

    await studio.tab("Agent");
    await expect(studio.variable("stock")).toHaveValue("0");
    await page.getByRole("slider", { name: "Rewind" }).press("ArrowLeft");
    await page.getByRole("slider", { name: "Rewind" }).press("ArrowLeft");
    await expect(studio.variable("age")).toHaveValue("1");
    await expect(studio.variable("stock")).toHaveValue("3");

    await studio.button("Remove this agent").click();
    await studio.button("Add one Shop").click();
    await expect(studio.button("Shop #1")).toContainText("stock5");
});

test("each step back counts, even before the last one shows", async ({ studio, page }) => {
    await studio.open(SHOP, { options: ["--paused"] });
    for (let tick = 0; tick < 5; tick++) await studio.step();
    let showFrames = (): void => undefined;
    const framesMayShow = new Promise<void>((resolve) => (showFrames = resolve));
    await page.route("**/world/frame", (route) => framesMayShow.then(() => route.continue()));
    const answered = page.waitForResponse("**/world/seek");
    await page.getByRole("slider", { name: "Rewind" }).press("ArrowLeft");
    await answered;
    await page.getByRole("slider", { name: "Rewind" }).press("ArrowLeft");
    await studio.button("Step back").click();
    showFrames();
    await expect.poll(() => studio.tick()).toBe(2);
});

test("the page works from the keyboard, and remembers how it was arranged", async ({ studio, page }) => {
    await studio.open(SHOP, { hints: true });
    await expect(studio.button("Pause")).toBeEnabled();
    await page.keyboard.press("Space");
    await expect(studio.button("Play")).toBeVisible();
    const tick = await studio.tick();
    await page.keyboard.press(".");
    await expect.poll(() => studio.tick()).toBe(tick + 1);
    await page.keyboard.press(",");
    await expect.poll(() => studio.tick()).toBe(tick);
    await page.keyboard.press("F1");
    await expect(page.getByRole("dialog")).toContainText("One tick back");
    await page.keyboard.press("Escape");

    const divider = page.getByRole("separator", { name: "Under the world" });
    await divider.press("ArrowDown");
    await page.keyboard.press("Alt+3");
    await studio.button("Got it").click();
    await studio.button("Use the dark theme").click();
    await studio.visit();
    await expect(divider).toHaveAttribute("aria-valuenow", "54");
    await expect(page.getByRole("region", { name: "Blocks" })).toBeHidden();
    await expect(page.getByLabel("First steps")).toBeHidden();
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

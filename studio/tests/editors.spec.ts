import { example, expect, test, type Locator, type Page, type Studio } from "./harness";

class Blocks {
    readonly page: Page;
    readonly picture: Locator;
    readonly properties: Locator;

    constructor(private readonly studio: Studio) {
        this.page = studio.page;
        this.picture = this.page.getByRole("application", { name: "Picture", exact: true });
        this.properties = this.page.getByRole("complementary", { name: "Properties" });
    }

    node(name: string): Locator {
        return this.picture.getByRole("group", { name, exact: true });
    }

    async offer(name: string): Promise<Locator> {
        await this.page.getByRole("searchbox", { name: "Search blocks" }).fill(name);
        return this.page.getByRole("listbox", { name: "Blocks to add" }).getByRole("option", { name, exact: true });
    }

    async drop(name: string, x: number, y: number): Promise<void> {
        await (await this.offer(name)).dragTo(this.picture, { targetPosition: { x, y } });
        await expect(this.node(name)).toHaveAttribute("aria-current", "true");
        await this.page.keyboard.press("Escape");
    }

    /** From the picture, by keys alone. */
    async type(name: string): Promise<void> {
        await this.page.keyboard.press("/");
        await this.page.keyboard.type(name);
        await expect(this.page.getByRole("option", { name, exact: true, selected: true })).toBeVisible();
        await this.page.keyboard.press("Enter");
    }

    /** Holds the mouse over `to`, which is a place or a step to the side. */
    async carry(from: Locator, to: Locator | number): Promise<void> {
        const middle = async (of: Locator): Promise<[number, number]> => {
            const { x = 0, y = 0, width = 0, height = 0 } = (await of.boundingBox()) ?? {};
            return [x + width / 2, y + height / 2];
        };
        const [x, y] = await middle(from);
        await this.page.mouse.move(x, y);
        await this.page.mouse.down();
        await this.page.mouse.move(x + 5, y);
        await this.page.mouse.move(...(typeof to === "number" ? ([x + 5 + to, y] as const) : await middle(to)), {
            steps: 2,
        });
    }

    async drag(from: Locator, to: Locator | number): Promise<void> {
        await this.carry(from, to);
        await this.page.mouse.up();
    }

    ends(source: string, target: string, port: string): [Locator, Locator] {
        return [this.node(source).getByLabel("Output"), this.node(target).getByLabel(`Input ${port}`, { exact: true })];
    }

    async wire(source: string, target: string, port: string): Promise<void> {
        await this.drag(...this.ends(source, target, port));
        await expect(this.picture.getByLabel(`Wire from ${source} to ${port} of ${target}`)).toBeAttached();
    }

    async set(name: string, text: string): Promise<void> {
        await this.properties.getByRole("textbox", { name, exact: true }).fill(text);
        await this.page.keyboard.press("Enter");
    }

    /** The engine does not get the first edit of `act` until that is over. */
    async whileHeld(act: () => Promise<void>): Promise<void> {
        let release = (): void => undefined;
        const held = new Promise<void>((resolve) => (release = resolve));
        await this.page.route("**/edit/change", (route) => held.then(() => route.continue()), { times: 1 });
        await act();
        release();
    }

    async savedDigits(): Promise<string> {
        return (await this.saved()).replace(/\D/g, "");
    }

    /** With one space for each run of blanks. */
    async saved(): Promise<string> {
        return (await this.studio.save()).replace(/\s+/g, " ");
    }
}

const POND = `use space
world {
    size 100, 100
    field light = here.x / 100
    on start { spawn Cell(pos: vec2(20, 28)); spawn Follower(pos: vec2(20, 20)); spawn Follower(pos: vec2(20, 70)) }
}
agent Cell { has Body }
agent Follower {
    has Body
    circuit {
        # Mine.
    }
}
`;

test("a follower is wired from an empty circuit, and runs from the command line", async ({ studio, page }) => {
    await studio.open(POND);
    await studio.pause();
    const blocks = new Blocks(studio);
    await blocks.drop("nearest Cell", 90, 110);
    await blocks.drop("exists", 240, 80);
    await blocks.drop("way to", 240, 160);
    await blocks.drop("towards light", 240, 250);
    await blocks.drop("if", 400, 100);
    await blocks.drop("normalize", 420, 260);
    await blocks.drop("set vel", 600, 200);
    const place = await blocks.node("exists").getByLabel("Output").boundingBox();

    await blocks.carry(...blocks.ends("exists", "set vel", "value"));
    await expect(blocks.picture.getByRole("status")).toHaveText(/vec2.*bool/);
    await page.mouse.up();
    await expect(page.getByText(/That wire does not fit/)).toBeVisible();

    await blocks.wire("nearest Cell", "exists", "a");
    await blocks.wire("exists", "if", "if");
    await blocks.wire("way to", "if", "then");
    await blocks.wire("nearest Cell", "way to", "target");
    await blocks.wire("towards light", "if", "else");
    await blocks.wire("if", "normalize", "vector");
    await blocks.wire("normalize", "set vel", "value");
    expect(await blocks.node("exists").getByLabel("Output").boundingBox()).toEqual(place);

    await expect(studio.status).toHaveText(/Live/);
    await studio.step();
    await studio.select("Follower");
    await expect(blocks.node("exists").getByRole("status")).toHaveText("true");
    expect(await blocks.saved()).toContain("# Mine.");
    const rows = studio.command("run", "main.etho", "--ticks", "30", "--dump", "Follower").trim().split("\n");
    const column = (name: string): string[] =>
        rows.slice(1).map((row) => row.split(",")[rows[0].split(",").indexOf(name)]);
    expect([column("vel.x"), column("vel.y")]).toEqual([
        ["0", "1"],
        ["1", "0"],
    ]);
});

test("the dish's circuit is rewired by keyboard", async ({ studio, page }) => {
    await studio.open(example("dish.etho").replace("CELLS = 300", "CELLS = 3"));
    await studio.pause();
    const blocks = new Blocks(studio);
    await blocks.picture.focus();
    await blocks.type("oscillator");
    await expect(blocks.node("oscillator")).toHaveAttribute("aria-current", "true");
    await page.keyboard.press("Enter");
    await page.keyboard.type("0.25\n");
    await expect(blocks.node("oscillator").getByLabel("frequency", { exact: true })).toHaveValue("0.25");

    await blocks.picture.getByText("add", { exact: true }).last().click();
    await blocks.properties.getByRole("button", { name: "Add an input" }).press("Enter");
    await blocks.properties.getByRole("combobox", { name: "Choose for c" }).selectOption({ label: "oscillator" });
    await expect(blocks.picture.getByLabel("Wire from oscillator to c of add")).toBeAttached();
    expect(await blocks.saved()).toContain("angle = angle + smooth(random(-60, 60)) + oscillator(frequency: 0.25) }");

    await blocks.node("smooth").getByText("smooth").dblclick();
    await expect(blocks.node("result")).toBeVisible();
    await expect(page.getByRole("searchbox", { name: "Search blocks" })).toBeHidden();
});

test("a running tree is edited", async ({ studio, page, context }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await studio.open(`tree Rest(pause: int) { wait pause ticks }
agent Cat {
    var naps = 0
    var sleepy = true
    tree {
        Rest(2)
        naps += 1 # Counted.
    }
}`);
    const blocks = new Blocks(studio);
    await (await blocks.offer("guard")).dragTo(blocks.node("Rest(2)"));
    await expect(blocks.node("guard true")).toHaveAttribute("aria-current", "true");
    await blocks.set("test", "naps");
    await expect(blocks.properties.getByRole("alert")).toHaveText(/bool/);
    await blocks.properties.getByRole("combobox", { name: "Choose for test" }).selectOption("sleepy");
    await blocks.carry(blocks.node("naps += 1"), blocks.node("guard sleepy"));
    const held = await blocks.node("guard sleepy").boundingBox();
    for (let frame = 0; frame < 5; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await blocks.node("guard sleepy").boundingBox()).toEqual(held);
    await page.mouse.up();
    // Dragging selects it at once, so only its place tells that the move is done.
    const leftOf = async (name: string): Promise<number | undefined> => (await blocks.node(name).boundingBox())?.x;
    await expect.poll(async () => (await leftOf("naps += 1")) === (await leftOf("Rest(2)"))).toBe(true);
    await expect(blocks.node("naps += 1")).toHaveAttribute("aria-current", "true");

    await blocks.type("log");
    await expect(blocks.node('log "hello"')).toHaveAttribute("aria-current", "true");
    await expect(await studio.tab("Log")).toContainText("hello");
    await studio.pause();
    await blocks.picture.press("Control+x");
    await expect(blocks.node("naps += 1")).toHaveAttribute("aria-current", "true");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Control+v");
    await expect(blocks.node('log "hello"')).toHaveAttribute("aria-current", "true");
    expect(await blocks.saved()).toContain('guard sleepy { Rest(2) naps += 1 # Counted. } log "hello" }');

    await blocks.node("Rest(2)").dblclick();
    await blocks.node("pause: int").click();
    await page.keyboard.press("Delete");
    await expect(blocks.node("wait pause ticks").getByRole("img")).toHaveAccessibleName(/pause/);
    await page.keyboard.press("Control+z");
    await expect(blocks.node("pause: int")).toBeVisible();
    await page.keyboard.press("u");
    await expect(blocks.node("Rest(2)")).toHaveAttribute("aria-current", "true");

    await blocks.properties.getByRole("combobox", { name: "Wrap in" }).selectOption("if");
    await blocks.properties.getByRole("button", { name: "Add “else if”" }).click();
    await expect(blocks.picture.getByRole("group", { name: /if true/ })).toHaveCount(2);
    expect(await blocks.saved()).toContain("if true { Rest(2) } else if true { }");
});

test("keys and drags do not overtake a move that is under way", async ({ studio, page }) => {
    await studio.open(`agent Cat { tree {\n${[1, 2, 3, 4].map((n) => `wait ${n}s\n`).join("")}} }`);
    const blocks = new Blocks(studio);
    async function dragAbove(name: string, other: string): Promise<void> {
        await blocks.carry(blocks.node(name), blocks.node(other));
        const { x = 0, y = 0 } = (await blocks.node(other).boundingBox()) ?? {};
        await page.mouse.move(x + 20, y + 2);
        await page.mouse.up();
    }

    await blocks.whileHeld(async () => {
        await dragAbove("wait 4s", "wait 1s");
        await page.keyboard.press("Shift+ArrowDown");
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Delete");
    });
    await expect(blocks.picture.getByRole("group", { name: /^wait/ })).toHaveCount(3);
    expect(await blocks.savedDigits()).toBe("143");

    await blocks.node("wait 1s").click();
    await blocks.whileHeld(async () => {
        await page.keyboard.press("Delete");
        await dragAbove("wait 3s", "wait 4s");
    });
    // Saving between the two edits would leave the second unsaved.
    await expect(page.locator(".cm-content")).toContainText(/\{\s*wait 3s\s*wait 4s\s*\}/);
    expect(await blocks.savedDigits()).toBe("34");
});

test("a machine and a timeline are edited", async ({ studio, page }) => {
    await studio.open("agent Door {\n    machine {\n        state Shut { }\n    }\n}\n");
    await studio.pause();
    const blocks = new Blocks(studio);
    await (await blocks.offer("state")).dragTo(blocks.picture, { targetPosition: { x: 380, y: 380 } });
    await blocks.set("name", "Open");
    await (await blocks.offer("log")).dragTo(blocks.node("state Open"));
    await expect(blocks.node("state Open")).toContainText("hello");
    await blocks.drag(blocks.node("state Shut").getByLabel("New transition"), blocks.node("state Open"));
    await blocks.set("test", "tick > 2");
    await blocks.node("state Shut").click();
    await blocks.node("when tick > 2 -> Open").click();
    await expect(blocks.properties.getByRole("textbox", { name: "target" })).toHaveValue("Open");

    await page.getByRole("combobox", { name: "New tree" }).selectOption("timeline");
    await expect(blocks.node("at 1s")).toBeVisible();
    await blocks.drag(blocks.node("at 1s"), 160);
    await blocks.node("at 2s").click();
    await blocks.set("every", "1s");
    await expect(blocks.node("at 2s every 1s")).toBeVisible();
    await blocks.picture.focus();
    await blocks.type("log");
    await expect(blocks.node("at 2s every 1s")).toContainText("hello");
    await studio.save();
    expect(studio.command("run", "main.etho", "--spawn", "Door=1", "--ticks", "90")).toBe(
        "3 Door#0 hello\n60 Door#0 hello\n90 Door#0 hello\n",
    );
});

test("a click, an undo and Enter wait for the edit before them", async ({ studio, page }) => {
    await studio.open(`agent Cat { tree {\n${[1, 2, 3, 4, 5].map((n) => `wait ${n}s\n`).join("")}} }`);
    const blocks = new Blocks(studio);
    /** Each step is a key, or the number of a block to click. */
    const whileAnEditWaits = (...steps: (string | number)[]): Promise<void> =>
        blocks.whileHeld(async () => {
            for (const step of steps)
                await (typeof step === "number" ? blocks.node(`wait ${step}s`).click() : page.keyboard.press(step));
        });
    await whileAnEditWaits(1, "Shift+ArrowDown", 4, "Delete");
    await expect(blocks.node("wait 4s")).toHaveCount(0);
    expect(await blocks.savedDigits()).toBe("2135");
    await whileAnEditWaits(2, "Delete", "Control+z", 5, "Delete");
    await expect(blocks.node("wait 5s")).toHaveCount(0);
    expect(await blocks.savedDigits()).toBe("213");
    await whileAnEditWaits(2, "Shift+ArrowDown", "ArrowDown", "Enter", "Backspace");
    const focused = blocks.properties.locator("input:focus");
    await expect(focused).toHaveValue("3s");
    expect(await blocks.savedDigits()).toBe("123");
});

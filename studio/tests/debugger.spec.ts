import { expect, test, type Locator, type Page, type Studio } from "./harness";

const CATS = `agent Cat {
    var hunger = 0
    var purr = 0.0
    circuit {
        block pulse: int = pulse + 1
        purr = pulse * 0.5 + id
    }
    on late tick { hunger += 1 }
    tree {
        select {
            when hunger >= 2 + id { log "eats"; idle }
            else { wait 9s }
        }
    }
}
`;
const EATING_LINE = 11;

async function openCats(studio: Studio, ticks: number): Promise<Locator> {
    await studio.open(CATS, { options: ["--paused", "--spawn", "Cat=5"] });
    for (let tick = 0; tick < ticks; tick++) await studio.step();
    await studio.select("Cat");
    return studio.tab("Debugger");
}

function step(panel: Locator, text: string): Locator {
    return panel.getByRole("button", { name: text });
}

function textPane(page: Page): Locator {
    return page.getByRole("region", { name: "Text" });
}

test("an agent that is selected after the tick shows its path, its reasons and its wires, also after a rewind", async ({
    studio,
    page,
}) => {
    const panel = await openCats(studio, 2);
    await expect(step(panel, "hunger is at least 2 + id?")).toContainText("No.");
    await expect(panel.getByText("hunger is 1")).toBeVisible();
    await expect(step(panel, "Waits 9s").getByRole("img")).toHaveAccessibleName("Doing this now");
    await expect(step(panel, "Sets purr")).toContainText("to 0.5");
    await expect(textPane(page).locator('[data-value="0.5"]')).toBeVisible();

    await panel.getByRole("button", { name: "Crowd" }).click();
    await expect(panel.getByRole("row", { name: "wait 9s" }).getByRole("cell").nth(1)).toHaveText("5");

    await panel.getByRole("button", { name: "Why did it do that?" }).click();
    await studio.step();
    await expect(step(panel, "hunger is at least 2 + id?")).toContainText("Yes, so this one.");
    await expect(step(panel, "Waits 9s")).toContainText("cut short");
    await page.getByRole("slider", { name: "Rewind" }).press("ArrowLeft");
    await expect(panel).toContainText("at tick 2");
    await expect(step(panel, "Waits 9s").getByRole("img")).toHaveAccessibleName("Doing this now");
    await expect(step(panel, "Stays here")).toHaveCount(0);
});

test("a breakpoint with a condition stops at the agent that meets it, even after an edit and a reload", async ({
    studio,
    page,
}) => {
    const panel = await openCats(studio, 0);
    await textPane(page).getByText("when", { exact: true }).click();
    await page.keyboard.press("F9");
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("Enter");
    await panel.getByRole("button", { name: "Breakpoints (1)" }).click();
    const condition = panel.getByRole("textbox", { name: "Condition" });
    await condition.fill("hungr == 5");
    await condition.press("Enter");
    await expect(panel.getByRole("alert")).toContainText("did you mean 'hunger'?");
    await condition.fill("hunger == 5");
    await condition.press("Enter");
    await expect(panel.getByRole("alert")).toHaveCount(0);
    await studio.visit();
    await panel.getByRole("button", { name: "Breakpoints (1)" }).click();
    await expect(condition).toHaveValue("hunger == 5");
    await expect(studio.status).toHaveText("Live");

    await studio.button("Play").click();
    await expect(panel.getByRole("status")).toHaveText(`Agent #3 hit the breakpoint on line ${EATING_LINE + 1}.`);
    await expect(panel).toContainText("Cat #3 at tick 6");
    await expect(panel.getByText("hunger is 5")).toBeVisible();
    await expect(studio.button("Play")).toBeVisible();
});

test("the picture turns to the selected kind, and markup in names, comments and values stays text", async ({
    studio,
    page,
}) => {
    const markup = "<img src=x onerror=alert(1)>";
    const parrot = `## ${markup}
tree Say(word: text) { log word; idle }
agent Parrot {
    var word = "${markup}"
    tree { guard word == "${markup}" { Say(word) } }
}`;
    await studio.open(CATS + parrot, { name: `a${markup}.etho`, options: ["--paused", "--spawn", "Parrot=1"] });
    await studio.step();
    await studio.select("Parrot");
    await expect(studio.variable("word")).toHaveValue(markup);
    await expect(page.getByRole("navigation", { name: "Files" })).toContainText(markup);
    await expect(page.getByRole("group", { name: /^guard word/ })).toContainText(markup);
    await page.getByRole("group", { name: "Say(word)" }).click();
    await expect(page.getByRole("complementary", { name: "Properties" })).toContainText(markup);
    await expect(await studio.tab("Debugger")).toContainText(markup);
    await expect(await studio.tab("Log")).toContainText(markup);
    await expect(page.locator("img[src=x]")).toHaveCount(0);
});

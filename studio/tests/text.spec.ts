import type { Locator } from "@playwright/test";
import { expect, test, type Page } from "./harness";

const CATS = `use "ages.etho"
world { on start { spawn 3 Cat } }

agent Cat {
    ## Nine at <b>birth</b>. 🐈
    var score = LIVES
    tree {
        guard score > 0 { wait 1s }
    }
}
`;

const pane = (page: Page): Locator => page.getByRole("region", { name: "Text" });
const line = (page: Page, text: string): Locator => pane(page).locator(".cm-line", { hasText: text });

async function typeAfter(page: Page, text: string, typed: string): Promise<void> {
    await line(page, text).click();
    await page.keyboard.press("End");
    await page.keyboard.type(typed);
}

test.beforeEach(async ({ studio, page }) => {
    studio.write("const LIVES = 9\n", "ages.etho");
    await studio.open(CATS);
    await page.keyboard.press("Alt+3");
});

test("typing is coloured, indented, completed, checked, tidied and undone", async ({ studio, page }) => {
    await expect(line(page, "guard").locator(".text-keyword")).toHaveText(["guard", "wait"]);
    await typeAfter(page, "var score", "\non tick {\nsco");
    await expect(page.getByRole("option", { selected: true, name: /^score/ })).toBeVisible();
    await page.keyboard.press("Enter");
    await page.keyboard.type("+=LIVS");
    await page.keyboard.press("Escape");
    await pane(page).locator(".cm-lintRange-error", { hasText: "LIVS" }).hover();
    await page.getByRole("button", { name: /Write LIVES/ }).click();
    await expect(pane(page).locator(".cm-lintRange-error")).toHaveCount(0);

    await studio.button("Tidy the layout").click();
    await expect(line(page, "score += LIVES")).toBeVisible();
    await page.keyboard.press("Control+z");
    await expect(line(page, "score+=LIVES")).toBeVisible();
    expect(await studio.save()).toBe(CATS.replace("    tree", "    on tick {\n        score+=LIVES\n    }\n    tree"));
});

test("a name is explained in plain text, and leads to its declaration in another file", async ({ page }) => {
    await line(page, "var score").hover({ position: { x: 85, y: 10 } });
    await expect(page.locator(".text-meaning")).toHaveText("var Cat.score: int = LIVESNine at <b>birth</b>. 🐈");
    await typeAfter(page, "var score", "");
    await page.keyboard.press("F12");
    await expect(pane(page).locator(".cm-activeLine")).toHaveText("const LIVES = 9");
});

test("the debugger's marks show, and a click in the margin stops the world", async ({ studio, page }) => {
    await studio.select("Cat");
    await expect(pane(page).locator(".text-running")).toContainText(["guard score > 0", "wait 1s"]);
    await expect(line(page, "guard").locator(".text-badge")).toHaveAttribute("data-value", "true");
    await line(page, "guard").hover({ position: { x: 135, y: 10 } });
    await expect(page.locator(".text-value")).toHaveText("Now: 9");
    await pane(page).locator(".cm-lineNumbers").getByText("8", { exact: true }).click();
    await expect(pane(page).locator(".text-breakpoint")).toHaveCount(1);
    await expect(studio.button("Play")).toBeVisible();
});

/** The page on a game that links the inspector: examples/inspected. */
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { ETHO, example, expect, ROOT, test } from "./harness";

function buildGame(folder: string): string {
    const game = join(folder, "game");
    const archives = ["inspector/libetho_inspector.a", "libetho.a"].map((name) => join(dirname(ETHO), name));
    const inputs = ["-Iinclude", "-Iinspector/include", "examples/inspected/game.c", ...archives];
    execFileSync("cc", [...inputs, "-lcivetweb", "-ljansson", "-lm", "-pthread", "-o", game], { cwd: ROOT });
    return game;
}

test("a running game is stopped at a breakpoint, explained, rewound and edited", async ({ studio, page }) => {
    studio.write(example("inspected/hens.etho"), "hens.etho");
    await studio.launch(buildGame(studio.folder), ["1000000", "60", "wait"]);
    await studio.visit();
    await expect(studio.button("Start again")).toBeHidden();

    await page.getByRole("group", { name: /^goal =/ }).click();
    const isSet = page.waitForResponse((answer) => Boolean(answer.request().postData()?.includes("lineText")));
    await page.keyboard.press("F9");
    await isSet;
    await studio.button("Play").click();
    const panel = page.getByRole("tabpanel", { name: "Debugger" });
    await expect(panel.getByRole("status")).toContainText("Agent #0 hit the breakpoint on line 23, with 29 more");
    await expect(panel.getByText("at is (11, 11)")).toBeVisible();
    await expect(page.getByRole("group", { name: "timeout 2s" })).toHaveAttribute("data-outcome", "running");

    await studio.button("Step back").click();
    await expect(page.getByRole("group", { name: /^wait for/ })).toHaveAttribute("data-outcome", "running");

    await page.getByRole("textbox", { name: "value", exact: true }).fill("vec2(3, 4)");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("group", { name: "goal = vec2(3, 4)" })).toBeVisible();
    await expect(studio.status).toHaveText("Live");
    await studio.button("Play").click();
    await expect(panel.getByRole("button", { name: "Sets goal" })).toContainText("to (3, 4)");
});

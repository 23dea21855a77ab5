import { expect, test } from "./harness";
import { append, textPane } from "./typing";

const COUNTER = "world {\n    var shown = 0\n    on tick { shown = STEP }\n}\nconst STEP = 1";

test("an edit reaches the world before it is saved, and saving keeps the file's mixed line ends", async ({
    studio,
    page,
}) => {
    const onDisk = "\uFEFF" + COUNTER.replaceAll("\n", "\r\n").replace("0\r\n", "0\n");
    await studio.open(onDisk);
    await append(page, "7");
    await expect(studio.variable("shown")).toHaveValue("17");
    expect(studio.read()).toBe(onDisk);

    await page.keyboard.press("Control+z");
    await expect(studio.variable("shown")).toHaveValue("1");
    await expect(studio.button("Saved")).toBeDisabled();
    await studio.button("Redo").click();
    expect(await studio.save()).toBe(onDisk + "7");

    await append(page, " + nonsense");
    await expect(studio.status).toContainText("1 error");
    const before = await studio.tick();
    await expect.poll(() => studio.tick()).toBeGreaterThan(before);
    await expect(studio.variable("shown")).toHaveValue("17");
});

test("a change on disk is followed, and never overwritten or lost unasked", async ({ studio, page }) => {
    await studio.open(COUNTER);
    studio.write(COUNTER + "2");
    await expect(studio.variable("shown")).toHaveValue("12");

    await append(page, "3");
    studio.write(COUNTER + "4");
    await page.keyboard.press("Control+s");
    await expect(page.getByText("was not saved")).toBeVisible();
    expect(studio.read()).toBe(COUNTER + "4");
    await studio.button("Compare").click();
    await expect(page.getByRole("dialog").locator("pre")).toHaveText(["const STEP = 123", "const STEP = 14"]);
    await page.keyboard.press("Escape");
    await studio.button("Use the one on disk").click();
    await expect(studio.variable("shown")).toHaveValue("14");

    await studio.button("Undo").click();
    studio.write(COUNTER + "5");
    await studio.button("Keep mine").click();
    expect(await studio.save()).toBe(COUNTER + "23");
});

test("unsaved edits outlast the page and the server", async ({ studio, page, context }) => {
    await studio.open(COUNTER);
    await append(page, "2");
    await page.reload();
    await expect(textPane(page)).toContainText("STEP = 12");

    await studio.stop();
    await expect(page.getByRole("alert")).toContainText("not answering");
    await append(page, "3");
    studio.write(COUNTER + "9");
    await studio.serve(["--port", new URL(studio.address).port]);
    await expect(page.getByRole("alert")).toContainText("started again");
    await page.goto("about:blank");
    const newPage = await context.newPage();
    await newPage.goto(studio.address);
    await expect(newPage.getByLabel("shown", { exact: true })).toHaveValue("123");
    await expect(newPage.getByRole("alert")).toContainText("changed on disk");
    await newPage.getByRole("button", { name: "Use the one on disk" }).click();
    await expect(newPage.getByLabel("shown", { exact: true })).toHaveValue("19");
    await newPage.reload();
    await expect(newPage.getByLabel("shown", { exact: true })).toBeVisible();
    await expect(newPage.getByRole("alert")).toBeHidden();
    await newPage.close();
});

test("XML opens read-only, and converts to a program that can be edited", async ({ studio, page }) => {
    const xml = `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><AlwaysSuccess/><Sleep msec="500000"/></Sequence></BehaviorTree></root>`;
    await studio.open(xml, { name: "robot.xml" });
    await expect(page.getByRole("img", { name: "read-only" })).toBeVisible();
    await studio.select("Main");
    const sleep = page.getByRole("group", { name: /500/ });
    await expect(sleep).toHaveAttribute("data-outcome", "running");
    await sleep.click();
    await expect(studio.button("Delete")).toBeDisabled();
    await studio.button("Convert to Etho").click();
    await expect(page.getByRole("img", { name: "read-only" })).toBeHidden();
    await append(page, "\n# mine");
    expect(await studio.save()).toBe(xml);
    expect(studio.read("robot.etho")).toMatch(/# mine$/);
    studio.command("check", "robot.etho");
});

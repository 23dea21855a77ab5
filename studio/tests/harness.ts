/** Gives each test a studio of its own, on files in a temporary folder. The command is $ETHO, or build/etho. */
import { test as base, expect, type JSHandle, type Locator, type Page } from "@playwright/test";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export { expect, type JSHandle, type Locator, type Page };

export const ROOT = resolve(import.meta.dirname, "../..");
export const ETHO = resolve(ROOT, process.env.ETHO ?? "build/etho");

export function example(name: string): string {
    return readFileSync(join(ROOT, "examples", name), "utf8");
}

interface Opening {
    name?: string;
    /** More arguments for `etho studio`. */
    options?: string[];
    /** Whether to leave the first-run hints up. */
    hints?: boolean;
}

export class Studio {
    readonly folder = mkdtempSync(join(tmpdir(), "etho-studio-"));
    address = "";
    private name = "";
    server?: ChildProcess;

    constructor(readonly page: Page) {}

    /** Writes the program, serves it, and waits until the page shows it. The world is playing. */
    async open(source: string, { name = "main.etho", options = [], hints = false }: Opening = {}): Promise<void> {
        this.name = name;
        this.write(source);
        await this.serve(["--port", "0", ...options]);
        await this.visit();
        if (!hints) await this.button("Got it").click();
    }

    serve(options: string[]): Promise<void> {
        return this.launch(ETHO, ["studio", this.name, "--no-open", ...options]);
    }

    /** Starts a program that prints the page's address. */
    async launch(program: string, words: string[]): Promise<void> {
        const server = spawn(program, words, {
            cwd: this.folder,
            env: { ...process.env, XDG_STATE_HOME: join(this.folder, "state") },
            stdio: ["ignore", "pipe", "inherit"],
        });
        this.server = server;
        const first = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
        if (first.done) throw new Error(`${program} printed no address`);
        this.address = first.value;
    }

    async visit(): Promise<void> {
        await this.page.goto(this.address);
        await expect(this.status).not.toHaveText(/Opening/);
    }

    /** Ends the server as a crash would. */
    async stop(): Promise<void> {
        if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    }

    read(name = this.name): string {
        return readFileSync(join(this.folder, name), "utf8");
    }

    write(text: string, name = this.name): void {
        writeFileSync(join(this.folder, name), text);
    }

    /** Runs `etho` in the folder, and returns what it printed. */
    command(...words: string[]): string {
        return execFileSync(ETHO, words, { cwd: this.folder, encoding: "utf8" });
    }

    /** Says "Live" when the world runs the text as it now stands. */
    get status(): Locator {
        return this.page.getByRole("status", { name: "Program" });
    }

    button(name: string | RegExp): Locator {
        return this.page.getByRole("button", { name, exact: true });
    }

    async tick(): Promise<number> {
        return Number((await this.page.getByRole("timer").innerText()).replace(/\D/g, ""));
    }

    async pause(): Promise<void> {
        await this.button("Pause").click();
        await expect(this.button("Play")).toBeVisible();
    }

    async step(): Promise<void> {
        const before = await this.tick();
        await this.button("Step").click();
        await expect.poll(() => this.tick()).toBe(before + 1);
    }

    /** Saves, and returns the file as it then is on disk. */
    async save(): Promise<string> {
        await this.button("Save").click();
        await expect(this.button("Saved")).toBeVisible();
        return this.read();
    }

    /** Opens one of the tabs under the world. */
    async tab(name: "Agent" | "Debugger" | "Plots" | "Log" | "Problems"): Promise<Locator> {
        await this.page.getByRole("tab", { name: new RegExp(`^${name}`) }).click();
        return this.page.getByRole("tabpanel", { name });
    }

    /** Selects the first agent of a kind. */
    async select(kind: string): Promise<void> {
        const panel = await this.tab("Agent");
        await panel.getByRole("combobox", { name: "Kind", exact: true }).selectOption(kind);
        await expect(panel.getByRole("button", { name: "Remove this agent" })).toBeVisible();
    }

    /** The field of the selected agent's variable, in the Agent tab. */
    variable(name: string): Locator {
        return this.page.getByRole("tabpanel", { name: "Agent" }).getByLabel(name, { exact: true });
    }
}

/** A test also fails if the page throws, or asks anything of another address. */
export const test = base.extend<{ studio: Studio }, { tab: Page }>({
    // A new browser window costs more than most tests, so they share one.
    tab: [
        async ({ browser }, run, { project }) => {
            const context = await browser.newContext({ viewport: project.use.viewport });
            await run(await context.newPage());
        },
        { scope: "worker" },
    ],
    context: ({ tab }, run) => run(tab.context()),
    page: ({ tab }, run) => run(tab),
    studio: async ({ page }, run) => {
        const studio = new Studio(page);
        const troubles: string[] = [];
        page.on("pageerror", (error) => troubles.push(error.stack ?? error.message));
        page.on("request", (request) => {
            if (!/^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url())) troubles.push(request.url());
        });
        await run(studio);
        await page.evaluate(
            () => location.protocol === "http:" && [localStorage, sessionStorage].forEach((each) => each.clear()),
        );
        await page.goto("about:blank");
        page.removeAllListeners("pageerror").removeAllListeners("request");
        await studio.stop();
        rmSync(studio.folder, { recursive: true });
        expect(troubles).toEqual([]);
    },
});

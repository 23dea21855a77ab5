import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const chromium = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
    workers: 1,
    reporter: "list",
    // Long, as other suites share the machine. Nothing waits for a fixed time.
    timeout: 120_000,
    expect: { timeout: 30_000 },
    projects: [
        { name: "tests", testDir: "tests" },
        { name: "bench", testDir: "../bench", testMatch: "studio.mts" },
    ],
    use: {
        viewport: { width: 1366, height: 768 },
        actionTimeout: 30_000,
        launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
    },
});

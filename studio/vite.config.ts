import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

export default defineConfig({
    // Every request needs the token, so the whole page is one file.
    plugins: [viteSingleFile()],
    // The libraries' "use client" means nothing in a page that only a browser renders.
    build: { rolldownOptions: { checks: { moduleLevelDirective: false } } },
});

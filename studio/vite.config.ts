import { defineConfig } from "vite";

// The files are embedded in the program, so their names are fixed and there is one script.
export default defineConfig({
    base: "./",
    build: {
        chunkSizeWarningLimit: 2000,
        modulePreload: false,
        rolldownOptions: { output: { entryFileNames: "studio.js", assetFileNames: "studio[extname]" } },
    },
});

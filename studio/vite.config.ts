import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

// Every request needs the token, so the whole page is one file.
export default defineConfig({ plugins: [viteSingleFile()] });

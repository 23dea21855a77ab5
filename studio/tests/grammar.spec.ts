/** The TextMate grammar, read by the tokenizer of VS Code. */
import { expect, test } from "@playwright/test";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import oniguruma from "vscode-oniguruma";
import textmate, { type IGrammar } from "vscode-textmate";
import { ROOT } from "./harness";

const read = (path: string): string => readFileSync(join(ROOT, path), "utf8");
let grammar: IGrammar;

test.beforeAll(async () => {
    await oniguruma.loadWASM(
        readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")),
    );
    const raw = textmate.parseRawGrammar(read("editors/vscode/etho.tmLanguage.json"), "etho.json");
    const registry = new textmate.Registry({
        onigLib: Promise.resolve(oniguruma),
        loadGrammar: () => Promise.resolve(raw),
    });
    grammar = await registry.addGrammar(raw);
});

/** Each piece of a line that has a scope, with the first two parts of its innermost one. */
function scoped(line: string): [string, string][] {
    return grammar
        .tokenizeLine(line, textmate.INITIAL)
        .tokens.filter(({ scopes }) => scopes.length > 1)
        .map(({ startIndex, endIndex, scopes }) => [
            line.slice(startIndex, endIndex),
            scopes[scopes.length - 1].split(".", 2).join("."),
        ]);
}

test("each word of the lexer is marked where it is a keyword", () => {
    const words = [...read("src/syntax/token.h").matchAll(/X\(\w+, "(\w+)"\)/g)].map((found) => found[1]);
    const marked = read("tests/cli/every_word.etho")
        .split("\n")
        .flatMap(scoped)
        .filter(([, scope]) => /^(keyword|storage|constant|support)/.test(scope))
        .flatMap(([text]): string[] => text.match(/[a-z]+/g) ?? []);
    expect(words.length).toBeGreaterThan(100);
    expect(words.filter((word) => !marked.includes(word))).toEqual([]);
});

test("the same words are plain where they name variables", () => {
    const keywords = (line: string): string[] =>
        scoped(line).flatMap(([text, scope]) => (/^(keyword.control|storage)/.test(scope) ? [text] : []));
    expect(keywords("score += state.size * weight; at.x = times")).toEqual([]);
    expect(keywords("var rate = 1; check score > rate")).toEqual(["var", "check"]);
});

test("texts hold escapes and values, and end with their line", () => {
    expect(scoped('log "a\\{ #{n + 1}" # why')).toEqual([
        ["log", "keyword.control"],
        ['"', "string.quoted"],
        ["a", "string.quoted"],
        ["\\{", "constant.character"],
        [" #", "string.quoted"],
        ["{", "punctuation.section"],
        ["n", "variable.other"],
        [" ", "meta.embedded"],
        ["+", "keyword.operator"],
        [" ", "meta.embedded"],
        ["1", "constant.numeric"],
        ["}", "punctuation.section"],
        ['"', "string.quoted"],
        ["# why", "comment.line"],
    ]);
    expect(grammar.tokenizeLine('log "open {hole', textmate.INITIAL).ruleStack.depth).toBe(1);
});

/** How the keys behave: indents, brackets, comments and searching. Undo is the page's, so none is added here. */
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit, type IndentContext } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** As the last line above that is not blank, and one step in after a bracket that opens, or out before one that closes. */
function indentAt(context: IndentContext, offset: number): number {
    let above = context.lineAt(offset, -1);
    if (above.from === offset) above = { ...above, text: "" };
    while (!above.text.trim() && above.from > 0) above = context.lineAt(above.from - 1, -1);
    const steps = Number(/[{([]\s*$/.test(above.text)) - Number(/^\s*[})\]]/.test(context.textAfterPos(offset)));
    return Math.max(context.lineIndent(above.from, -1) + steps * context.unit, 0);
}

const spelling = {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*[})\]]$/,
};

export const typing = [
    EditorState.languageData.of(() => [spelling]),
    indentUnit.of("    "),
    indentService.of(indentAt),
    indentOnInput(),
    closeBrackets(),
    bracketMatching(),
    search({ top: true }),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, indentWithTab]),
];

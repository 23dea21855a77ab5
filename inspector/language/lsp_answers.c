/* The engine's answers about a document, in the protocol's shapes. */
#include "json_text.h"
#include "language/formatting.h"
#include "language/lsp_server.h"

#include <stdlib.h>
#include <string.h>

/* The protocol's CompletionItemKind and SymbolKind. */
static const struct {
    int completion, symbol;
} kinds[] = {
    [ETHO_TERM_KEYWORD] = {14, 20},   [ETHO_TERM_FILE] = {9, 1},       [ETHO_TERM_WORLD] = {9, 3},
    [ETHO_TERM_KIND] = {7, 5},        [ETHO_TERM_BEHAVIOUR] = {8, 11}, [ETHO_TERM_TYPE] = {22, 23},
    [ETHO_TERM_ENUM] = {13, 10},      [ETHO_TERM_MEMBER] = {20, 22},   [ETHO_TERM_EVENT] = {23, 24},
    [ETHO_TERM_CONST] = {21, 14},     [ETHO_TERM_FUNCTION] = {3, 12},  [ETHO_TERM_TREE] = {2, 6},
    [ETHO_TERM_STATE] = {20, 22},     [ETHO_TERM_VARIABLE] = {5, 8},   [ETHO_TERM_LOCAL] = {6, 13},
    [ETHO_TERM_PARAMETER] = {10, 13},
};

static json_t *no_answer(etho_status status) { return status == ETHO_ERR_MEMORY ? NULL : json_null(); }

json_t *etho_lsp_complete(etho_question *asked) {
    etho_completions found;
    etho_status status = etho_analysis_complete(asked->program, asked->document->path, asked->place, &found);
    if (status != ETHO_OK) return no_answer(status);
    json_t *items = json_array();
    for (size_t i = 0; i < found.count; i++) {
        const etho_term *each = &found.terms[i];
        json_array_append_new(items,
                              json_pack("{sssisososo}", "label", each->name, "kind", kinds[each->sort].completion,
                                        "detail", etho_json_text(each->signature), "documentation",
                                        etho_json_text(each->doc), "sortText", json_sprintf("%06zu", i)));
    }
    return json_pack("{sbso}", "isIncomplete", false, "items", items);
}

/* Comments are plain text, so each mark that Markdown could act on gets a backslash. */
static json_t *markdown_of(const etho_term *term) {
    char *doc = malloc(2 * strlen(term->doc) + 1), *end = doc;
    if (!doc) return NULL;
    for (const char *next = term->doc; *next; *end++ = *next++) {
        if (strchr("\\`*_[]<>#&|~", *next)) *end++ = '\\';
    }
    *end = 0;
    json_t *text = *term->signature ? json_sprintf("```etho\n%s\n```\n%s", term->signature, doc) : json_string(doc);
    free(doc);
    return text;
}

json_t *etho_lsp_hover(etho_question *asked) {
    etho_text_range word;
    etho_term term;
    etho_status status = etho_analysis_explain(asked->program, asked->document->path, asked->place, &word, &term);
    if (status != ETHO_OK) return no_answer(status);
    bool is_rich = asked->server->shows_markdown;
    json_t *value = is_rich
                        ? markdown_of(&term)
                        : json_sprintf("%s%s%s", term.signature, *term.signature && *term.doc ? "\n\n" : "", term.doc);
    return json_pack("{s{ssso}so}", "contents", "kind", is_rich ? "markdown" : "plaintext", "value", value, "range",
                     etho_lines_range(&asked->lines, word));
}

json_t *etho_lsp_definition(etho_question *asked) {
    etho_text_range word;
    etho_term term;
    etho_status status = etho_analysis_explain(asked->program, asked->document->path, asked->place, &word, &term);
    if (status != ETHO_OK || !term.file[0] || term.file[0] == '<') return no_answer(status);
    size_t length;
    const char *text = etho_analysis_text(asked->program, term.file, &length);
    etho_lines lines;
    if (!etho_lines_find(&lines, text, length)) return NULL;
    json_t *location = json_pack("{soso}", "uri", etho_lsp_uri(asked->server, term.file), "range",
                                 etho_lines_range(&lines, term.declared));
    free(lines.starts);
    return location;
}

/* Takes the headings of one depth from `*next`, each with those inside it. */
static json_t *nested_symbols(etho_lines *in, const etho_heading **next, const etho_heading *end, uint32_t depth) {
    json_t *list = json_array();
    while (*next != end && (*next)->depth >= depth) {
        const etho_heading *each = (*next)++;
        json_t *symbol = json_pack("{sssiso}", "name", each->term.name, "kind", kinds[each->term.sort].symbol, "range",
                                   etho_lines_range(in, each->whole));
        json_object_set_new(symbol, "selectionRange", etho_lines_range(in, each->term.declared));
        json_object_set_new(symbol, "children", nested_symbols(in, next, end, depth + 1));
        json_array_append_new(list, symbol);
    }
    return list;
}

static json_t *flat_symbols(etho_question *asked, const etho_heading *headings, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const etho_term *term = &headings[i].term;
        json_array_append_new(list, json_pack("{sssis{sOso}}", "name", term->name, "kind", kinds[term->sort].symbol,
                                              "location", "uri", asked->document->uri, "range",
                                              etho_lines_range(&asked->lines, headings[i].whole)));
    }
    return list;
}

json_t *etho_lsp_symbols(etho_question *asked) {
    const etho_heading *headings;
    size_t count;
    etho_status status = etho_analysis_headings(asked->program, asked->document->path, &headings, &count);
    if (status != ETHO_OK) return no_answer(status);
    return count && asked->server->nests_symbols ? nested_symbols(&asked->lines, &headings, headings + count, 0)
                                                 : flat_symbols(asked, headings, count);
}

json_t *etho_lsp_format(etho_question *asked) {
    json_t *formatted;
    const etho_text_positions *old = &asked->lines.text;
    if (old->length > ETHO_LSP_MAX_SOURCE_BYTES) return json_null();
    etho_status status = etho_format_json(old->text, old->length, &formatted);
    if (status != ETHO_OK) return no_answer(status);
    json_t *whole = etho_lines_range(&asked->lines, (etho_text_range){0, (uint32_t)old->length});
    json_t *edits = json_pack("[{sosO}]", "range", whole, "newText", formatted);
    if (json_equal(formatted, asked->document->text)) json_array_clear(edits);
    json_decref(formatted);
    return edits;
}

/* What the page's text pane asks. Its types are in studio/src/text/requests.ts. */
#include "language/formatting.h"
#include "request.h"
#include "text_positions.h"

static const char *const sort_names[] = {
    [ETHO_TERM_KEYWORD] = "keyword",     [ETHO_TERM_FILE] = "file",           [ETHO_TERM_WORLD] = "world",
    [ETHO_TERM_KIND] = "kind",           [ETHO_TERM_BEHAVIOUR] = "behaviour", [ETHO_TERM_TYPE] = "type",
    [ETHO_TERM_ENUM] = "enum",           [ETHO_TERM_MEMBER] = "member",       [ETHO_TERM_EVENT] = "event",
    [ETHO_TERM_CONST] = "const",         [ETHO_TERM_FUNCTION] = "function",   [ETHO_TERM_TREE] = "tree",
    [ETHO_TERM_STATE] = "state",         [ETHO_TERM_VARIABLE] = "variable",   [ETHO_TERM_LOCAL] = "local",
    [ETHO_TERM_PARAMETER] = "parameter",
};

static json_int_t offset_of(etho_text_positions *in, size_t byte) {
    return (json_int_t)etho_units_from_bytes(in, byte);
}

typedef struct painting {
    etho_text_positions text;
    json_t *numbers;
    bool has_failed;
} painting;

static void paint(void *context, etho_text_range range, etho_style style) {
    painting *it = context;
    it->has_failed |= json_array_append_new(it->numbers, json_integer(offset_of(&it->text, range.start))) ||
                      json_array_append_new(it->numbers, json_integer(offset_of(&it->text, range.end))) ||
                      json_array_append_new(it->numbers, json_integer(style));
}

static json_t *highlight(etho_request *request) {
    painting it = {0};
    if (!etho_unpack(request, "{ss%}", "text", &it.text.text, &it.text.length)) return NULL;
    it.numbers = json_array();
    if (etho_highlight(NULL, it.text.text, it.text.length, paint, &it) == ETHO_OK && !it.has_failed)
        return json_pack("{so}", "pieces", it.numbers);
    json_decref(it.numbers);
    return NULL;
}

static json_t *format(etho_request *request) {
    const char *text;
    size_t length;
    json_t *formatted;
    if (!etho_unpack(request, "{ss%}", "text", &text, &length)) return NULL;
    etho_status status = etho_format_json(text, length, &formatted);
    if (status == ETHO_ERR_PROGRAM)
        return etho_refuse(request, "The text cannot be tidied while it has syntax errors, or would grow too large.");
    return status == ETHO_OK ? json_pack("{so}", "text", formatted) : NULL;
}

/* A place in a file of the program. */
typedef struct inquiry {
    etho_analysis *program;
    const char *file;
    etho_text_positions text;
    uint32_t place;
} inquiry;

static json_t *inquire(etho_request *request, json_t *answer(inquiry *asked)) {
    inquiry asked = {0};
    json_int_t offset;
    if (!etho_unpack(request, "{sssI}", "file", &asked.file, "offset", &offset)) return NULL;
    if (etho_analyse(&request->compile, request->main_file, NULL, 0, &asked.program) != ETHO_OK) return NULL;
    asked.text.text = etho_analysis_text(asked.program, asked.file, &asked.text.length);
    asked.place = (uint32_t)etho_bytes_from_units(&asked.text, (size_t)offset);
    json_t *reply = asked.text.text ? answer(&asked) : etho_refuse(request, "That file is no part of the program.");
    etho_analysis_free(asked.program);
    return reply;
}

static json_t *term_json(const etho_term *term) {
    return json_pack("{sosssoso}", "name", etho_json_text(term->name), "sort", sort_names[term->sort], "signature",
                     etho_json_text(term->signature), "doc", etho_json_text(term->doc));
}

static json_t *completions(inquiry *asked) {
    etho_completions found;
    if (etho_analysis_complete(asked->program, asked->file, asked->place, &found) == ETHO_ERR_MEMORY) return NULL;
    json_t *terms = json_array();
    for (size_t i = 0; i < found.count; i++) json_array_append_new(terms, term_json(&found.terms[i]));
    return json_pack("{sIso}", "from", offset_of(&asked->text, found.replaced.start), "terms", terms);
}

static json_t *explanation(inquiry *asked) {
    etho_text_range word;
    etho_term term;
    etho_status status = etho_analysis_explain(asked->program, asked->file, asked->place, &word, &term);
    if (status != ETHO_OK) return status == ETHO_ERR_MEMORY ? NULL : json_object();
    etho_text_positions home = {0};
    home.text = etho_analysis_text(asked->program, term.file, &home.length);
    json_int_t from = offset_of(&asked->text, word.start), to = offset_of(&asked->text, word.end);
    return json_pack("{s{sIsIsososI}}", "word", "from", from, "to", to, "term", term_json(&term), "file",
                     etho_json_text(term.file), "declaredAt", offset_of(&home, term.declared.start));
}

static json_t *complete(etho_request *request) { return inquire(request, completions); }
static json_t *explain(etho_request *request) { return inquire(request, explanation); }

static const etho_route routes[] = {
    {"text/highlight", highlight, ETHO_NEEDS_NOTHING},
    {"text/format", format, ETHO_NEEDS_NOTHING},
    {"text/complete", complete, ETHO_NEEDS_NOTHING},
    {"text/explain", explain, ETHO_NEEDS_NOTHING},
    {0},
};

const etho_service etho_language_service = {.routes = routes};

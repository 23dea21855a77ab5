#include "syntax/parser.h"

bool etho_at_assignment(const parser *p) {
    const token *next = &p->second;
    if (!at(p, TOKEN_NAME) || next->starts_line) return false;
    if (next->kind == TOKEN_ASSIGN || next->kind == TOKEN_DOT) return true;
    if (next->kind == TOKEN_OPEN_BRACKET) return !p->now.word || touches(p->now.at, next->at);
    return (next->word == WORD_MAX || next->word == WORD_MIN) && p->third.kind == TOKEN_ASSIGN &&
           p->now.word != WORD_LET && p->now.word != WORD_VAR;
}

/* Whether what comes belongs outside these braces, by its first word and its indent: then a `}` is missing. */
static bool at_outer_item(const parser *p, const braces *list) {
    if (!p->now.starts_line || p->now.indent > list->opener.indent || etho_at_assignment(p)) return false;
    if (!continues_with(&p->second, TOKEN_NAME) && !continues_with(&p->second, TOKEN_OPEN_BRACE)) return false;
    switch (p->now.word) {
    case WORD_AGENT:
    case WORD_BEHAVIOUR:
    case WORD_CONST:
    case WORD_ENUM:
    case WORD_EVENT:
    case WORD_EXTERN:
    case WORD_FUNC:
    case WORD_WORLD: return true;
    case WORD_ON:
    case WORD_RULE:
    case WORD_TREE: return list->content == HOLDS_STATEMENTS;
    default: return false;
    }
}

static void report_unclosed(parser *p, const braces *list) {
    p->in.file->is_garbled = true;
    if (p->reported_unclosed || p->in.memory->failed) return;
    p->reported_unclosed = true;
    span opener = p->misaligned_brace.start ? p->misaligned_brace : list->opener.at;
    etho_error(p->in.errors, opener, "this '{' is never closed; a '}' is missing");
}

braces etho_braces_open(parser *p, brace_content content) {
    braces list = {.content = content, .opener = p->now};
    etho_parse_descend(p);
    list.is_open = accept(p, TOKEN_OPEN_BRACE);
    if (!list.is_open) etho_parse_expected(p, "'{'", NULL);
    return list;
}

static bool close_braces(parser *p, const braces *list) {
    if (at(p, TOKEN_CLOSE_BRACE)) {
        if (p->now.starts_line && p->now.indent < list->opener.indent && !p->misaligned_brace.start)
            p->misaligned_brace = list->opener.at;
        advance(p);
        return true;
    }
    if (p->now.kind != TOKEN_END && !at_outer_item(p, list)) return false;
    report_unclosed(p, list);
    return true;
}

bool etho_braces_next(parser *p, braces *list) {
    while (accept(p, TOKEN_SEMICOLON)) continue;
    if (list->content == HOLDS_DECLARATIONS) {
        if (p->now.kind == TOKEN_END) return false;
        p->misaligned_brace = (span){0, 0};
        p->reported_unclosed = false;
    } else if (!list->is_open || close_braces(p, list)) {
        p->nesting--;
        return false;
    }
    list->item_start = p->now.at.start;
    p->floor_divide = (span){0, 0};
    /* That line end has done its work, and an error at this token is not about the line before. */
    p->now.starts_line = false;
    return true;
}

static void skip_item(parser *p, const braces *list) {
    for (size_t depth = 0; p->now.kind != TOKEN_END; advance(p)) {
        bool goes_on = p->now.word == WORD_ELSE || p->now.word == WORD_FINALLY || p->now.kind == TOKEN_OPEN_BRACE;
        bool has_moved = p->now.at.start != list->item_start;
        if (!depth && has_moved && !goes_on && at_statement_end(p)) return;
        if (p->now.kind == TOKEN_OPEN_BRACE) depth++;
        if (p->now.kind == TOKEN_CLOSE_BRACE && depth) depth--;
        /* An open text may have swallowed the `}` of its line. */
        if (p->now.kind == TOKEN_BAD) p->reported_unclosed = true;
    }
    p->reported_unclosed = true;
}

static void expect_item_end(parser *p) {
    if (at_statement_end(p) || p->last_kind == TOKEN_CLOSE_BRACE) return;
    bool follows_number = p->last_kind == TOKEN_INT || p->last_kind == TOKEN_DECIMAL;
    if (follows_number && (at_word(p, WORD_S) || at_word(p, WORD_MS)))
        etho_parse_fail(p, p->now.at, "a duration is not a value; store a number, and write 'wait n seconds'");
    else
        etho_parse_expected(p, "a line end or ';'", NULL);
}

static void note_loss(parser *p, const braces *list) {
    ast_file *file = p->in.file;
    uint32_t start = list->item_start;
    while (file->losses.count && file->losses.items[file->losses.count - 1].at.start >= start) file->losses.count--;
    while (file->sends.count && file->sends.items[file->sends.count - 1]->at.start >= start) file->sends.count--;
    ast_loss lost = {since(p, (span){start, 0}), list->content == HOLDS_STATEMENTS};
    if (p->last.start >= start) (void)ARENA_PUSH(p->in.memory, file->losses, lost);
}

bool etho_braces_keep(parser *p, const braces *list) {
    if (!p->failed) expect_item_end(p);
    if (!p->failed) return true;
    skip_item(p, list);
    note_loss(p, list);
    p->failed = false;
    return false;
}

#include "syntax/parser.h"

#include <stdio.h>

#include "base/nearest.h"

enum { LONGEST_QUOTE = 40 };

static uint32_t line_of(const parser *p, span where) { return etho_source_line(&p->in.errors->sources, where).number; }

/* Whether this is the first error of its statement, and one that the source is to blame for. */
static bool start_failing(parser *p) {
    bool is_first = !p->failed && !p->in.memory->failed;
    p->failed = true;
    return is_first;
}

void etho_parse_fail(parser *p, span where, const char *format, ...) {
    if (!start_failing(p)) return;
    va_list arguments;
    va_start(arguments, format);
    etho_report(p->in.errors, true, where, NULL, format, arguments);
    va_end(arguments);
}

static const char *nearest_word(const token *found, const word *words) {
    if (found->kind != TOKEN_NAME || !words) return NULL;
    nearest search = etho_nearest_start(found->text);
    for (; *words; words++) etho_nearest_offer(&search, etho_word_text(*words));
    return etho_nearest_best(&search);
}

void etho_parse_expected(parser *p, const char *what, const word *words) {
    if (!start_failing(p)) return;
    reporter *errors = p->in.errors;
    const token *found = &p->now;
    const source_file *source = p->in.file->source;
    if (p->floor_divide.start && line_of(p, p->floor_divide) == line_of(p, p->last))
        etho_error(errors, p->floor_divide, "expected %s after this division; a comment starts with '#', not '//'",
                   what);
    else if (found->kind == TOKEN_BAD)
        etho_error(errors, found->at, "%s", found->text);
    else if (found->kind == TOKEN_END)
        etho_error(errors, p->last, "expected %s, but the file ends", what);
    else if (found->starts_line)
        etho_error(errors, p->last, "expected %s, but the line ends", what);
    else
        etho_error_suggest(errors, found->at, nearest_word(found, words), "expected %s, found '%.*s'", what,
                           (int)MIN(found->at.length, LONGEST_QUOTE), source->text + (found->at.start - source->base));
}

void etho_parse_word(parser *p, word which) {
    if (accept_word(p, which)) return;
    char quoted[LONGEST_QUOTE];
    snprintf(quoted, sizeof quoted, "'%s'", etho_word_text(which));
    etho_parse_expected(p, quoted, (const word[]){which, NOT_A_WORD});
}

ast_name etho_parse_label(parser *p, const char *what) {
    ast_name name = {p->now.text, p->now.at};
    if (!accept(p, TOKEN_NAME)) etho_parse_expected(p, what, NULL);
    return name;
}

ast_name etho_parse_name(parser *p, const char *what) {
    if (p->now.word && p->now.word <= LAST_RESERVED_WORD)
        etho_parse_fail(p, p->now.at, "expected %s, but '%s' is a reserved word", what, p->now.text);
    return etho_parse_label(p, what);
}

void etho_parse_descend(parser *p) {
    if (++p->nesting > MAX_NESTING)
        etho_parse_fail(p, p->now.at, "this is nested too deeply; the limit is %d levels", MAX_NESTING);
}

void etho_parse_count(parser *p, size_t nodes) {
    p->nodes->used += nodes;
    if (p->nodes->used <= p->nodes->limit || p->in.is_stopped) return;
    etho_error(p->in.errors, p->last, "the program is too large: it passes the limit of %lu nodes here",
               (unsigned long)p->nodes->limit);
    p->in.is_stopped = p->in.errors->muted = true;
}

static token_kind closer_of(const token *opener) {
    return opener->kind == TOKEN_OPEN_PAREN ? TOKEN_CLOSE_PAREN : TOKEN_CLOSE_BRACKET;
}

void etho_parse_close(parser *p, const token *opener) {
    if (accept(p, closer_of(opener)) || p->failed) return;
    bool is_paren = opener->kind == TOKEN_OPEN_PAREN;
    bool has_left = at_statement_end(p) || at(p, TOKEN_OPEN_BRACE) || line_of(p, p->now.at) != line_of(p, p->last);
    if (has_left && !at(p, TOKEN_BAD))
        etho_parse_fail(p, opener->at, "this '%c' is never closed, or a ',' is missing inside it",
                        is_paren ? '(' : '[');
    else if (at(p, TOKEN_ASSIGN))
        etho_parse_fail(p, p->now.at, "'=' cannot stand here; compare with '==', or name an argument with ':'");
    else
        etho_parse_expected(p, is_paren ? "',' or ')'" : "',' or ']'", NULL);
}

bool etho_parse_more(parser *p, const token *opener) {
    bool is_first = p->last.start == opener->at.start;
    if ((is_first || accept(p, TOKEN_COMMA)) && !at(p, closer_of(opener))) return !p->failed;
    etho_parse_close(p, opener);
    return false;
}

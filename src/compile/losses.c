/* Code beside a syntax error is still checked. This tells which of its errors could follow from what the parser
 * dropped, and so must not be reported. */
#include "compile/compiler.h"
#include "syntax/tokens.h"

/* A larger file gets only its syntax errors, as a list of its tokens could take gigabytes. */
enum { MOST_BYTES_WITH_LOSSES = 4 << 20 };

/* Where a dropped declaration may have hidden another of the same name. */
typedef struct shadow {
    span reach;
    const struct shadow *next;
} shadow;

static bool is_declaring_word(word first) {
    return first == WORD_LET || first == WORD_BLOCK || first == WORD_VAR || first == WORD_CONST || first == WORD_FUNC ||
           first == WORD_CIRCUIT || first == WORD_TREE || first == WORD_RULE || first == WORD_FIELD;
}

/* `use`, `has` and `needs` bring in names that they do not spell. An unknown word may be a slip for one of them. */
static bool may_bring_names(const token *first, size_t count) {
    if (first->word == WORD_USE || first->word == WORD_HAS || first->word == WORD_NEEDS) return true;
    bool is_owner = first->word == WORD_BEHAVIOUR || first->word == WORD_AGENT;
    if (first->word && !is_owner) return false;
    for (size_t i = 1; i < count; i++) {
        if (first[i].word == WORD_NEEDS) return true;
    }
    if (is_owner || count < 2 || (first[1].kind != TOKEN_NAME && first[1].kind != TOKEN_TEXT)) return false;
    return count == 2 || first[2].kind == TOKEN_COMMA || first[2].kind == TOKEN_OPEN_PAREN;
}

/* For each token, the end of the innermost braces around it. */
static const uint32_t *ends_of_braces(compiler *c, const token_list *list) {
    uint32_t *ends = ARENA_NEW(&c->work, uint32_t, list->tokens.count), end = UINT32_MAX;
    ARRAY(uint32_t) outer = {0};
    for (size_t i = list->tokens.count; ends && i-- > 0;) {
        const token *each = &list->tokens.items[i];
        if (each->kind == TOKEN_CLOSE_BRACE && ARENA_PUSH(&c->work, outer, end)) end = each->at.start;
        if (each->kind == TOKEN_OPEN_BRACE && outer.count) end = outer.items[--outer.count];
        ends[i] = end;
    }
    return ends;
}

static void add_shadow(compiler *c, const char *name, span reach) {
    shadow *added = ARENA_NEW(&c->work, shadow, 1);
    if (!added) return;
    *added = (shadow){reach, etho_map_get(&c->shadows, name)};
    etho_map_put(&c->work, &c->shadows, name, added);
}

static void note_loss(compiler *c, const ast_loss *lost, const token *first, size_t count, uint32_t braces_end) {
    for (; count && first->kind != TOKEN_NAME; count--) first++;
    if (!count) return;
    if (!lost->is_statement && may_bring_names(first, count)) c->errors.muted = true;
    for (size_t i = 0; i < count; i++) {
        if (first[i].kind == TOKEN_NAME) etho_map_put(&c->work, &c->lost_names, first[i].text, c);
    }
    if (first->word == WORD_WAIT) etho_map_put(&c->work, &c->lost_names, "sender", c);
    size_t named = 1;
    while (named < count && first[named].kind != TOKEN_NAME) named++;
    if (named == count || !is_declaring_word(first->word)) return;
    span rest_of_braces = {first->at.start, braces_end - first->at.start};
    add_shadow(c, first[named].text, lost->is_statement ? rest_of_braces : (span){0, UINT32_MAX});
}

static void note_losses_of(compiler *c, const ast_file *file) {
    token_list list;
    const uint32_t *ends = etho_tokenize(&c->work, file->source, &list) ? ends_of_braces(c, &list) : NULL;
    for (size_t i = 0; ends && i < file->losses.count && i <= MAX_DIAGNOSTICS; i++) {
        const ast_loss *lost = &file->losses.items[i];
        size_t first = etho_token_from(&list, lost->at.start), end = etho_token_from(&list, span_end(lost->at));
        note_loss(c, lost, &list.tokens.items[first], end - first, ends[first]);
    }
}

void etho_note_losses(compiler *c) {
    for (size_t i = 0; i < c->files.count; i++) {
        const ast_file *file = c->files.items[i];
        bool is_too_large = file->losses.count && file->source->length > MOST_BYTES_WITH_LOSSES;
        c->errors.muted |= file->is_garbled || file->losses.count > MAX_DIAGNOSTICS || is_too_large;
        if (file->losses.count && !is_too_large) note_losses_of(c, file);
    }
}

bool etho_is_lost(const compiler *c, const char *name) { return etho_map_get(&c->lost_names, name); }

bool etho_keeps_quiet(const compiler *c, ast_name unknown) {
    return etho_reporter_full(&c->errors) || etho_is_lost(c, unknown.text);
}

bool etho_is_shadowed(const compiler *c, ast_name name) {
    if (!c->shadows.count || in_library(c)) return false;
    const shadow *each = etho_map_get(&c->shadows, name.text);
    while (each && name.at.start - each->reach.start >= each->reach.length) each = each->next;
    return each;
}

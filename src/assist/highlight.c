#include <string.h>

#include "assist/reading.h"

enum { NO_STYLE = -1 };

/* A name alone does not tell, as in `heard(Push)`, so this goes by how kinds and events are usually spelt. */
static bool looks_like_type(const char *name) {
    return name[0] >= 'A' && name[0] <= 'Z' && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

static int style_of_word(const token *of, unsigned role) {
    if (role & ROLE_TYPE) return ETHO_STYLE_TYPE;
    if (role & ROLE_CALL) return ETHO_STYLE_CALL;
    if (role & ROLE_UNIT || of->word == WORD_TRUE || of->word == WORD_FALSE || of->word == WORD_NONE)
        return ETHO_STYLE_LITERAL;
    if ((of->word && !(role & ROLE_NAME)) || of->word == WORD_WORLD || !strcmp(of->text, "self"))
        return ETHO_STYLE_KEYWORD;
    return looks_like_type(of->text) ? ETHO_STYLE_TYPE : NO_STYLE;
}

static int style_of(const reading *in, size_t i) {
    const token *of = &in->list.tokens.items[i];
    switch (of->kind) {
    case TOKEN_NAME: return style_of_word(of, in->roles[i]);
    case TOKEN_INT:
    case TOKEN_DECIMAL: return ETHO_STYLE_LITERAL;
    case TOKEN_TEXT:
    case TOKEN_TEXT_HEAD:
    case TOKEN_TEXT_MIDDLE:
    case TOKEN_TEXT_TAIL: return ETHO_STYLE_TEXT;
    case TOKEN_BAD: return *span_text(in->list.source, of->at) == '"' ? ETHO_STYLE_TEXT : NO_STYLE;
    default: return NO_STYLE;
    }
}

static void paint_all(const reading *in, size_t length, etho_paint *paint, void *context) {
    for (size_t i = 0; i < in->list.tokens.count; i++) {
        const token *each = &in->list.tokens.items[i];
        for (uint32_t k = 0; k < each->comment_count; k++)
            paint(context, range_in_text(in->list.source, length, in->list.comments[each->first_comment + k]),
                  ETHO_STYLE_COMMENT);
        int style = style_of(in, i);
        if (style != NO_STYLE) paint(context, range_in_text(in->list.source, length, each->at), (etho_style)style);
    }
}

etho_status etho_highlight(const etho_allocator *allocator, const char *text, size_t length, etho_paint *paint,
                           void *context) {
    if ((!text && length) || !paint) return ETHO_ERR_ARGUMENT;
    arena memory = {.allocator = allocator ? *allocator : (etho_allocator){0}};
    reporter silent = {.muted = true};
    reading read;
    const ast_file *file = etho_parse_text(&memory, &silent, "", text, length);
    bool is_read = file && etho_read_roles(&memory, file, &read);
    if (is_read) paint_all(&read, length, paint, context);
    etho_arena_free(&memory);
    return is_read ? ETHO_OK : ETHO_ERR_MEMORY;
}

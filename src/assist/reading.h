/* One text, parsed by itself, with the part that each token plays. Most words are keywords only in their place, so
 * only the syntax tree can tell. */
#ifndef ETHO_ASSIST_READING_H
#define ETHO_ASSIST_READING_H

#include "base/diagnostics.h"
#include "etho/assist.h"
#include "syntax/tokens.h"

typedef enum token_role {
    ROLE_NAME = 1 << 0, /* No keyword, whatever its spelling. So are the next two. */
    ROLE_TYPE = 1 << 1,
    ROLE_CALL = 1 << 2,
    ROLE_UNIT = 1 << 3, /* The `s` of `2s`. */
    ROLE_STARTS_VALUE = 1 << 4,
    ROLE_STARTS_ITEM = 1 << 5, /* Of a list of declarations or statements. */
    ROLE_CLINGS_LEFT = 1 << 6, /* An operator that has no space on that side. */
    ROLE_CLINGS_RIGHT = 1 << 7,

    NAMING_ROLES = ROLE_NAME | ROLE_TYPE | ROLE_CALL
} token_role;

typedef struct reading {
    token_list list;
    const ast_file *file;
    uint8_t *roles; /* For each token. Those of what had a syntax error have none. */
} reading;

/* False when memory is refused. */
bool etho_read_roles(arena *memory, const ast_file *file, reading *into);
/* NULL when memory is refused. */
const ast_file *etho_parse_text(arena *memory, reporter *errors, const char *name, const char *text, size_t length);

static inline word keyword_at(const reading *in, size_t i) {
    return in->roles[i] & NAMING_ROLES ? NOT_A_WORD : (word)in->list.tokens.items[i].word;
}

/* `length` is that of the text as it was given, which tells whether it had a byte-order mark. */
static inline etho_text_range range_in_text(const source_file *source, size_t length, span at) {
    uint32_t start = at.start - source->base + (uint32_t)(length - source->length);
    return (etho_text_range){start, start + at.length};
}

static inline uint32_t span_start_of(const source_file *source, size_t length, uint32_t place) {
    uint32_t mark = (uint32_t)(length - source->length);
    return source->base + MIN(MAX(place, mark) - mark, source->length);
}

#endif

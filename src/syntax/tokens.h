/* All the tokens of a source at once, for work that follows the text rather than the tree. */
#ifndef ETHO_SYNTAX_TOKENS_H
#define ETHO_SYNTAX_TOKENS_H

#include "syntax/token.h"

typedef struct token_list {
    const source_file *source;
    ARRAY(token) tokens; /* The last is a TOKEN_END. */
    const span *comments;
} token_list;

/* Reports no errors, and finds no tokens in what is not UTF-8 or past MAX_TOKENS. False when memory is refused. */
bool etho_tokenize(arena *memory, const source_file *source, token_list *list);
/* The index of the first token that starts there or later, or else that of the last. */
size_t etho_token_from(const token_list *list, uint32_t start);

static inline uint32_t span_end(span of) { return of.start + of.length; }
static inline const char *span_text(const source_file *in, span of) { return in->text + (of.start - in->base); }

#endif

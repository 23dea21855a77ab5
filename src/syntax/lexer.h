/* Cuts source into tokens, one at a time. */
#ifndef ETHO_SYNTAX_LEXER_H
#define ETHO_SYNTAX_LEXER_H

#include "base/diagnostics.h"
#include "base/map.h"
#include "syntax/token.h"

/* Brackets, semicolons and comments make no nodes, so without this a file of them could fill gigabytes with tokens. */
enum { MAX_TOKENS = 16000000 };

typedef struct lexer {
    arena *memory;
    reporter *errors;
    ast_file *file; /* Gives the source and receives the comments. */
    const char *next;
    name_map names; /* So that each spelling is stored, and matched against the words, once. */
    uint32_t indent;
    uint32_t open_brackets;
    uint32_t open_holes;
    const char *outer_hole; /* The `{` of the outermost open hole. */
    token_kind previous;
    size_t count, most; /* Of tokens and comments. `most` starts as MAX_TOKENS. */
    bool is_stopped;
} lexer;

void etho_lexer_start(lexer *in, arena *memory, reporter *errors, ast_file *file);
/* Gives TOKEN_END for ever at the end, once it is stopped, and once memory has been refused. */
void etho_lexer_next(lexer *in, token *out);

#endif

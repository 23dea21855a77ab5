/* What a compile can remember for editors: what each name means, each expression's type, and what is in scope.
 *
 * Only the survey is noted, since it meets all code once, as written. Without an index a note is one test. */
#ifndef ETHO_COMPILE_INDEX_H
#define ETHO_COMPILE_INDEX_H

#include "compile/compiler.h"

typedef enum named_sort { NAMED_SYMBOL, NAMED_MEMBER, NAMED_PARAMETER, NAMED_LOCAL, NAMED_STATE } named_sort;

typedef struct named_thing {
    named_sort sort;
    const char *name;
    const symbol *symbol;            /* Itself, or the one that has this member or parameter. */
    span declared;                   /* Of a local or a state. Nowhere for one such as `sender`. */
    value_type type;                 /* Of a local. */
    const struct named_thing *older; /* Of a local: the one before it in scope. */
} named_thing;

typedef struct mention {
    span at;
    const named_thing *means;
} mention;

/* A member, a statement or an expression, with what its code sees. */
typedef struct indexed_code {
    span at;
    value_type type; /* Its sort is 0 unless this is a sound expression. */
    const symbol *scope;
    const named_thing *locals; /* The newest. */
} indexed_code;

typedef struct used_file {
    span at; /* After `use`. */
    const char *path;
} used_file;

/* Code that waits for a declaration is surveyed again, so of two entries for one place the later counts. */
typedef struct source_index {
    arena memory;
    etho_program *program; /* Holds the symbols. It cannot run. */
    etho_diagnostics *diagnostics;
    ARRAY(const ast_file *) files;
    ARRAY(used_file) uses;
    ARRAY(mention) mentions;
    ARRAY(indexed_code) code;
} source_index;

/* compile.c. Errors in the source still give ETHO_OK. Whatever the status, end with etho_index_free. */
etho_status etho_compile_index(const etho_compile_def *def, const char *path, const char *text, size_t length,
                               source_index *index);
void etho_index_free(source_index *index);

struct local_name;
void etho_index_mention(compiler *c, span at, named_thing means);
void etho_index_use(compiler *c, span at, const char *path);
void etho_index_code(compiler *c, span at, value_type type);
void etho_index_binding(compiler *c, struct local_name *bound);
void etho_index_local(compiler *c, span at, const struct local_name *named, bool declares);

static inline bool is_indexing(const compiler *c) { return c->index && !c->expanding; }

static inline void note_symbol(compiler *c, ast_name name, const symbol *of) {
    if (is_indexing(c) && of) etho_index_mention(c, name.at, (named_thing){NAMED_SYMBOL, of->name, of, {0}, {0}, NULL});
}

/* An enum's member, or a parameter. */
static inline void note_part(compiler *c, ast_name name, named_sort sort, const symbol *of) {
    if (is_indexing(c)) etho_index_mention(c, name.at, (named_thing){sort, name.text, of, {0}, {0}, NULL});
}

static inline void note_state(compiler *c, ast_name name, span declared) {
    if (is_indexing(c))
        etho_index_mention(c, name.at, (named_thing){NAMED_STATE, name.text, NULL, declared, {0}, NULL});
}

/* Where the newest local is declared. */
static inline void note_declaration(compiler *c, ast_name name) {
    if (is_indexing(c)) etho_index_local(c, name.at, c->in.locals, true);
}

#endif

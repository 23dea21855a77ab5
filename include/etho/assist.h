/* What a text editor needs: types, meanings, completion, an outline, colours and layout. All but layout also work on
 * source that has errors. A place is a count of bytes from the start of its file, with any byte-order mark. */
#ifndef ETHO_ASSIST_H
#define ETHO_ASSIST_H

#include "etho/program.h"
#include "etho/snapshot.h"

/* From `start` up to, but without, `end`. */
typedef struct etho_text_range {
    uint32_t start, end;
} etho_text_range;

typedef enum etho_term_sort {
    ETHO_TERM_KEYWORD,
    ETHO_TERM_FILE, /* Or a library. */
    ETHO_TERM_WORLD,
    ETHO_TERM_KIND,
    ETHO_TERM_BEHAVIOUR,
    ETHO_TERM_TYPE, /* One that is built in. */
    ETHO_TERM_ENUM,
    ETHO_TERM_MEMBER, /* Of an enum. */
    ETHO_TERM_EVENT,
    ETHO_TERM_CONST,
    ETHO_TERM_FUNCTION, /* Or a named circuit. */
    ETHO_TERM_TREE,     /* Or anything else that runs: a rule, a handler, a host node. */
    ETHO_TERM_STATE,
    ETHO_TERM_VARIABLE, /* Or a field. */
    ETHO_TERM_LOCAL,
    ETHO_TERM_PARAMETER
} etho_term_sort;

/* What a word stands for. Its texts are empty, not NULL, where there is nothing to say. */
typedef struct etho_term {
    etho_term_sort sort;
    const char *name;
    const char *signature; /* As "var speed: float". */
    const char *doc;
    const char *file;         /* That declares it: a path, "<name>" for a standard library, or "" if it is built in. */
    etho_text_range declared; /* Its name in that file. */
} etho_term;

/* A compile that remembers what it found. Results last as long as it does. One thread may use it at a time. */
typedef struct etho_analysis etho_analysis;

/* As etho_compile_text, but errors in the source still give ETHO_OK. If `text` is NULL, the file is read. `def` may be
 * NULL, and cannot have a base. */
ETHO_API etho_status etho_analyse(const etho_compile_def *def, const char *name, const char *text, size_t length,
                                  etho_analysis **analysis);
/* Accepts NULL. */
ETHO_API void etho_analysis_free(etho_analysis *analysis);
/* NULL when there are none. */
ETHO_API const etho_diagnostics *etho_analysis_diagnostics(const etho_analysis *analysis);

/* Below, `file` is a path as diagnostics give it, or NULL for the first file. One that is no part of the program
 * gives NULL or ETHO_ERR_NAME. */
ETHO_API const char *etho_analysis_text(const etho_analysis *analysis, const char *file, size_t *length);
/* The type of the expression with just that range, brackets included, before its context converts it. Also that of
 * a name where a local, a block or a wire is declared. NULL if it is not known. */
ETHO_API const char *etho_analysis_type(etho_analysis *analysis, const char *file, etho_text_range expression);
/* Explains the word that touches `place`. ETHO_ERR_NAME: there is nothing to say. */
ETHO_API etho_status etho_analysis_explain(etho_analysis *analysis, const char *file, uint32_t place,
                                           etho_text_range *word, etho_term *term);

typedef struct etho_completions {
    etho_text_range replaced;
    const etho_term *terms; /* All that fit the place, whatever has been typed; the nearest in scope come first. */
    size_t count;
} etho_completions;

/* The terms last only until the next completion. ETHO_ERR_LIMIT: it has over a million statements and expressions. */
ETHO_API etho_status etho_analysis_complete(etho_analysis *analysis, const char *file, uint32_t place,
                                            etho_completions *completions);

typedef struct etho_heading {
    etho_term term;
    etho_text_range whole;
    uint32_t depth; /* 0 at the top level. A heading belongs to the last one before it that is less deep. */
} etho_heading;

/* The declarations, members and states of a file, in order. */
ETHO_API etho_status etho_analysis_headings(etho_analysis *analysis, const char *file, const etho_heading **headings,
                                            size_t *count);

typedef enum etho_style {
    ETHO_STYLE_COMMENT,
    ETHO_STYLE_KEYWORD,
    ETHO_STYLE_LITERAL, /* A number with its unit, true, false or none. */
    ETHO_STYLE_TEXT,
    ETHO_STYLE_TYPE, /* Kinds, behaviours, events and states too. */
    ETHO_STYLE_CALL
} etho_style;

typedef void etho_paint(void *context, etho_text_range range, etho_style style);

/* Calls `paint` for each piece that has a style, in order. `allocator` may be NULL. */
ETHO_API etho_status etho_highlight(const etho_allocator *allocator, const char *text, size_t length, etho_paint *paint,
                                    void *context);

typedef void etho_take_text(void *context, const char *text, size_t length);

/* Calls `take` once, with the source in the standard layout. ETHO_ERR_PROGRAM: it has syntax errors or
 * would grow too large to compile, as `diagnostics` says under `name`. `allocator` and `diagnostics` may be NULL. */
ETHO_API etho_status etho_format_source(const etho_allocator *allocator, const char *name, const char *text,
                                        size_t length, etho_take_text *take, void *context,
                                        etho_diagnostics **diagnostics);

/* Replaces a file in one step, keeping its permissions: after any failure, the old one is whole. */
ETHO_API etho_status etho_save_source(const char *path, const char *text, size_t length, etho_reason *reason);

/* Gives 0, or a number of errno.h. */
typedef int etho_veto(void *context);
/* The same for a server that must stay in a folder, on POSIX. `folder` is its open descriptor, and `name` is replaced
 * even if it is a link. `veto`, unless it is NULL, is asked at the last moment. Gives 0, or a number of errno.h. */
ETHO_API int etho_replace_file(int folder, const char *name, const void *bytes, size_t size, etho_veto *veto,
                               void *context);

/* Of two known names, the one that `wrong` more likely stands for, as in the compiler's "did you mean". Either may be
 * NULL. NULL if neither is near enough to be a slip. */
ETHO_API const char *etho_nearer_name(const char *wrong, const char *one, const char *other);

/* Reads the first character of `length` bytes, and returns how many it takes: 0 if they do not start as UTF-8. */
ETHO_API unsigned etho_read_character(const char *text, size_t length, uint32_t *code_point);

#endif

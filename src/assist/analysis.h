/* An analysis is the compiler's index, and the answers made from it. */
#ifndef ETHO_ASSIST_ANALYSIS_H
#define ETHO_ASSIST_ANALYSIS_H

#include "assist/reading.h"
#include "compile/index.h"

struct etho_analysis {
    arena memory; /* Holds this too, and the answers. */
    source_index index;
    ARRAY(indexed_code) typed; /* The sound expressions, by start and then by length. */
    etho_analysis *mended;     /* Of the last completion, whose terms it holds. */
};

/* A file of the program, and its text as it was given. */
typedef struct analysed_file {
    const ast_file *tree; /* NULL if there is no such file. */
    const char *text;
    size_t length;
} analysed_file;

typedef ARRAY(etho_term) term_list;

static inline const symbols *symbols_of(const etho_analysis *a) { return a->index.program->symbols; }
static inline etho_status answer_status(const etho_analysis *a) { return a->memory.failed ? ETHO_ERR_MEMORY : ETHO_OK; }

/* analysis.c */
analysed_file etho_analysed_file(const etho_analysis *a, const char *path);
/* What the name that starts there means, or NULL. */
const named_thing *etho_meaning_at(const etho_analysis *a, uint32_t start);

/* terms.c. Texts are empty once memory has been refused. */
etho_term etho_term_of(etho_analysis *a, const named_thing *thing);
etho_term etho_term_of_symbol(etho_analysis *a, const symbol *of);
/* With no signature and no doc. */
etho_term etho_term_at(const etho_analysis *a, etho_term_sort sort, const char *name, span declared);
etho_term_sort etho_sort_declared_by(ast_decl_kind kind);
/* The comment on a file's first line. */
const char *etho_opening_remark(etho_analysis *a, const char *text, size_t length);

/* mending.c */
#define STAND_IN "_"
/* Analyses the program again, into `mended`, with STAND_IN in place of `word`, and the rest of its statement filled in.
 */
etho_status etho_analyse_mended(etho_analysis *a, analysed_file file, etho_text_range word);

#endif

/* The language's statements, described as host nodes are. */
#ifndef ETHO_COMPILE_STATEMENT_NOTES_H
#define ETHO_COMPILE_STATEMENT_NOTES_H

#include "etho/registry.h"

enum { MOST_STATEMENT_PARAMETERS = 3 };

typedef struct statement_note {
    const char *name, *category;
    etho_node_sort sort;
    const char *usage, *description;
    etho_parameter parameters[MOST_STATEMENT_PARAMETERS]; /* Those that have a name. */
} statement_note;

/* Ended by a NULL name. */
extern const statement_note etho_statement_notes[];

#endif

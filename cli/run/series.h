/* `--record`: variables and counts over time, as CSV. */
#ifndef ETHO_CLI_SERIES_H
#define ETHO_CLI_SERIES_H

#include "common/lookup.h"
#include "options/run_options.h"

#include <stdio.h>

typedef enum column_source { OF_AGENTS, OF_WORLD, COUNT_OF_KIND } column_source;

typedef struct series_column {
    column_source source;
    etho_kind kind;
    etho_variable variable;
    int cells;
    int axis; /* From 1, for one part of a vector; else 0. */
} series_column;

typedef struct series {
    console *io;
    const run_options *options;
    LIST(series_column) columns;
    kind_list kinds; /* Those whose agents get a row each. */
    text header, rows, scratch;
    FILE *file; /* NULL: standard output. */
    bool has_begun;
} series;

/* Finds the names in the world: to check them, and before each sample, since the program may have changed. */
exit_status series_bind(series *table, etho_world *world);
/* Writes the rows of the present tick. */
exit_status series_sample(series *table, etho_world *world);
exit_status series_close(series *table);

#endif

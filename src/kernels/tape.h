/* Straight-line code of many routines, with one row each, as a single list sorted by operation. Thousands of agents
 * that each have a circuit of their own then run in tight loops over compact memory, like a batch. */
#ifndef ETHO_KERNELS_TAPE_H
#define ETHO_KERNELS_TAPE_H

#include "kernels/runner.h"

enum { MAX_TRACKS = 128 };

typedef struct tape tape;

/* A routine of one entry, and the row that it runs on: its spaces from SPACE_ID on. */
typedef struct track {
    const routine *code;
    const space *spaces;
} track;

/* The count of an entry's operations if it can go on a tape, else 0. */
uint32_t etho_track_length(const routine *code, uint32_t entry);

/* NULL when memory is refused. The rows must stay where they are while it lives. */
tape *etho_tape_create(const etho_allocator *allocator, const track *tracks, uint32_t count);
void etho_tape_free(const etho_allocator *allocator, tape *it);
/* Changes only the rows of the tracks that take part. */
void etho_run_tape(const runner *with, tape *it, const bool *takes_part);

#endif

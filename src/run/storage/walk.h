/* Visits the values that later ticks depend on, and no stale word. */
#ifndef ETHO_RUN_WALK_H
#define ETHO_RUN_WALK_H

#include "run/world.h"

/* Either function may be NULL. A key is a slot's, or the index of a variable, word or argument. */
typedef struct visitor {
    void (*value)(struct visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride);
    /* Comes after all that runs inside it. NULL for a strand that has ended. */
    void (*position)(struct visitor *it, uint64_t key, const position *at);
} visitor;

/* One agent's variables, kept slots and running nodes, as far as it has them. */
void etho_walk_row(visitor *with, const segment *in, uint32_t row);
/* The arguments of a message or a line, and what a clone has copied. */
void etho_walk_record(visitor *with, const etho_world *world, const box *in, const record *of);

#endif

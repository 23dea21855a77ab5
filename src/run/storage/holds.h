/* Columns that the host holds. When their rows change, the table moves out and leaves its old block to the holders. */
#ifndef ETHO_RUN_HOLDS_H
#define ETHO_RUN_HOLDS_H

#include "etho/bulk.h"
#include "run/world.h"

/* Shared by the holds on one segment. */
typedef struct bequest {
    shared_counter references;
    void *block; /* NULL until the segment has left it. */
    size_t bytes;
} bequest;

struct etho_column_hold {
    shared_counter references; /* The host's, a loan's, and until it ends that of the world's list. */
    segment *segment;          /* NULL once it has ended. */
    const variable *variable;
    uint32_t count;
    bequest *memory;
    uint64_t *wide; /* The joined copy of a double or handle. */
    etho_allocator allocator;
};

/* Of one that has not ended: whether its rows are still all the living. */
bool etho_hold_is_current(const etho_column_hold *it);
bool etho_has_current_hold(const etho_world *world, const table *of);
/* NULL if that column is not held. */
etho_column_hold *etho_hold_find(const etho_world *world, const segment *in, const variable *of);
/* NULL when memory is refused. */
etho_column_hold *etho_hold_create(etho_world *world, segment *in, const variable *of, uint32_t count);

/* These two give false when memory is refused. */
bool etho_holds_end_outdated(etho_world *world, const table *of);
bool etho_holds_end_all(etho_world *world);
/* Ends the holds on a segment that is leaving its block. False if there were none, and the block is to be freed. */
bool etho_holds_inherit(etho_world *world, const segment *from, size_t bytes);

#endif

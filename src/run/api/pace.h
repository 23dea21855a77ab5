/* Which agents take part in a tick, once some are paused or think less often. */
#ifndef ETHO_RUN_PACE_H
#define ETHO_RUN_PACE_H

#include "run/world.h"

typedef struct paced_rows {
    uint64_t unpaused[MAX_WINDOW_ROWS / 64], thinking[MAX_WINDOW_ROWS / 64];
} paced_rows;

/* NULL if the pace of none of the table's agents has ever been changed. */
static inline segment *pace_of(const etho_world *world, const table *in) {
    return find_segment(in, link_of_owner(world->base, world->base->program->pace));
}

/* Lets one tick pass for the worker's window. */
void etho_pace_window(const worker *at, const segment *pace, paced_rows *rows);

#endif

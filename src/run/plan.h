/* All that a table needs for a tick, in one block, so that a small table costs few cache misses. */
#ifndef ETHO_RUN_PLAN_H
#define ETHO_RUN_PLAN_H

#include "kernels/tape.h"
#include "run/world.h"

typedef struct plan_step {
    const routine *code;
    unit *unit;
    const segment *member;
    const space *spaces; /* From SPACE_ID on, at row 0. */
    bool is_late;
    /* What last ran its first window. Until that takes up something else, it need not resolve the cells again. */
    const runner *runner;
    uint64_t binding;
} plan_step;

/* A column that starts each tick at zero, or else a budget to fill. */
typedef struct plan_reset {
    uint32_t *column;
    segment *budget;
} plan_reset;

/* Tables of one agent each, which run one step together. It lasts until any of their plans is forgotten. */
typedef struct shared_tape {
    tape *tape;
    uint32_t count;
    table *tables[MAX_TRACKS];
} shared_tape;

/* The resets, the spaces and the routines of a split step follow the steps. */
typedef struct plan {
    uint32_t size, step_count, reset_count, window, work;
    uint32_t track_step; /* 1 + the step that can go on a tape, or 0. */
    shared_tape *shared;
    const segment *pace;
    plan_step steps[];
} plan;

static inline plan_reset *resets_of(plan *it) { return (plan_reset *)(it->steps + it->step_count); }

bool etho_plan_make(etho_world *world, table *of);

/* NULL if there is nothing to run in that slot. */
static inline table *planned_table(etho_world *world, size_t slot) {
    table *it = world->tables.items[slot];
    if (!it || !it->count || (!it->plan && !etho_plan_make(world, it))) return NULL;
    return it->plan->step_count || it->plan->reset_count || it->plan->pace ? it : NULL;
}

/* Puts those of up to MAX_TRACKS planned tables that have a track on one tape, if they are enough to gain by it. */
void etho_share_tape(etho_world *world, table *const *tables, uint32_t count);

#endif

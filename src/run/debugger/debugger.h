/* What a watched world keeps. The selected agent runs code that tells everything, and the crowd runs code that tells
 * only what is asked of it; or the plain code, if that is nothing. */
#ifndef ETHO_RUN_DEBUGGER_H
#define ETHO_RUN_DEBUGGER_H

#include "program/tracing.h"
#include "run/debugger/hooks.h"

/* What the selected agent did at a point in this tick. */
typedef struct visit {
    const site *last; /* The last that told of it, or NULL. */
    uint32_t count;
    bool is_running;
    bool was_running; /* When the tick began. */
} visit;

/* What one worker's agents did at a point in this tick. */
typedef struct point_tally {
    uint64_t entries, successes, failures, time;
} point_tally;

typedef struct traced_code {
    tracing plan;          /* First, so that a site leads to the rest. */
    etho_program *program; /* NULL if it is not wanted. */
    struct twin *of;
} traced_code;

/* The traced forms of one of the world's programs. */
typedef struct twin {
    etho_program *plain; /* Retained, so that no other comes to have its address. */
    traced_code selected, crowd;
    visit *visits;
    uint32_t *words;      /* Of the selected agent's values. */
    point_tally *tallies; /* All the points for each worker in turn. */
    uint32_t first_point; /* In the last report. */
    bool is_used;
    arena storage; /* Holds this too. */
} twin;

typedef struct stand_ins {
    const routine *selected, *crowd;
} stand_ins;

typedef struct worker_clock {
    uint64_t last; /* When the time that is not yet charged began. */
    char apart[56];
} worker_clock;

typedef struct debugger {
    uint64_t selected; /* As `locate` takes it. */
    etho_probe_clock *clock;
    bool is_traced, is_profiled; /* As in a report. */
    worker_clock *clocks;

    breakpoint *breakpoints;
    size_t breakpoint_count;
    etho_hits *hits; /* All the breakpoints for each worker in turn, and once more for the host. */
    arena breakpoint_storage;

    ARRAY(twin *) twins;
    ARRAY(const etho_program *) programs; /* Of the units that the twins were made for, the oldest first. */
    key_map twin_of;                      /* By plain program. */
    key_map stand_ins;                    /* By plain routine. */
    routine_needs needs;

    ARRAY(etho_point) report;
    ARRAY(etho_value) list_items;
} debugger;

static inline twin *twin_of(const debugger *it, const etho_program *plain) {
    return key_get(&it->twin_of, (uintptr_t)plain);
}

static inline size_t point_count(const twin *of) { return of->selected.plan.points.count; }

static inline void add_hits(etho_hits *to, const etho_hits *more) {
    if (!more->count) return;
    if (!to->count || more->tick < to->tick || (more->tick == to->tick && more->agent.bits < to->agent.bits)) {
        to->tick = more->tick;
        to->agent = more->agent;
    }
    to->count += more->count;
}

/* settings.c: gives a usable world a debugger, if it has none, with all its twins. */
etho_status etho_debugger_ready(etho_world *world);

/* twins.c */
/* They are made again when they are next needed. */
void etho_twins_drop(etho_world *world);

/* paths.c */
/* Sets `is_running` for the nodes that the selected agent is in. */
void etho_find_running_path(etho_world *world);
/* Sets `running` in the report. */
void etho_count_running(etho_world *world);

/* The frozen copy that a condition's TRACE_READ reads, or NULL if the world keeps none. */
static inline const watch *watch_for(const unit *in, const site *read) {
    const owner_link *home = link_of_owner(in, read->variable->owner);
    return watch_of(home, &home->owner->variables[read->variable - read->variable->owner->variables]);
}

#endif

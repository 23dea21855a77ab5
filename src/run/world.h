/* All that a world holds, and the steps of a tick. */
#ifndef ETHO_RUN_WORLD_H
#define ETHO_RUN_WORLD_H

#include "base/diagnostics.h"
#include "base/float_mode.h"
#include "base/nearest.h"
#include "base/tasks.h"
#include "etho/agent.h"
#include "run/faults.h"
#include "run/hosts/hosts.h"
#include "run/settle/settle.h"
#include "run/storage/directory.h"
#include "run/storage/texts.h"
#include "run/worker.h"

typedef struct unit_slot {
    unit *unit;
    uint32_t generation;
} unit_slot;

/* A column in the host's hands that is not stored as the host sees it, or that cannot hold every value. */
typedef struct loan {
    segment *segment;
    const variable *variable;
    uint64_t *wide; /* NULL if the host has the column itself. */
    uint32_t count;
    struct etho_column_hold *hold; /* If it is set, it owns `wide`. */
} loan;

/* What etho_post and etho_wake have received since the last step. */
typedef struct post_box {
    etho_mutex lock;
    shared_counter count;
    arena storage;
    struct post *first, *last;
    shared_counter wake_count;
    wake_list wakes, taken_wakes;
} post_box;

enum breakage { BROKEN_BY_MEMORY = 1, BROKEN_BY_WORK };

struct etho_world {
    bool busy;               /* Code is running, so a call can only come from a host node. */
    bool stepping, logs;     /* `stepping`: lines written now are dropped when the next step begins. */
    bool workers_fit;        /* They have room for every program and table. */
    shared_counter broken;   /* 0, or why code was stopped half way: a `breakage`. */
    shared_counter runaways; /* The agents that have spent their whole budgets since code was entered. */
    uint64_t tick, seed, next_id;
    uint32_t *uniforms;
    worker *workers;
    uint32_t worker_count;
    unit *base, *newest;
    unit *retired;                  /* Dropped, but named by lines that have not been taken. */
    ARRAY(table *) tables;          /* By slot, with gaps; the world's first. */
    ARRAY(uint16_t) free_tables;    /* The gaps. */
    ARRAY(uint16_t) with_destroyed; /* Slots of tables that may have some. */
    ARRAY(owner_link *) watched;
    ARRAY(loan) loans;
    ARRAY(job) jobs;
    box from_host, carried; /* For steps 1 and 4 of the next tick. */
    box earlier_lines;      /* Written after the step before the last. */
    post_box posts;
    struct journal *journal; /* NULL unless it is being recorded or replayed. */
    text_table texts;
    directory directory;
    settling settling;
    fault_table faults;
    struct debugger *debugger; /* NULL unless the world is being watched. */
    struct field_state *fields;
    ARRAY(struct unit_space *) searching; /* For each program that has queries. */
    uint64_t searching_order;             /* `next_order` when that list was last made. */
    uint64_t spare_grid_bytes;            /* What all their crowds have left of the world's limit on memory. */
    struct host_search *host_search;      /* These two are NULL until the host asks. */
    struct canvas *canvas;

    etho_allocator allocator;
    etho_tasks *tasks;
    routine_needs needs;
    uint32_t window_limit, largest_table;
    uint64_t least_queue_bytes; /* A smaller box passes no program's limit. */
    uint64_t next_order;
    ARRAY(unit_slot) units;
    ARRAY(uint16_t) free_units;
    key_map addon_events;
    owner_link sponsors; /* For an agent of the base's kinds, the addon whose code spawned it. */
    host_table hosts;
    arena storage; /* What lasts as long as the world. */

    /* Room for what is passed to and from the host. */
    arena taken;
    ARRAY(etho_value) values;
    ARRAY(uint32_t) words;
    ARRAY(site_argument) arguments;
    ARRAY(struct etho_column_hold *) holds;   /* Those that have not ended. */
    const struct start_column *start_columns; /* During etho_spawn_each. */
    uint32_t start_column_count;
    char error[256];
};

typedef struct location {
    table *table; /* NULL for `none`. */
    uint32_t row;
} location;

/* Finds the destroyed too, until the next tick. */
static inline location locate(const etho_world *world, uint64_t agent) {
    uint32_t row, slot = find_target(&world->directory, agent, &row);
    return (location){slot == NO_TABLE ? NULL : world->tables.items[slot], row};
}

static inline location locate_living(const etho_world *world, uint64_t agent) {
    location at = locate(world, agent);
    return at.table && is_alive(at.table, at.row) ? at : (location){0};
}

/* From the result of agent_at to a target. */
static inline uint64_t as_target(uint64_t agent) { return agent ? agent : THE_WORLD; }

/* NULL for a handle that names nothing, or no longer. */
static inline unit *unit_by_handle(const etho_world *world, uint64_t handle) {
    if (!handle) return world->base;
    size_t slot = (handle >> HANDLE_SLOT_SHIFT) % MAX_SLOTS;
    unit *found = slot < world->units.count ? world->units.items[slot].unit : NULL;
    return found && found->handle == (handle & ~HANDLE_INDEX_MASK) ? found : NULL;
}

static inline owner_link *owner_by_handle(const etho_world *world, uint64_t handle) {
    const unit *in = unit_by_handle(world, handle);
    uint64_t index = (handle & HANDLE_INDEX_MASK) - 1;
    return in && index < in->program->owners.count ? in->owners[index] : NULL;
}

static inline bool is_broken(const etho_world *world) { return counter_get(&world->broken) != 0; }

/* Passes on whether memory was granted, and breaks the world if not. */
static inline bool granted(etho_world *world, bool allocated) {
    if (!allocated) counter_set(&world->broken, BROKEN_BY_MEMORY);
    return allocated;
}

/* A world with room for the program, which has yet to be loaded. Without `with_tasks` it must not run jobs. */
etho_status etho_world_begin(const etho_program *program, const etho_world_def *def, bool with_tasks,
                             etho_world **world);

/* Sets the world's error, and returns the status. */
etho_status etho_fail(etho_world *world, etho_status status, const char *format, ...) PRINTF_LIKE(3, 4);
etho_status etho_fail_memory(etho_world *world);
etho_status etho_fail_null(etho_world *world);
etho_status etho_fail_gone(etho_world *world, uint64_t agent);
/* Nothing of that sort has the name that the search was for. */
etho_status etho_fail_name(etho_world *world, const char *sort, const nearest *search);
etho_status etho_fail_runaways(etho_world *world);
etho_status etho_fail_broken(etho_world *world);
etho_status etho_fail_unusable(etho_world *world);

/* Every call that reads or changes agents starts with this. */
static inline etho_status check_usable(etho_world *world) {
    return world && !world->busy && !is_broken(world) ? ETHO_OK : etho_fail_unusable(world);
}

/* Code runs between these two. Leaving gives an error if the world broke. */
float_mode etho_enter(etho_world *world);
etho_status etho_leave(etho_world *world, float_mode host_mode);

void etho_set_tick(etho_world *world, uint64_t tick);
/* Steps 2 and 3. `resets`: the words that start afresh with a tick have not yet. */
void etho_think(etho_world *world, bool resets);
void etho_reset_tick_words(etho_world *world);
void etho_plan_forget(etho_world *world, table *of);

/* From now on freezing copies who has that owner, and the variable unless it is NULL. */
bool etho_watch(etho_world *world, owner_link *link, const variable *read, uint32_t *frozen_word);
void etho_unwatch(etho_world *world, owner_link *link);
void etho_freeze_variables(segment *of, uint32_t first, uint32_t end);
void etho_freeze_uniforms(etho_world *world);
void etho_freeze_world_table(etho_world *world);
void etho_freeze(etho_world *world);

/* Once the world's own members have run: brings distance fields up to date, and answers searches ahead. */
void etho_prepare_space(etho_world *world);
void etho_host_search_free(etho_world *world);
void etho_canvas_free(etho_world *world);

/* Drops what the last step wrote. */
void etho_output_expire(etho_world *world);
void etho_free_retired(etho_world *world);
void etho_posts_apply(etho_world *world);
uint64_t etho_posts_hash(etho_world *world, uint64_t hash);
/* Reads back what the host wrote to its columns. Ending also takes them away. */
void etho_loans_read(etho_world *world);
void etho_loans_end(etho_world *world);

#endif

/* Saving and loading worlds, moving agents between them, and changing the program of one that runs. */
#ifndef ETHO_SNAPSHOT_H
#define ETHO_SNAPSHOT_H

#include "etho/agent.h"

/* The version of the format that is written. All earlier ones are read. */
#define ETHO_SNAPSHOT_VERSION 1

/* A world at one moment, with its programs, seed and limits. It outlives the world. One thread at a time may use it. */
typedef struct etho_snapshot etho_snapshot;

/* `*snapshot` is NULL, or an earlier one to overwrite, which is much faster. A refused allocation frees it and leaves
 * NULL. Output that has not been taken, and the list of faults, are not saved. */
ETHO_API etho_status etho_world_save(etho_world *world, etho_snapshot **snapshot);
/* Takes a world back, or forward, to a snapshot of the same source. Handles stay valid, output that has not been taken
 * is dropped, and the state of host nodes is released without `terminate`. It revives a world that ran out of
 * memory; if it runs out itself, the world is left in that state. */
ETHO_API etho_status etho_world_restore(etho_world *world, etho_snapshot *snapshot);
ETHO_API void etho_snapshot_free(etho_snapshot *snapshot);

/* Bytes that are the same on every platform. They last until the snapshot is encoded again, overwritten or freed. */
ETHO_API etho_status etho_snapshot_encode(etho_snapshot *snapshot, const void **bytes, size_t *size);
/* Writes those bytes beside `path`, flushes and renames them, so that a failure leaves an earlier file whole. */
ETHO_API etho_status etho_snapshot_write(etho_snapshot *snapshot, const char *path, etho_reason *reason);

typedef struct etho_read_def {
    uint32_t size;         /* Set by the default. */
    uint64_t memory_bytes; /* Reading gives ETHO_ERR_LIMIT rather than hold more. */
    etho_allocator allocator;
    /* A file brings the limits that it runs under, and may come from anyone. So reading gives ETHO_ERR_LIMIT if those
     * of its world or of an addon pass these, or if it was compiled under more than the default limits. */
    etho_limits limits;
    bool trusted; /* Accepts whatever limits it brings. */
} etho_read_def;

static inline etho_read_def etho_read_def_default(void) {
    etho_read_def def = {
        sizeof(etho_read_def), (uint64_t)1 << 33, {NULL, NULL, NULL}, etho_world_def_default().limits, false};
    return def;
}

/* These compile the source that was saved, and check all else against it. ETHO_ERR_DATA: the bytes are damaged, or no
 * snapshot. ETHO_ERR_FILE: the file cannot be read. `def` may be NULL. */
ETHO_API etho_status etho_snapshot_decode(const etho_read_def *def, const void *bytes, size_t size,
                                          etho_snapshot **snapshot, etho_reason *reason);
ETHO_API etho_status etho_snapshot_read(const etho_read_def *def, const char *path, etho_snapshot **snapshot,
                                        etho_reason *reason);

typedef struct etho_snapshot_info {
    uint32_t version; /* Of the format that it was read from. */
    bool is_group;    /* It was made by etho_world_save_agents. */
    uint64_t tick, seed, population;
    uint64_t messages;    /* That are queued, or heard and not yet forgotten. */
    uint64_t state_bytes; /* Of the agents' columns in memory. */
    uint32_t addon_count;
    etho_limits limits;
    etho_program *program; /* Lent. */
} etho_snapshot_info;
ETHO_API etho_snapshot_info etho_snapshot_describe(const etho_snapshot *snapshot);

typedef struct etho_source {
    const char *path, *text; /* A standard library's path is its name in angle brackets. */
    size_t length;
} etho_source;

/* The files that a program was compiled from, the first one first. Fills what fits and returns the whole count. */
ETHO_API size_t etho_program_sources(const etho_program *program, etho_source *sources, size_t capacity);
/* A world's addons, the oldest first; their handles are the same after a load or a reload. */
ETHO_API size_t etho_world_addons(const etho_world *world, etho_addon *addons, size_t capacity);
/* Lent. NULL for a handle that names nothing. */
ETHO_API etho_program *etho_addon_program(const etho_world *world, etho_addon addon);

/* A new world that goes on from a snapshot, with its program, seed and limits: `def` gives the rest, and may be NULL.
 * To load into an edited program, reload the new world. */
ETHO_API etho_status etho_world_load(etho_snapshot *snapshot, const etho_world_def *def, etho_world **world);

/* Start it zeroed. A pointer to one may be NULL. */
typedef struct etho_migration {
    /* Unless this is set, an edit that would drop or narrow stored values gives ETHO_ERR_LOSS. */
    bool allow_loss;

    /* Results. */
    uint64_t restarted; /* How many running branches lost their place. */
    uint32_t loss_count;
    char losses[1024]; /* As in "Guard.hp (removed), Guard.speed (float to int)". */
} etho_migration;

/* Changes a world's program, and compiles its addons anew. Variables keep their values by name, and running nodes that
 * survive the edit go on; the others are aborted under the old program, whose `log` lines join the output. On failure
 * nothing changes. On success the handles of kinds, behaviours, events and variables must be looked up again. */
ETHO_API etho_status etho_world_reload(etho_world *world, etho_program *program, etho_migration *migration);

/* A snapshot of some agents alone, with their running nodes. References to other agents become `none`. */
ETHO_API etho_status etho_world_save_agents(etho_world *world, const etho_agent *agents, size_t count,
                                            etho_snapshot **snapshot);
/* Adds all the agents of a snapshot to a world, of any program, by the rules of a reload. They get consecutive ids from
 * `*first`, which may be NULL, in the order of their old ones, and their timers keep the time that was left. */
ETHO_API etho_status etho_world_insert(etho_world *world, etho_snapshot *snapshot, etho_migration *migration,
                                       etho_agent *first);

#endif

/* A world: agents that run a program, a tick at a time. One thread at a time may use it, except where stated. */
#ifndef ETHO_WORLD_H
#define ETHO_WORLD_H

#include "etho/program.h"
#include "etho/value.h"

typedef struct etho_world etho_world;

/* Passing a limit is a fault. None depends on a clock or a thread. */
typedef struct etho_limits {
    uint32_t agents;
    uint32_t agent_work;   /* An agent's budget for a tick, spent by loop rounds, sends, spawns, logs and text. */
    uint64_t total_work;   /* Agents share this equally, as if there were at most 16,384 unless it is an addon's. */
    uint64_t deliveries;   /* Messages carried out in one tick; one sent to `all` counts for each receiver. */
    uint64_t queue_bytes;  /* Of the messages of one round; also of the output of one tick. */
    uint64_t memory_bytes; /* Of agents and their text. */
} etho_limits;

typedef struct etho_world_def {
    uint32_t size;    /* Set by the default. */
    uint32_t threads; /* 0: all cores. With `jobs`, how many may run at once, the stepping thread included. */
    uint64_t seed;
    bool logs; /* False leaves `log` lines out of the output, and changes nothing else. */
    etho_limits limits;
    etho_allocator allocator;
    etho_jobs jobs;
    /* Host nodes are looked up here, if it is set, and then in the registry that the program was compiled with. One
     * that is in neither, or differs from its declaration, faults when it is reached. */
    etho_registry *nodes;
    etho_reason *reason; /* Gets the limit that was passed, if etho_world_create gives ETHO_ERR_LIMIT. */
} etho_world_def;

static inline etho_world_def etho_world_def_default(void) {
    etho_world_def def = {sizeof(etho_world_def),
                          1,
                          0,
                          true,
                          {3u << 22, 1u << 21, (uint64_t)1 << 31, 5u << 20, 3u << 25, (uint64_t)1 << 32},
                          {NULL, NULL, NULL},
                          {NULL, NULL, NULL},
                          NULL,
                          NULL};
    return def;
}

/* Runs and settles `on start`. `def` may be NULL. ETHO_ERR_ARGUMENT also means that ETHO_SIMD, in the environment,
 * names a code path that this machine lacks. */
ETHO_API etho_status etho_world_create(etho_program *program, const etho_world_def *def, etho_world **world);
/* Runs no Etho code, but aborts running host nodes. Accepts NULL. */
ETHO_API void etho_world_destroy(etho_world *world);

/* Runs one tick. After ETHO_ERR_MEMORY, or ETHO_ERR_LIMIT for a crowd that has run away with `total_work`, the world
 * can only be restored or destroyed. */
ETHO_API etho_status etho_world_step(etho_world *world);
/* Settles what handlers have queued since the last step, in answer to the host's spawns, attaches and the like. A step
 * begins by doing so, so this only lets the host see the result sooner. */
ETHO_API etho_status etho_world_settle(etho_world *world);

ETHO_API uint64_t etho_world_tick(const etho_world *world);
ETHO_API uint32_t etho_world_rate(const etho_world *world);
ETHO_API uint32_t etho_world_threads(const etho_world *world);
ETHO_API uint64_t etho_world_population(const etho_world *world);
/* The code path in use: "scalar", "sse", "avx2", "avx512" or "neon". */
ETHO_API const char *etho_world_simd(const etho_world *world);
/* Of all the state that later ticks depend on. Equal runs give equal hashes on every machine. */
ETHO_API uint64_t etho_world_hash(etho_world *world);
/* Why the last call on this world failed, in words, with the nearest known name. */
ETHO_API const char *etho_world_error(const etho_world *world);

/* A `log` line, or an event that was sent to the host. */
typedef struct etho_output {
    uint64_t tick;
    etho_agent writer;
    const char *kind;  /* The writer's kind, or "world". */
    const char *event; /* NULL for a log line. */
    const char *text;  /* The line; for an event, as in `Score(9, true)`. */
    const etho_argument *fields;
    uint32_t field_count;
} etho_output;

/* Hands over what has not been taken yet, by tick, then writer, then the order written. It lasts until the next take.
 * What a step wrote is dropped when the next begins. */
ETHO_API etho_status etho_world_take_output(etho_world *world, const etho_output **lines, size_t *count);
/* The same, but the lines stay to be taken. It ends the array of an earlier take or peek. */
ETHO_API etho_status etho_world_peek_output(etho_world *world, const etho_output **lines, size_t *count);

/* One for each place that has faulted, with its first fault by tick and id. */
typedef struct etho_fault {
    uint64_t tick, count;
    etho_agent agent;
    const char *kind, *file, *message;
    uint32_t line, column;
} etho_fault;

/* In order of first fault, so new ones come last. The array lasts until the next call on this world. */
ETHO_API etho_status etho_world_faults(etho_world *world, const etho_fault **faults, size_t *count);
/* Replaces that list with a copy of these, which may be none. A host that rewinds can so put back the faults that it
 * kept beside a snapshot. */
ETHO_API etho_status etho_world_set_faults(etho_world *world, const etho_fault *faults, size_t count);

/* Writes a value as `log` would, cut to fit and ending with a zero byte. Returns its whole length, as snprintf does. */
ETHO_API size_t etho_world_format(etho_world *world, etho_value value, char *text, size_t capacity);

/* A program that was added to a running world. Zeroed, it is the one that the world was created with. */
typedef struct etho_addon {
    uint64_t bits;
} etho_addon;

static inline etho_limits etho_addon_limits_default(void) {
    etho_limits limits = {10000, 1u << 17, 1u << 21, 1u << 17, 1u << 22, 1u << 26};
    return limits;
}

/* Adds a program compiled with this world's as its `base`. NULL limits are the default above; the world's own hold
 * too. Its names may repeat those of other addons, and its events are then the same if their fields are. */
ETHO_API etho_status etho_world_add(etho_world *world, etho_program *program, const etho_limits *limits,
                                    etho_addon *addon);
/* Destroys the agents of its kinds and detaches its behaviours, with their handlers, and frees all that it held. */
ETHO_API etho_status etho_world_drop(etho_world *world, etho_addon addon);

#endif

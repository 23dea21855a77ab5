/* Recording a run, to replay it, rewind it, or find where it parts from another. */
#ifndef ETHO_RECORDING_H
#define ETHO_RECORDING_H

#include "etho/snapshot.h"

/* A journal of all that the host did to a world and all that its host nodes answered, with snapshots at intervals. */
typedef struct etho_recording etho_recording;

typedef struct etho_recording_def {
    uint32_t size;          /* Set by the default. */
    uint32_t interval;      /* Ticks between snapshots. */
    uint32_t max_snapshots; /* Beyond this many, every other one is dropped and the interval doubles. */
} etho_recording_def;

static inline etho_recording_def etho_recording_def_default(void) {
    etho_recording_def def = {sizeof(etho_recording_def), 256, 16};
    return def;
}

/* Records from now on; use the world as before. A world has one recording at a time. `def` may be NULL. */
ETHO_API etho_status etho_recording_start(etho_world *world, const etho_recording_def *def, etho_recording **recording);
/* Destroying the world does this too. ETHO_ERR_MEMORY: memory was refused at some point, and it ends there. */
ETHO_API etho_status etho_recording_stop(etho_recording *recording);
/* Stops it first. Accepts NULL. */
ETHO_API void etho_recording_free(etho_recording *recording);

ETHO_API uint64_t etho_recording_first_tick(const etho_recording *recording);
ETHO_API uint64_t etho_recording_last_tick(const etho_recording *recording);
/* About how much memory it holds. */
ETHO_API uint64_t etho_recording_bytes(const etho_recording *recording);

/* A new world, as the recorded one was when recording started. `def` is as for etho_world_load. */
ETHO_API etho_status etho_recording_load(etho_recording *recording, const etho_world_def *def, etho_world **world);
/* Makes any world what the recorded one was just after that tick's step, program included, without calling its host
 * nodes. If it is the world being recorded, what came later is forgotten once the world is next changed. */
ETHO_API etho_status etho_recording_seek(etho_recording *recording, uint64_t tick, etho_world *world);
/* For the world that the last load, seek or replay of this recording left: repeats the host's input and the next step.
 * The output can then be taken as after any step. */
ETHO_API etho_status etho_recording_replay(etho_recording *recording, etho_world *world);

/* As for snapshots. Writing does not stop the recording. */
ETHO_API etho_status etho_recording_write(etho_recording *recording, const char *path, etho_reason *reason);
ETHO_API etho_status etho_recording_read(const etho_read_def *def, const char *path, etho_recording **recording,
                                         etho_reason *reason);
/* Whether a file starts as a recording does, and not as a snapshot or anything else. */
ETHO_API bool etho_is_recording_file(const char *path);

typedef struct etho_difference {
    bool found;
    uint64_t tick;
    etho_agent agent;    /* Or the world; `none` if it is no agent's, as with queued messages. */
    char kind[128];      /* The agent's kind, "world", or "". */
    char what[256];      /* As in "Guard.hp", "the running node of Guard" or "existence". */
    char values[2][256]; /* In each: as `log` prints it; for a node, as in "wait at guards.etho:12". */
} etho_difference;

/* The first tick that both hold at which they differ, and there the agent of the lowest id. If they agree as far as
 * both go, but one goes on, that is the difference. */
ETHO_API etho_status etho_recording_diff(etho_recording *one, etho_recording *other, etho_difference *difference,
                                         etho_reason *reason);
/* The same for two worlds as they are now. */
ETHO_API etho_status etho_world_diff(etho_world *one, etho_world *other, etho_difference *difference);

#endif

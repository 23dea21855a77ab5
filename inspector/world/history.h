/* The recent past of a world, within a bound of memory: a chain of short recordings, of which the oldest are dropped.
 * Each era begins with a snapshot at the tick where the last one ended, and where two hold a tick the later counts. */
#ifndef ETHO_INSPECTOR_HISTORY_H
#define ETHO_INSPECTOR_HISTORY_H

#include "world/kept_faults.h"

enum { MOST_ERAS = 256 };

typedef struct etho_era {
    etho_recording *recording;
    uint64_t first, last, bytes;
    etho_kept_faults faults; /* At its first tick. */
} etho_era;

typedef struct etho_history {
    uint64_t budget;
    etho_era eras[MOST_ERAS];
    size_t count;
    bool is_recording; /* Into the last era. */
    bool is_past;      /* The world is before the last tick. */
    bool step_failed;
    uint64_t snapshot_bytes;
    double era_seconds;       /* What the last era's ticks took, and so would take to replay. */
    uint64_t too_many_agents; /* With as many as this, a snapshot did not fit. */
} etho_history;

void etho_history_clear(etho_history *history);

/* Steps and records. In the past it replays instead; then take the output and call etho_history_cross. */
etho_status etho_history_step(etho_history *history, etho_world *world);
/* Moves a replay on to the next era, if it has reached the end of one. `*crossed` tells whether the world was replaced.
 */
etho_status etho_history_cross(etho_history *history, etho_world *world, bool *crossed);
/* Stops recording until the next tick, so that any number of changes until then cost one snapshot. */
void etho_history_break(etho_history *history);

/* ETHO_ERR_GONE: it does not hold that tick. */
etho_status etho_history_seek(etho_history *history, etho_world *world, uint64_t tick);
/* Forgets all after that tick, which becomes the present. */
void etho_history_cut(etho_history *history, uint64_t tick);
/* The one that can replay the tick after that; or NULL. */
etho_recording *etho_history_recording(const etho_history *history, uint64_t tick);

/* Both are the world's tick if there is no history. */
uint64_t etho_history_first(const etho_history *history, const etho_world *world);
uint64_t etho_history_last(const etho_history *history, const etho_world *world);

#endif

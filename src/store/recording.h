/* A recording: a journal of entries, and snapshots of the world at some offsets in it. */
#ifndef ETHO_STORE_RECORDING_H
#define ETHO_STORE_RECORDING_H

#include "etho/recording.h"
#include "run/api/journal.h"
#include "store/snapshot.h"

typedef struct keyframe {
    size_t offset;
    etho_snapshot *snapshot;
    bool is_needed; /* It is the first, or follows HOST_REPLACES. The others only save time. */
} keyframe;

struct etho_recording {
    journal journal;
    writer entries;
    ARRAY(keyframe) keyframes;
    ARRAY(size_t) step_ends; /* For each tick from the first: the offset just after its step. */
    uint64_t first_tick;

    /* While it records. */
    etho_world *world;
    catalogue titles;
    uint64_t interval, max_snapshots;
    bool is_rewound; /* The world is back at `rewound_to`. */
    uint64_t rewound_to;
    etho_status status;
};

static inline uint64_t keyframe_tick(const keyframe *of) { return of->snapshot->world->tick; }

/* The last one at or before that offset. */
static inline const keyframe *keyframe_before(const etho_recording *in, size_t offset) {
    const keyframe *found = in->keyframes.items + in->keyframes.count - 1;
    while (found->offset > offset) found--;
    return found;
}

/* NULL when memory is refused. */
etho_recording *etho_recording_create(const etho_allocator *allocator);

#endif

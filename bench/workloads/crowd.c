/* Puts the C that make_crowd.py writes, named by CROWD, behind the driver's interface. */
#define main crowd_main
#include CROWD
#undef main

#include "driver/baseline.h"

static unit *crowd;
static uint32_t count;

static float next_sense(int32_t *h) {
    *h = mix(*h);
    return (float)((*h >> 12) & 65535) / 65536.0f;
}

static void start(uint32_t agents) {
    crowd = calloc(count = agents, sizeof *crowd);
    for (uint32_t id = 0; id < agents; id++) {
        int32_t h = (int32_t)id;
        crowd[id].s0 = next_sense(&h);
        crowd[id].s1 = next_sense(&h);
        crowd[id].s2 = next_sense(&h);
        crowd[id].s3 = next_sense(&h);
    }
}

/* Flattened, as `think` would be inlined into the generated main, its one caller there. */
__attribute__((flatten)) static inline void step(int32_t tick) {
    for (unit *u = crowd, *end = crowd + count; u < end; u++) think(u, tick);
}

static const void *agent(uint32_t index) { return index < count ? &crowd[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

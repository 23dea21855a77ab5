#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

typedef struct dancer {
    float angle, speed, glow;
    int32_t shots, laps;
    int32_t age;
} dancer;

static dancer *dancers;
static uint32_t count;

static inline void think(dancer *d) {
    // clang-format off
    switch (++d->age) {
    case 1: d->speed = 2; break;
    case 3: case 13: case 23: case 33: case 43: case 53: d->angle += 20; break;
    case 5: d->glow = 1; break;
    case 8: case 16: case 24: case 32: d->shots += 1; break;
    case 12: d->speed *= 1.5f; break;
    case 20: case 25: case 30: d->glow *= 0.5f; break;
    case 36: d->angle -= d->speed * 30; break;
    case 45: d->speed += d->glow; break;
    case 50: d->shots += 3; break;
    case 60: d->laps += 1; d->age = 0; break;
    default: break;
    }
    // clang-format on
}

static void start(uint32_t agents) {
    dancers = calloc(count = agents, sizeof *dancers);
    for (uint32_t id = 0; id < agents; id++) dancers[id].age = -(int32_t)(seeded(id, 0) * 60);
}

static void step(int32_t tick) {
    (void)tick;
    for (dancer *d = dancers, *end = dancers + count; d < end; d++) think(d);
}

static const void *agent(uint32_t index) { return index < count ? &dancers[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

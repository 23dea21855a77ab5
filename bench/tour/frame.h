/* The C that every stop of the tour starts from. A stop defines STATE first, and then `think`, `before` and `after`. */
#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum status { SUCCESS, FAILURE, RUNNING } status;

typedef struct unit {
    float x;
    int32_t n;
    uint32_t h;
    STATE
} unit;

static unit *units;
static uint32_t count;

static inline int32_t roll(uint32_t h) { return middle_bits(h) & 255; }
static inline float draw(const unit *u, uint32_t which) {
    return (float)middle_bits(mix(mix(u->h + which * 0x9E3779B9u))) / 65536;
}
static inline unit *friend(uint32_t id) { return &units[friend_of(id, 0, count, false)]; }

/* `*due` is 0 while it is not running. */
static inline bool waited(int32_t *due, int32_t tick, int32_t ticks) {
    if (!*due) *due = tick + ticks;
    if (tick < *due) return false;
    *due = 0;
    return true;
}

static inline void begin(unit *u, uint32_t id);
static inline void before(int32_t tick);
static inline void think(unit *u, uint32_t id, int32_t tick, int32_t r);
static inline void after(int32_t tick);

static void start(uint32_t agents) {
    units = calloc(count = agents, sizeof *units);
    for (uint32_t id = 0; id < agents; id++) {
        units[id].h = mix(id + 1);
        begin(&units[id], id);
    }
}

static void step(int32_t tick) {
    before(tick);
    for (uint32_t id = 0, end = count; id < end; id++) {
        unit *u = &units[id];
        u->h = mix(u->h);
        think(u, id, tick, roll(u->h));
    }
    after(tick);
}

static const void *agent(uint32_t index) { return index < count ? &units[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

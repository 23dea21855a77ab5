/* A pool with a free list, and generations that keep handles stale-proof. Births and deaths wait for the tick's end. */
#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

typedef struct cell {
    uint32_t gene;
    int32_t ancestors;
    float energy;
    int32_t left;
    uint32_t generation; /* Odd while the slot is in use. */
} cell;

typedef struct birth {
    uint32_t gene;
    int32_t ancestors;
    float energy;
} birth;

typedef struct handle {
    uint32_t slot, generation;
} handle;

static cell *cells;
static uint32_t *free_slots;
static uint32_t used, free_count;
static birth *births;
static handle *deaths;

static inline void spawn(birth of) {
    cell *c = &cells[free_count ? free_slots[--free_count] : used++];
    *c = (cell){of.gene, of.ancestors, of.energy, span(of.gene), c->generation + 1};
}

static inline void destroy(handle which) {
    if (cells[which.slot].generation != which.generation) return;
    cells[which.slot].generation++;
    free_slots[free_count++] = which.slot;
}

static void start(uint32_t agents) {
    cells = calloc(agents, sizeof *cells);
    free_slots = calloc(agents, sizeof *free_slots);
    births = calloc(agents, sizeof *births);
    deaths = calloc(agents, sizeof *deaths);
    for (uint32_t id = 0; id < agents; id++) spawn((birth){.gene = mix(id)});
}

static void step(int32_t tick) {
    (void)tick;
    size_t queued = 0;
    for (uint32_t slot = 0, end = used; slot < end; slot++) {
        cell *c = &cells[slot];
        if (!(c->generation & 1)) continue;
        c->energy += 0.25f;
        if (--c->left) continue;
        deaths[queued] = (handle){slot, c->generation};
        births[queued++] = (birth){mix(c->gene), c->ancestors + 1, c->energy * 0.5f};
    }
    for (size_t i = 0; i < queued; i++) {
        destroy(deaths[i]);
        spawn(births[i]);
    }
}

/* Each death is followed by a birth, so no slot is free between ticks. */
static const void *agent(uint32_t index) { return index < used ? &cells[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

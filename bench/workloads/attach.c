/* The behaviour is a packed array of components, as in an entity system. Changes wait for the tick's end. */
#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

typedef struct body {
    uint32_t luck;
    int32_t left;
    float damage;
    int32_t fires, scars;
    uint32_t fire; /* One more than its index in `fires`, or 0. */
} body;

typedef struct fire {
    uint32_t owner;
    float heat;
} fire;

typedef struct change {
    fire component;
    bool attaches;
} change;

static body *bodies;
static fire *fires;
static change *changes;
static uint32_t count, fire_count;

static inline void attach(fire component) {
    body *b = &bodies[component.owner];
    if (b->fire) return;
    fires[fire_count++] = component;
    b->fire = fire_count;
    b->fires++;
}

static inline void detach(body *b) {
    if (!b->fire) return;
    b->scars++;
    fire last = fires[--fire_count];
    fires[b->fire - 1] = last;
    bodies[last.owner].fire = b->fire;
    b->fire = 0;
}

static void start(uint32_t agents) {
    bodies = calloc(count = agents, sizeof *bodies);
    fires = calloc(agents, sizeof *fires);
    changes = calloc(agents, sizeof *changes);
    for (uint32_t id = 0; id < agents; id++) bodies[id] = (body){.luck = mix(id), .left = span(mix(id))};
}

static void step(int32_t tick) {
    (void)tick;
    for (fire *f = fires, *end = fires + fire_count; f < end; f++) {
        bodies[f->owner].damage += f->heat;
        f->heat *= 0.9f;
    }
    change *last = changes;
    for (uint32_t id = 0, end = count; id < end; id++) {
        body *b = &bodies[id];
        if (--b->left) continue;
        b->luck = mix(b->luck);
        b->left = span(b->luck);
        *last++ = (change){{id, (float)b->left}, !b->fire};
    }
    for (const change *c = changes; c < last; c++) {
        if (c->attaches)
            attach(c->component);
        else
            detach(&bodies[c->component.owner]);
    }
}

static const void *agent(uint32_t index) { return index < count ? &bodies[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

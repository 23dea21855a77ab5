#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

enum { READY, ATTACKING, COOLING };

typedef struct turret {
    float threat, drift, pace, charge, aim, heat;
    int32_t shots, misses, turns, rests;
    int32_t since; /* The tick on which this phase began. */
    uint8_t phase;
    bool charging, aiming;
} turret;

static turret *turrets;
static uint32_t count;

static inline void stop_aiming(turret *t) {
    t->aiming = false;
    t->aim = 0;
    t->turns++;
}

/* True when the attack is over. */
static inline bool attack(turret *t, int32_t tick) {
    if (tick - t->since >= 12) {
        if (t->aiming) stop_aiming(t);
        t->misses++;
        return true;
    }
    if (t->charging) {
        if (t->charge >= 1)
            t->charging = false;
        else
            t->charge += t->pace;
    }
    if (t->aiming) {
        if (t->aim >= t->threat)
            stop_aiming(t);
        else
            t->aim += 0.0625f;
    }
    if (t->charging || t->aiming || tick - t->since < 3) return false;
    t->shots++;
    return true;
}

static inline void cool(turret *t, int32_t tick) {
    if (t->threat >= 0.3f) {
        t->heat = t->heat * 0.9f + t->threat;
        if (tick - t->since < 8) return;
    }
    t->rests += tick > t->since; /* A race that is won on entry never starts its later children. */
    t->phase = READY;
}

static inline void think(turret *t, int32_t tick) {
    t->threat = fract(t->threat + t->drift);
    if (t->phase == READY) {
        t->phase = ATTACKING;
        t->since = tick;
        t->charging = t->aiming = true;
    }
    if (t->phase == ATTACKING) {
        if (!attack(t, tick)) return;
        t->charge = 0;
        t->phase = COOLING;
        t->since = tick;
    }
    cool(t, tick);
}

static void start(uint32_t agents) {
    turrets = calloc(count = agents, sizeof *turrets);
    for (uint32_t id = 0; id < agents; id++)
        turrets[id] = (turret){
            .threat = seeded(id, 0), .drift = 0.01f + seeded(id, 1) * 0.03f, .pace = 0.07f + seeded(id, 2) * 0.2f};
}

static void step(int32_t tick) {
    for (turret *t = turrets, *end = turrets + count; t < end; t++) think(t, tick);
}

static const void *agent(uint32_t index) { return index < count ? &turrets[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

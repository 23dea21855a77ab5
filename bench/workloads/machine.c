#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

typedef enum state { REST, PATROL, SEARCH, CHASE, ATTACK, FLEE, RETURN, EAT } state;

typedef struct hunter {
    float threat, drift, energy, place, gap;
    int32_t searches, hits;
    int32_t since; /* The tick on which this state began. */
    state now;
} hunter;

static hunter *hunters;
static uint32_t count;

static inline state next_state(const hunter *h, int32_t age) {
    if (h->threat > 0.95f) return FLEE;
    switch (h->now) {
    case REST: return h->energy >= 1 ? PATROL : REST;
    case PATROL: return h->threat > 0.6f ? SEARCH : h->energy < 0.2f ? EAT : PATROL;
    case SEARCH: return h->threat > 0.7f ? CHASE : age > 4 ? PATROL : SEARCH;
    case CHASE: return h->gap <= 0 ? ATTACK : h->energy < 0.1f ? FLEE : CHASE;
    case ATTACK: return age > 2 ? RETURN : ATTACK;
    case FLEE: return h->threat < 0.5f ? RETURN : FLEE;
    case RETURN: return h->place <= 1 ? REST : RETURN;
    default: return age > 3 ? REST : EAT;
    }
}

static inline void act(hunter *h, int32_t age) {
    switch (h->now) {
    case REST: h->energy += 0.125f; break;
    case PATROL:
        h->energy -= 0.05f;
        h->place += 1;
        break;
    case SEARCH: h->searches += age == 0; break;
    case CHASE:
        if (age == 0) h->gap = h->threat * 3;
        h->gap -= 0.5f;
        h->energy -= 0.02f;
        break;
    case ATTACK: h->hits += age == 2; break;
    case FLEE: h->place += 2; break;
    case RETURN: h->place *= 0.5f; break;
    case EAT:
        if (age == 3) h->energy += 0.25f;
        break;
    }
}

static inline void think(hunter *h, int32_t tick) {
    h->threat = fract(h->threat + h->drift);
    state next = next_state(h, tick - h->since);
    if (next != h->now) {
        h->now = next;
        h->since = tick;
    }
    act(h, tick - h->since);
}

static void start(uint32_t agents) {
    hunters = calloc(count = agents, sizeof *hunters);
    for (uint32_t id = 0; id < agents; id++)
        hunters[id] =
            (hunter){.threat = seeded(id, 0), .drift = 0.005f + seeded(id, 1) * 0.025f, .energy = seeded(id, 2)};
}

static void step(int32_t tick) {
    for (hunter *h = hunters, *end = hunters + count; h < end; h++) think(h, tick);
}

static const void *agent(uint32_t index) { return index < count ? &hunters[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

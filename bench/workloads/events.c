/* Messages wait in a queue until the tick is over, and a handle to a dead agent is found out. FUNNEL is 1 or 0. */
#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

typedef struct handle {
    uint32_t slot, generation;
} handle;

typedef struct talker {
    uint32_t belief, received;
    uint32_t generation;
    handle friends[FRIENDS];
} talker;

typedef struct message {
    handle to;
    uint32_t news;
} message;

static talker *talkers;
static message *queue;
static uint32_t count;

static void start(uint32_t agents) {
    talkers = calloc(count = agents, sizeof *talkers);
    queue = calloc(agents, sizeof *queue);
    for (uint32_t id = 0; id < agents; id++) {
        talkers[id] = (talker){.belief = id, .generation = 1};
        for (uint32_t i = 0; i < FRIENDS; i++) talkers[id].friends[i] = (handle){friend_of(id, i, agents, FUNNEL), 1};
    }
}

static void step(int32_t tick) {
    (void)tick;
    message *last = queue;
    for (talker *t = talkers, *end = talkers + count; t < end; t++) {
        t->belief = mix(t->belief);
        *last++ = (message){t->friends[middle_bits(t->belief) & 3], t->belief};
    }
    for (const message *m = queue; m < last; m++) {
        talker *t = &talkers[m->to.slot];
        if (t->generation != m->to.generation) continue;
        t->belief = t->belief * 31 + m->news;
        t->received++;
    }
}

static const void *agent(uint32_t index) { return index < count ? &talkers[index] : NULL; }

EXPORT_BASELINE(start, step, agent);

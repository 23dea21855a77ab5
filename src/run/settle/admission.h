/* What admit.c and admit_births.c share while they go through a round's messages. */
#ifndef ETHO_RUN_ADMISSION_H
#define ETHO_RUN_ADMISSION_H

#include "run/world.h"

#define NO_BUCKET UINT32_MAX

enum { ROUTES = 32 };

/* A site and a table between which a message has been admitted, so that more need only be counted. */
typedef struct route {
    const site_link *link;
    uint32_t slot, first_bucket, action, weight;
} route;

/* A site whose last births were admitted, and those that have joined them since but have no rows yet. */
typedef struct litter {
    const site_link *link;
    table *table;
    unit *counted;
    uint64_t cloned;     /* The handle of the kind if the site clones, as it may serve several; else 0. */
    birth *next, *last;  /* The room in the table's list. */
    uint32_t end, limit; /* Rows: after the last to join, and after the last for which there is room. */
} litter;

typedef struct admission {
    etho_world *world;
    refusals refused;
    uint32_t index; /* Of the message at hand. */
    record *message;
    uint64_t broadcast_rows;
    route routes[ROUTES];
    litter litter;
} admission;

static inline void refuse(admission *it, uint64_t count, const char *why) {
    etho_note_refusal(&it->refused, it->message->link->site, it->message->agent, count, why);
}

static inline bool touch(etho_world *world, table *it) {
    if (it->round == world->settling.round) return true;
    it->round = world->settling.round;
    it->rows_before = it->count;
    it->first_bucket = NO_BUCKET;
    it->births.count = 0;
    return granted(world, PUSH(&world->allocator, world->settling.touched, it));
}

/* Spends deliveries for the message at hand, or refuses it. */
bool etho_admit_deliveries(admission *it, uint64_t count);
/* Addresses the message at hand, and returns the way that it took. */
route etho_admit_to(admission *it, location to);

void etho_admit_births(admission *it, owner_link *kind, uint32_t wanted);
/* Gives the litter its ids and rows. Nothing can join it after that. */
void etho_close_litter(admission *it);

/* `other` is that of the message's record. */
static inline bool join_litter(litter *open, uint32_t message, uint64_t other) {
    uint32_t count = open->cloned ? 1 : (uint32_t)other;
    if (open->cloned && other != open->cloned) return false;
    if (count > open->limit - open->end || open->next == open->last) return false;
    *open->next++ = (birth){message, open->end, count};
    open->end += count;
    return true;
}

#endif

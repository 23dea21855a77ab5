/* A program is immutable and shared. Links are what one world knows about its owners, events and sites. */
#ifndef ETHO_RUN_LINKS_H
#define ETHO_RUN_LINKS_H

#include "etho/world.h"
#include "program/program.h"
#include "run/storage/key_map.h"

typedef struct unit unit;
typedef struct table table;
typedef struct segment segment;
typedef struct event_link event_link;

/* A variable that others read. Its frozen copy starts at the column `frozen_word`. */
typedef struct watch {
    const variable *variable;
    uint32_t frozen_word;
} watch;

typedef struct owner_link {
    const owner *owner;
    unit *unit;      /* NULL for an event's marks and the sponsors, which hold no logical state. */
    uint64_t order;  /* Program order, and the order of loading between programs. */
    uint64_t handle; /* As the host knows it. */
    uint64_t name_hash;
    table *table; /* Of a kind or the world. */
    segment *segments;
    uint32_t columns;       /* The owner's words, then the frozen copies. */
    uint32_t watched_index; /* 1 + its place in the world's `watched`, or 0. */
    ARRAY(watch) watches;
    bool *is_tick_word; /* NULL if none is. */
} owner_link;

/* What one site has added to a word of the world in this tick. */
typedef struct addition_pool {
    shared_counter total;
    uint32_t word;
} addition_pool;

typedef struct site_link {
    const site *site;
    unit *unit;
    unit *payer; /* Whose deliveries it spends; NULL if the host is asking. */
    service service;
    aim aim;
    uint32_t words;           /* Of its arguments, as a payload. */
    uint32_t frozen_word;     /* Of the variable that it reads. */
    const void *action;       /* Messages with the same one are carried out as a batch. */
    owner_link *owner, *home; /* Of the site's owner, and of the owner of its variable. */
    event_link *event;
    addition_pool *pool; /* NULL unless its changes need no order. */
    const struct registered_node *host_node;
} site_link;

/* Addons that declare the same event share one of these, and it keeps the first one's program alive. */
struct event_link {
    chained by_name;
    const event *event;
    etho_program *program;
    uint32_t users, listeners;
    owner_link marks;
    site host_site;
    site_link to_one, to_all; /* For the host's sends, and for what was heard. */
};

/* A program in a world: the base in slot 0, or an addon. */
struct unit {
    etho_limits limits;
    shared_counter agents;      /* For the base, all. For an addon, of its kinds or spawned by its code. */
    shared_counter attachments; /* Of an addon's behaviours. */
    unit *base;                 /* NULL in the base. */
    etho_program *program;
    uint32_t slot;
    uint64_t handle;
    uint64_t memory, text_memory; /* For the base, of the whole world. */
    bool may_make_no_text;        /* In this tick, as it began over its limit on memory. */
    uint64_t deliveries, deliveries_tick;
    uint64_t lines_at_load;
    bool leaving; /* It is being dropped, so nothing more of it is spawned or attached. */
    owner_link **owners;
    event_link **events;
    site_link *sites;
    addition_pool *pools;
    size_t site_count, pool_count;
    key_map site_map, handlers;
    unit *older, *newer;
    arena storage; /* Holds this too. */
};

/* A handle is a generation, a unit's slot, and 1 + the place of an owner or event in that unit. */
enum { HANDLE_SLOT_SHIFT = 24, HANDLE_GENERATION_SHIFT = 40, MAX_SLOTS = 1 << 16 };
#define HANDLE_INDEX_MASK (((uint64_t)1 << HANDLE_SLOT_SHIFT) - 1)

static inline owner_link *link_of_owner(const unit *in, const owner *of) {
    if (of->index < in->program->first_owner) return in->base->owners[of->index];
    return in->owners[of->index - in->program->first_owner];
}

static inline event_link *link_of_event(const unit *in, const event *of) {
    if (of->index < in->program->first_event) return in->base->events[of->index];
    return in->events[of->index - in->program->first_event];
}

static inline const site_link *link_of_site(const unit *in, const site *of) {
    return key_get(&in->site_map, (uintptr_t)of);
}

static inline bool has_or_needs(const owner_link *it, const owner_link *needed) {
    const owner *const *behaviours = it->owner->behaviours; /* In order of index. */
    uint32_t low = 0, high = it->owner->behaviour_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(behaviours[middle]->index <= needed->owner->index ? &low : &high) = middle;
    }
    return high && link_of_owner(it->unit, behaviours[low]) == needed;
}

static inline uint64_t handler_key(const owner_link *in, const event_link *sent) {
    return sent->marks.order << HANDLE_SLOT_SHIFT | (in->handle & HANDLE_INDEX_MASK);
}

/* NULL if the owner has none for that event. */
static inline const routine *handler_for(const owner_link *in, const event_link *sent) {
    return in->owner->handler_count ? key_get(&in->unit->handlers, handler_key(in, sent)) : NULL;
}

/* A payload holds each argument in the type that its receiver has. A literal piece of text has no words. */
static inline uint32_t payload_count(const site_link *of) {
    return of->service == SERVE_SEND ? of->site->event->field_count : of->site->argument_count;
}

static inline value_type payload_type(const site_link *of, uint32_t index) {
    if (of->service == SERVE_SEND) return of->site->event->fields[index].type;
    if (of->service == SERVE_CHANGE && !index) return of->site->variable->type;
    const site_argument *argument = &of->site->arguments[index];
    if (argument->text) return plain_type((etho_sort)0);
    return argument->variable ? argument->variable->type : argument->type;
}

static inline uint32_t payload_words(value_type type) { return type.sort ? type_words(type) : 0; }

void etho_site_link(unit *in, const site *of, site_link *link);

/* On failure nothing is left of the unit, and the world's error says why. */
etho_status etho_unit_load(etho_world *world, etho_program *program, etho_limits limits, unit **loaded);
/* Takes a unit out of the world, with its tables and segments. Its sites last until it is freed. */
void etho_unit_unlink(etho_world *world, unit *it);
void etho_unit_free(etho_world *world, unit *it);

/* NULL when memory is refused. */
event_link *etho_event_link(etho_world *world, unit *in, const event *declared);
/* The link of an addon's event, if an addon of this world has declared the same. */
event_link *etho_event_find(const etho_world *world, const event *declared);
void etho_event_unlink(etho_world *world, event_link *it);

#endif

/* Names for a world's owners and events that mean the same in another world, and after an edit. */
#ifndef ETHO_STORE_CATALOGUE_H
#define ETHO_STORE_CATALOGUE_H

#include "store/shell.h"

/* Files hold these numbers. */
typedef enum role {
    ROLE_NONE,
    ROLE_WORLD,
    ROLE_KIND,
    ROLE_BEHAVIOUR,
    ROLE_EVENT, /* Its link is that of its marks. */
    ROLE_FLAG,  /* As a named `once`. */
    ROLE_COOLDOWN,
    ROLE_BUDGET,
    ROLE_SPONSORS
} role;

typedef struct title {
    uint32_t slot; /* Of its program. */
    role role;
    uint32_t repeat; /* How many before it have all the rest in common with it. */
    const char *name;
    owner_link *link;
    uint64_t handle; /* As the host knows it. */
} title;

typedef struct catalogue {
    arena memory;
    key_map by_name, by_link;
} catalogue;

/* False when memory is refused; close it even then. */
bool etho_catalogue_open(catalogue *it, etho_world *of);
void etho_catalogue_close(catalogue *it);
/* Goes by all of `wanted` before its link. NULL if there is none. */
const title *etho_catalogue_find(const catalogue *in, const title *wanted);

static inline const title *title_of(const catalogue *in, const owner_link *link) {
    return link ? key_get(&in->by_link, (uintptr_t)link) : NULL;
}

/* Tells apart the places that queue messages, as far as what their messages do differs; but for a request's ticket. */
uint64_t etho_site_shape(const site *of);
bool etho_site_queues(const site_link *link);
static inline bool has_ticket(const site_link *link) {
    return link->service == SERVE_TAKE || link->service == SERVE_CLAIM;
}
/* The key of the kept slot that holds a request's ticket; 0 for other messages. */
uint64_t etho_ticket_key(const site_link *link);

#endif

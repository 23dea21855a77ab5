/* A call of a host node, as code and world share it. Nothing here depends on who supplies the node. */
#ifndef ETHO_PROGRAM_HOST_H
#define ETHO_PROGRAM_HOST_H

#include "program/site.h"

/* The words of a call. Those from HOST_CHILD on are there only if it has children. */
enum {
    HOST_OUTCOME, /* The node's last. One that it may not give is reported as a fault, and becomes ETHO_FAILURE. */
    HOST_STATE,   /* Two words. */
    HOST_SAVED = HOST_STATE + 2, /* A text: a block as it was saved, until the node is next called. */
    HOST_CHILD,
    HOST_CHILD_OUTCOME,
    HOST_WORDS
};

/* The `number` of a site of SERVE_HOST. A node with no children is ended by the site at which it succeeds or fails. */
typedef enum host_moment {
    HOST_ENTERED,
    HOST_RESUMED,
    HOST_CHILD_UPDATED,
    HOST_ENDED,
    HOST_ABORTED,
    HOST_PAUSED, /* No site has these two. */
    HOST_UNPAUSED
} host_moment;

typedef struct host_port {
    value_type type;
    bool is_constant, is_out;
    place at;
    uint32_t constant[MAX_ITEM_WORDS];
} host_port;

/* Whether a node could leave bits in it that are no value of its type. */
static inline bool needs_checking(const host_port *of) {
    etho_sort sort = of->type.sort;
    return of->is_out &&
           (of->type.capacity || sort == ETHO_BOOL || sort == ETHO_ENUM || sort == ETHO_TEXT || sort == ETHO_AGENT);
}

typedef struct host_use {
    const char *name;
    const char *signature; /* As in "action Walk(live goal: vec2, pace: float)". */
    const char *path;      /* What it is called from, as in "Guard > Patrol (line 7)". */
    uint64_t name_hash;
    source_place source;
    const host_port *ports;
    uint32_t port_count, child_count;
    uint32_t number; /* Calls that are near each other in a routine have different ones. */
    bool may_run, ignores_aborts;
    bool checks_ports; /* Some port needs_checking. */
    place words;
    const struct owner *owner; /* Whose code it is in. */
} host_use;

#endif

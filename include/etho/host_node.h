/* The host's side of `extern action`, `condition`, `decorator` and `composite`. */
#ifndef ETHO_HOST_NODE_H
#define ETHO_HOST_NODE_H

#include "etho/value.h"

typedef enum etho_outcome {
    ETHO_SUCCESS,
    ETHO_FAILURE,
    ETHO_RUNNING,
    ETHO_TICK_CHILD, /* Tick the child `call->child`, then call again with ETHO_CHILD_UPDATED. */
    ETHO_NODE_ERROR  /* A fault; the node fails. */
} etho_outcome;

typedef enum etho_moment {
    ETHO_ENTERED,
    ETHO_RESUMED,       /* It was running, and is ticked again. */
    ETHO_CHILD_UPDATED, /* `call->child` gave `call->child_outcome`. */
    ETHO_ABORTED        /* Dropped while running, after its children. What it returns is ignored. */
} etho_moment;

typedef struct etho_call {
    etho_moment moment;
    etho_agent agent;
    uint64_t state;        /* The node's own, for this agent and entry: zero when entered, and kept between calls. */
    etho_value *arguments; /* One for each parameter, in order. Write to those declared `ref`. */
    uint32_t argument_count;
    uint32_t child_count, child; /* Children that still run when the node ends are aborted. */
    etho_outcome child_outcome;
} etho_call;

/* Runs on the stepping thread, and may not call into the world. */
typedef struct etho_host_node {
    const char *name;
    etho_outcome (*update)(void *context, etho_call *call);
    void *context;
} etho_host_node;

#endif

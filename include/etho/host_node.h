/* Host nodes: actions, conditions, decorators and composites written in C. Nothing here needs linking, so a plugin
 * uses it as a game does. See docs/host-nodes.md. */
#ifndef ETHO_HOST_NODE_H
#define ETHO_HOST_NODE_H

#include "etho/value.h"

typedef enum etho_outcome {
    ETHO_SUCCESS,
    ETHO_FAILURE,
    ETHO_RUNNING,
    /* Running, but not called again until it is woken or a child ends. Its running children are still ticked. */
    ETHO_SUSPENDED,
    ETHO_TICK_CHILD,  /* Tick the child `child`, then call `child_updated`. */
    ETHO_ABORT_CHILD, /* Abort that child if it is running, then call `child_updated` with ETHO_ABORTED. */
    ETHO_NODE_ERROR,  /* A fault; the node fails. */
    ETHO_ABORTED      /* Only ever told to a node. */
} etho_outcome;

/* An argument for all the rows of a batch: the variable's own column, where there is one. Word `w` of row `r` is
 * words[w * stride + r * step]. A bool is 0 or 1, an enum is its index, and a vector has a word for each part. */
typedef struct etho_port {
    uint32_t *words;
    size_t stride;
    size_t step; /* 0 for a constant, else 1. */
} etho_port;

/* Wakes the suspended calls of one node in one agent. It may be copied, and used on any thread while the world lasts.
 */
typedef struct etho_waker {
    etho_status (*wake)(const struct etho_waker *waker);
    void *queue;
    etho_agent agent;
    uint64_t node;
} etho_waker;

/* The node is updated on the first tick that begins after this. */
static inline etho_status etho_wake(const etho_waker *waker) { return waker->wake(waker); }

/* The agents that have reached one call of a node. Every array but `rows` and `ports` is indexed by row. */
typedef struct etho_batch {
    void *context;
    const uint16_t *rows; /* Distinct, in no fixed order. */
    uint32_t count;
    bool entered;           /* This is the first update of their entry. */
    const etho_port *ports; /* One for each parameter, in order. Write only to those that are ETHO_OUT. */
    uint32_t *outcomes;     /* Set an etho_outcome for each row. */
    uint32_t *state[2];     /* Inline state, in two halves. Only for a node that can keep running. */
    uint32_t child_count;
    uint32_t *children;             /* Which child to tick or abort, or which one was. */
    const uint32_t *child_outcomes; /* For `child_updated`. */
    uint64_t tick, seed;            /* The world's. */
    const struct etho_batch_functions *engine;
} etho_batch;

typedef struct etho_batch_functions {
    etho_agent (*agent)(const etho_batch *batch, uint32_t row);
    /* For arguments of any type. Items of a list are lent until the next `get`, and text until the hook returns. */
    etho_value (*get)(const etho_batch *batch, uint32_t row, uint32_t parameter);
    /* A value that does not fit, or a parameter that is not ETHO_OUT, is a fault that fails the node. */
    etho_status (*set)(const etho_batch *batch, uint32_t row, uint32_t parameter, etho_value value);
    /* The state of a node whose state is not inline, and else NULL. */
    void *(*block)(const etho_batch *batch, uint32_t row);
    etho_waker (*waker)(const etho_batch *batch, uint32_t row);
    /* Reports a fault with this cause, which fails the node. Returns ETHO_NODE_ERROR. */
    etho_outcome (*error)(const etho_batch *batch, uint32_t row, const char *cause);
} etho_batch_functions;

/* One row of a batch. */
typedef struct etho_call {
    void *context;
    const etho_batch *batch;
    uint32_t row;
    uint32_t child; /* 0 on entry, and kept between calls. */
    void *state;    /* This agent's, for this entry; zero on entry. Only a block keeps its address between calls. */
} etho_call;

/* Arguments, by the index of their parameter. The first three are the fast way, and do not check the type. */
static inline uint32_t *etho_call_word(const etho_call *call, uint32_t parameter, uint32_t word) {
    const etho_port *port = &call->batch->ports[parameter];
    return port->words + word * port->stride + call->row * port->step;
}
static inline int32_t *etho_call_int(const etho_call *call, uint32_t parameter) {
    return (int32_t *)etho_call_word(call, parameter, 0);
}
static inline float *etho_call_float(const etho_call *call, uint32_t parameter) {
    return (float *)(void *)etho_call_word(call, parameter, 0);
}
static inline etho_value etho_call_get(const etho_call *call, uint32_t parameter) {
    return call->batch->engine->get(call->batch, call->row, parameter);
}
static inline etho_status etho_call_set(const etho_call *call, uint32_t parameter, etho_value value) {
    return call->batch->engine->set(call->batch, call->row, parameter, value);
}
static inline etho_agent etho_call_agent(const etho_call *call) {
    return call->batch->engine->agent(call->batch, call->row);
}
static inline etho_waker etho_call_waker(const etho_call *call) {
    return call->batch->engine->waker(call->batch, call->row);
}
static inline etho_outcome etho_call_error(const etho_call *call, const char *cause) {
    return call->batch->engine->error(call->batch, call->row, cause);
}

typedef enum etho_node_sort {
    ETHO_ACTION,
    ETHO_INSTANT_ACTION, /* This and a condition never keep running, so handlers may call them. */
    ETHO_CONDITION,
    ETHO_DECORATOR,
    ETHO_COMPOSITE
} etho_node_sort;

typedef enum etho_passing {
    ETHO_IN,   /* Read on entry. */
    ETHO_LIVE, /* Read anew for each call: `live`. */
    ETHO_OUT   /* The caller's variable itself, to read and write: `ref`. */
} etho_passing;

typedef struct etho_parameter {
    const char *name;
    const char *type;    /* As in source: "float", "list<vec2, 8>", or an enum or kind of the program. */
    const char *initial; /* The default, as in source; NULL if an argument is needed. */
    etho_passing passing;
    const char *tooltip;
} etho_parameter;

typedef struct etho_node_info {
    const char *name;
    etho_node_sort sort;
    const char *category, *description; /* Like a tooltip, these may be NULL. */
    const etho_parameter *parameters;
    uint32_t parameter_count;
} etho_node_info;

enum { ETHO_INLINE_STATE = 8, ETHO_MAX_SAVED_STATE = 3000, ETHO_MAX_PARAMETERS = 64 };

/* One entry of a node, for one agent, is: initialize, then update and child_updated, then terminate, then release.
 * Every hook may be NULL, but an action or condition needs one form of update. No hook may call into the world, except
 * for etho_post and etho_wake. */
typedef struct etho_node_def {
    uint32_t size; /* sizeof(etho_node_def). Zero is the default of all else. */
    etho_node_info info;
    void *context;
    /* Else its hooks run on the stepping thread, as does all the code of the kinds that call it. */
    bool thread_safe;
    /* State is inline unless it is larger than ETHO_INLINE_STATE, or the node has `release` or `save`; then it is a
     * block, with malloc's alignment. For an allocation of the node's own, keep the pointer in the state. */
    uint32_t state_size;

    void (*initialize)(etho_call *call);
    /* On every tick that it is not suspended, that of entry too. Without it, `child` is ticked. */
    etho_outcome (*update)(etho_call *call);
    /* After the child `child` was ticked or aborted. Without it, the child's outcome is the node's. */
    etho_outcome (*child_updated)(etho_call *call, etho_outcome child_outcome);
    /* With ETHO_SUCCESS, ETHO_FAILURE or ETHO_ABORTED, after the children that still ran have been aborted. */
    void (*terminate)(etho_call *call, etho_outcome how);
    /* Exactly once for each `initialize` or `load`, also where there is no `terminate`, as when a world is restored. */
    void (*release)(void *context, void *state);
    /* While it runs, when its agent is paused or resumed. */
    void (*paused)(etho_call *call, bool is_paused);

    /* The batch forms, in place of the two above. */
    void (*update_batch)(const etho_batch *batch);
    void (*child_updated_batch)(const etho_batch *batch);

    /* Both or neither, for snapshots, reloads and hashes. Without them the state is saved as plain bytes; but a node
     * with `release` is then initialized anew. `save` writes only if all fits, and returns the size that it needs. */
    size_t (*save)(void *context, const void *state, void *bytes, size_t capacity);
    /* In place of `initialize`, on zeroed state. False is a fault that fails the node. */
    bool (*load)(etho_call *call, const void *bytes, size_t size);
} etho_node_def;

#endif

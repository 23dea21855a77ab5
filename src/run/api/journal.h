/* How a world tells its recording what the host does, and asks it in place of the host's nodes. */
#ifndef ETHO_RUN_JOURNAL_H
#define ETHO_RUN_JOURNAL_H

#include "run/world.h"

/* Recordings hold these numbers. */
typedef enum input_sort {
    HOST_STEPS,
    HOST_SETTLES,
    HOST_SPAWNS,
    HOST_DESTROYS,
    HOST_ATTACHES,
    HOST_DETACHES,
    HOST_SENDS,
    HOST_SENDS_ALL,
    HOST_SETS,
    HOST_POSTS,
    HOST_WRITES_COLUMN,
    HOST_WRITES_FIELD,
    HOST_REPLACES, /* It has changed programs or state in a way that only a snapshot can tell. */
    HOST_ANSWERS,  /* For one of its nodes. */
    HOST_WAKES,    /* The argument is the node, as a handle. */
    HOST_PAUSES,
    HOST_SLOWS,
    HOST_ENDS /* The world is being destroyed. */
} input_sort;

typedef struct host_input {
    input_sort sort;
    uint64_t agent;
    uint64_t kind, declaration; /* Handles. The second is of a behaviour, an event, or the owner of a variable. */
    uint32_t number;            /* How many are spawned, or the index of the variable or field. */
    const etho_argument *arguments;
    uint32_t argument_count;
} host_input;

typedef struct journal {
    /* Comes after what it describes, if that succeeded. */
    void (*note)(struct journal *to, etho_world *world, const host_input *input);
    /* The agent's next HOST_ANSWERS if it has that number, or NULL. While this is set, no host node is called. */
    const etho_argument *(*recall)(struct journal *it, uint64_t agent, uint32_t number, uint32_t *count);
} journal;

/* Passes the status on. */
static inline etho_status noted(etho_world *world, etho_status status, host_input input) {
    if (!status && world->journal) world->journal->note(world->journal, world, &input);
    return status;
}

#endif

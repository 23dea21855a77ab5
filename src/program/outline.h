/* The shape of an owner's members, which outlasts the compile so that two versions of a program can be compared. */
#ifndef ETHO_PROGRAM_OUTLINE_H
#define ETHO_PROGRAM_OUTLINE_H

#include "base/hash.h"
#include "program/node.h"

typedef struct outline_local {
    uint64_t key, name;
} outline_local;

/* The slots of a timeline, and of each of its entries. */
enum { TIMELINE_OPEN, TIMELINE_AGE, TIMELINE_CLOCK, ENTRY_EVERY = 10, ENTRY_DUE, ENTRY_LEFT };

/* When an entry of a timeline fires, if all of that is constant. */
typedef struct entry_timing {
    bool is_fixed;
    uint32_t at, every, times; /* `times` is UINT32_MAX for ever. */
} entry_timing;

/* A node. One that neither runs nor keeps anything has no children here. The root stands for the owner. */
typedef struct outline {
    node_form form;
    uint32_t number, argument_count, child_count, local_count;
    uint32_t guards_above; /* As in a node. */
    bool can_run, needs_abort, keeps_state;
    uint64_t key;
    uint64_t label;        /* Of the names that make it what it is. No edit changes it. */
    uint64_t head;         /* Of its condition, score or schedule in its parent. */
    uint64_t own, content; /* Of its text, without and with its children. */
    uint64_t sketch;       /* A bit for each piece of its text, so that similar nodes share many. */
    entry_timing timing;
    source_place source;
    const struct outline *parent;
    struct outline *children;
    outline_local *locals;
} outline;

/* Of the position at which a node of a restartable program is about to be entered. */
static inline uint64_t start_key(uint64_t node_key) { return hash_mix(~node_key); }

/* Whether its children run in strands of their own. */
static inline bool form_forks(node_form form) {
    return form == NODE_PARALLEL || form == NODE_RACE || form == NODE_REACTIVE_SEQUENCE ||
           form == NODE_REACTIVE_FALLBACK || form == NODE_HOST;
}

/* Whether it has clean-up of its own to run when it is aborted. */
static inline bool form_guards(node_form form) {
    return form == NODE_FINALLY || form == NODE_CLAIM || form == NODE_HOST;
}

#endif

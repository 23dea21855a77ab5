/* What the keys of an owner's positions and slots stand for, in terms of its outline. */
#ifndef ETHO_STORE_MEANINGS_H
#define ETHO_STORE_MEANINGS_H

#include "program/outline.h"
#include "run/storage/key_map.h"

typedef enum meaning_sort {
    MEANS_RUNNING,  /* The position of the node. */
    MEANS_STARTING, /* The position before it. */
    MEANS_ENDED,    /* It is the body of a state, and is done (`which` is 0) or has failed. */
    MEANS_NUMBER,   /* The slot `which` of the node. */
    MEANS_LOCAL,    /* Its local `which`. */
    MEANS_STRAND,   /* The slot with the position of the strand that it is the root of. */
    MEANS_KEPT
} meaning_sort;

typedef struct meaning {
    meaning_sort sort;
    uint32_t which;
    const outline *node;
    const strand *strand; /* Of a position; NULL if the code has no such position. */
    uint32_t number;
} meaning;

typedef struct meanings {
    arena memory;
    key_map positions, slots;
} meanings;

/* What a slot holds, where it is more than a value that any other of its type could replace. */
typedef enum slot_use {
    USE_VALUE,
    USE_TICK,       /* A tick, in its first word. */
    USE_ROUND_TICK, /* The tick on which a loop's round began. */
    USE_COOLDOWN,
    USE_STATE, /* 1 + the state that a `goto` has asked for, or 0. */
    USE_TALLY, /* Of a parallel. */
    USE_LIST_INDEX,
    USE_CHILDREN_LEFT
} slot_use;

/* False when memory is refused; close it even then. */
bool etho_meanings_open(meanings *it, const etho_allocator *allocator, const owner *of);
void etho_meanings_close(meanings *it);
uint64_t etho_meaning_key(const meaning *of);
slot_use etho_slot_use(const meaning *of);

static inline const meaning *position_meaning(const meanings *in, uint64_t key) { return key_get(&in->positions, key); }
static inline const meaning *slot_meaning(const meanings *in, uint64_t key) { return key_get(&in->slots, key); }
static inline uint32_t child_index(const outline *of) { return (uint32_t)(of - of->parent->children); }

/* Whether a strand with that root may hold STRAND_ENDED. */
static inline bool may_end(const outline *root) {
    return root->parent->form == NODE_PARALLEL && root->parent->child_count > 1;
}

#endif

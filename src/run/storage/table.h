/* The agents of one kind: a row for each, and a segment of columns for each owner that any of them has used. */
#ifndef ETHO_RUN_TABLE_H
#define ETHO_RUN_TABLE_H

#include "base/bits.h"
#include "kernels/runner.h"
#include "run/links.h"

struct segment {
    uint32_t *words;
    size_t stride;
    /* The rows that have a behaviour attached; for the kind's own segment, that are alive; for the ids, that are
     * listed in the directory, as the destroyed are until the next tick. */
    uint64_t *rows;
    shared_counter row_count;
    uint64_t *frozen_rows; /* For the ids: that were alive at the last freeze, if anything searches. */
    owner_link *link;      /* NULL for the ids. */
    table *table;
    unit *payer;
    uint32_t columns, capacity;
    bool is_member; /* It has all the segments that its code uses. */
    bool in_kind;   /* Its variables are there whether it is attached or not. */
    void *block;
    segment *next, *previous; /* Of the same owner. */
};

/* Consecutive newborns, and the message that asked for them. */
typedef struct birth {
    uint32_t record, row, count;
} birth;

struct table {
    uint32_t count, capacity; /* Rows in use, holes included. */
    struct plan *plan;        /* NULL after its segments have changed. */
    uint32_t frozen_count;    /* How many were alive at the last freeze, if anything searches. */
    uint16_t slot;
    bool calls_host, needs_stepping_thread, has_destroyed;
    owner_link *kind;
    segment *own;              /* NULL until the first birth. */
    segment ids;               /* The low word of each id, and the high word once any needs it. */
    ARRAY(segment *) segments; /* In the order of their links. */
    ARRAY(segment *) members;  /* In the order that they run: behaviours, then `own`. */

    /* For the round of settling that last touched it. */
    uint64_t round;
    uint32_t rows_before, first_bucket;
    ARRAY(birth) births;
};

static inline uint32_t *segment_column(const segment *of, uint32_t word) { return of->words + word * of->stride; }
static inline uint32_t segment_row_count(const segment *of) { return (uint32_t)counter_get(&of->row_count); }
static inline bool is_alive(const table *in, uint32_t row) { return bit_at(in->own->rows, row); }
static inline const char *kind_name_of(const table *it) { return it->slot ? it->kind->owner->name : "world"; }
static inline bool has_variables(const segment *of, uint32_t row) { return of->in_kind || bit_at(of->rows, row); }

/* NULL if the variable has no frozen copy. */
static inline const watch *watch_of(const owner_link *in, const variable *read) {
    for (size_t i = 0; i < in->watches.count; i++) {
        if (in->watches.items[i].variable == read) return &in->watches.items[i];
    }
    return NULL;
}

/* The agent's id plus one; 0 for the world, which so sorts first and is `none` as a sender. */
static inline uint64_t agent_at(const table *in, uint32_t row) {
    uint64_t high = in->ids.columns > 1 ? segment_column(&in->ids, 1)[row] : 0;
    return (high << 32 | in->ids.words[row]) + 1;
}

/* Where the link's segment is among the table's, or belongs. */
static inline size_t segment_rank(const table *in, const owner_link *link) {
    size_t low = 0, high = in->segments.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (in->segments.items[middle]->link->order < link->order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL if no agent of the table has used that owner. */
static inline segment *find_segment(const table *in, const owner_link *link) {
    if (link->segments && link->segments->table == in) return link->segments;
    size_t rank = segment_rank(in, link);
    return rank < in->segments.count && in->segments.items[rank]->link == link ? in->segments.items[rank] : NULL;
}

/* These give ETHO_ERR_LIMIT rather than pass a limit on memory, and change nothing that can be seen if they fail. */
etho_status etho_table_segment(etho_world *world, table *in, owner_link *link, segment **made);
/* Makes the segments that agents need in order to run an owner, and what it has or needs. */
etho_status etho_table_prepare(etho_world *world, table *in, owner_link *link);
etho_status etho_table_reserve(etho_world *world, table *in, uint32_t more_rows);
/* Grows to just that capacity. */
etho_status etho_table_match(etho_world *world, table *in, uint32_t capacity);

/* These know no limits, and give false when memory is refused. */
bool etho_table_resize(etho_world *world, table *it, uint32_t rows);
bool etho_segment_resize(etho_world *world, segment *it, uint32_t columns, uint32_t capacity);
/* To a new block of the same size. */
bool etho_segment_move(etho_world *world, segment *it);

/* Gives rows the words that they start with: zero, or a full budget. */
void etho_segment_clear(segment *it, uint32_t first, uint32_t end);
void etho_segments_free(etho_world *world, owner_link *of);
void etho_table_free(etho_world *world, table *it);

/* Makes the destroyed into `none`, and closes the holes once they are many. */
void etho_table_reap(etho_world *world, table *it);
/* Brings the living to the first rows. */
bool etho_table_pack(etho_world *world, table *it);

#endif

/* A window's rows on their way through a routine. Rows that stand at the same instruction form a set: a mask while it
 * is dense, a list when it is sparse, and stragglers when it is tiny. The set furthest back always goes next, so sets
 * that a branch has parted meet again where their paths join. Agents do not affect each other here, so no result
 * depends on any of this. */
#ifndef ETHO_KERNELS_BATCH_H
#define ETHO_KERNELS_BATCH_H

#include "base/prefetch.h"
#include "kernels/kernels.h"

enum {
    TILE_ROWS = 512, /* A run goes over this many rows at a time, so that its local cells stay in the first cache. */
    MASK_COUNT = MOST_DENSE_SHARE + 4,
    LONE_ROWS = 3, /* A set of no more than this is never worth a kernel. */
    MAX_STRAGGLERS = 256,
    STAGE_COUNT = 24,
    LIST_ROOM = 6 /* Room for lists, in windows. */
};

typedef struct row_set {
    uint32_t at, count;
    uint64_t *mask; /* NULL for a list. */
    uint16_t *rows;
    uint32_t room;   /* Of the list, beside its slack. */
    uint32_t extent; /* While it waits: how much of the list memory it and the sets behind it use. */
} row_set;

/* Where a cell has been gathered to, if `stamp` is the current one. */
typedef struct staged_cell {
    uint32_t *words;
    uint64_t stamp;
} staged_cell;

typedef struct runner_memory {
    size_t size;
    uint32_t **cells;
    staged_cell *staged;
    uint64_t stamp;
    uint32_t *stages; /* STAGE_COUNT tiles. */
    uint64_t *free_masks[MASK_COUNT];
    uint32_t free_mask_count;
    uint16_t *lists;
    uint32_t lists_used, lists_size;
    row_set *waiting; /* The furthest ahead first. */
    uint32_t waiting_count;

    straggler stragglers[MAX_STRAGGLERS], *queues[OP_COUNT];
    uint64_t pending_queues;
    uint32_t straggler_count;

    /* How far it has come in asking for the columns of the next window. */
    const place *places;
    uint32_t cell_ahead, cells_ahead, row_ahead;

    bound_code bound;
    const kernel_set *kernels;
    uint32_t local_count, window_rows, groups, dense_from, straggle_up_to;
} batch;

/* Takes a set to the end of the routine, with all that splits off it. */
void etho_batch_flow(batch *in, row_set set);

/* Each of these does the run that starts at set->at, and returns the instruction after its last operation. */
/* If that is a branch, this also moves the rows that pass it from the set's mask to `passed`. */
const instruction *etho_batch_run_dense(batch *in, const row_set *set, uint64_t *passed, uint32_t *passes);
const instruction *etho_batch_run_packed(batch *in, const row_set *set);

static inline right_operand constant_of(const batch *in, const instruction *at) {
    return (right_operand){.constant = at->b + in->bound.uniforms[at->uniform]};
}

static inline right_operand right_of(const batch *in, const instruction *at) {
    return op_has_constant(at->op) ? constant_of(in, at) : (right_operand){in->bound.cells[at->b]};
}

/* Sparse sets reach their columns in an order that the processor cannot foresee. A little at every step, this brings in
 * the next window while this one is being worked on. */
static inline void look_ahead(batch *in, uint32_t lines) {
    while (in->cell_ahead < in->cells_ahead && in->places[in->cell_ahead].space == SPACE_SCRATCH) in->cell_ahead++;
    if (in->cell_ahead >= in->cells_ahead) return;
    size_t row = (size_t)in->bound.runner->next_window + in->row_ahead;
    prefetch_for_later(in->cells[in->cell_ahead], row * sizeof(uint32_t), (size_t)lines * CACHE_LINE);
    in->row_ahead += lines * (uint32_t)(CACHE_LINE / sizeof(uint32_t));
    if (in->row_ahead < in->window_rows) return;
    in->row_ahead = 0;
    in->cell_ahead++;
}

static inline uint64_t *take_mask(batch *in) { return in->free_masks[--in->free_mask_count]; }
static inline void return_mask(batch *in, uint64_t *mask) { in->free_masks[in->free_mask_count++] = mask; }

#endif

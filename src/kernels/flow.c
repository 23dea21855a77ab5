/* Moves sets of rows through a routine: splits them at branches, and joins those that meet. */
#include "kernels/batch.h"

#include <string.h>

enum { PACK_FROM = 8, ROWS_A_LINE = 8, MOST_LINES = 16 };

static uint32_t list_extent(const batch *in, const row_set *set) {
    return set->mask ? 0 : (uint32_t)(set->rows - in->lists) + set->room + LIST_SLACK;
}

/* Where the next list would go. Two windows' worth is kept back for masks that become lists. */
static uint16_t *spare_list(const batch *in, uint32_t count) {
    bool fits = in->lists_used + count + 2 * in->window_rows + (MASK_COUNT + 2) * LIST_SLACK <= in->lists_size;
    return fits ? in->lists + in->lists_used : NULL;
}

static void keep_list(batch *in, row_set *set, uint32_t room) {
    set->mask = NULL;
    set->rows = in->lists + in->lists_used;
    set->room = room;
    in->lists_used += room + LIST_SLACK;
}

static void interpret_set(const batch *in, const row_set *set) {
    if (set->count) in->kernels->interpret(&in->bound, set->at, set->rows, set->count);
}

static void finish_stragglers(batch *in) {
    if (in->straggler_count) in->kernels->finish_stragglers(&in->bound, in->queues, in->pending_queues);
    in->straggler_count = 0;
    in->pending_queues = 0;
}

static void add_stragglers(batch *in, const row_set *set) {
    if (in->straggler_count + set->count > MAX_STRAGGLERS) finish_stragglers(in);
    straggler *added = in->stragglers + in->straggler_count;
    const instruction *at = in->bound.code + set->at;
    for (uint32_t i = 0; i < set->count; i++) added[i] = (straggler){at, set->rows[i], &added[i + 1]};
    added[set->count - 1].next = in->queues[at->op];
    in->queues[at->op] = added;
    in->pending_queues |= queue_bit(at->op);
    in->straggler_count += set->count;
}

/* Into the spare list memory, which always has room for a window. */
static const uint16_t *list_for_now(const batch *in, const row_set *set) {
    if (!set->mask) return set->rows;
    in->kernels->list_rows(set->mask, in->groups, set->count, in->lists + in->lists_used);
    return in->lists + in->lists_used;
}

/* False if the set has been run to its end instead, for want of room. */
static bool make_list(batch *in, row_set *set) {
    const uint16_t *rows = list_for_now(in, set);
    return_mask(in, set->mask);
    if (spare_list(in, set->count)) {
        keep_list(in, set, set->count);
        return true;
    }
    in->kernels->interpret(&in->bound, set->at, rows, set->count);
    return false;
}

static void add_to_mask(uint64_t *mask, const row_set *list) {
    for (uint32_t i = 0; i < list->count; i++)
        mask[list->rows[i] / ROW_GROUP] |= (uint64_t)1 << list->rows[i] % ROW_GROUP;
}

static void join_lists(batch *in, row_set *into, const row_set *other) {
    uint32_t count = into->count + other->count;
    if (into->room < count) {
        uint16_t *moved = spare_list(in, 2 * count);
        if (!moved) {
            interpret_set(in, other);
            return;
        }
        memcpy(moved, into->rows, into->count * sizeof *moved);
        keep_list(in, into, 2 * count);
    }
    memcpy(into->rows + into->count, other->rows, other->count * sizeof *into->rows);
    into->count = count;
}

static void join(batch *in, row_set *into, row_set other) {
    if (!into->mask && (other.mask || other.room > into->room)) {
        row_set smaller = *into;
        *into = other;
        other = smaller;
    }
    if (!into->mask && into->count + other.count >= 2 * in->dense_from) {
        uint64_t *mask = memset(take_mask(in), 0, in->groups * sizeof *mask);
        add_to_mask(mask, into);
        into->mask = mask;
    }
    if (!into->mask) {
        join_lists(in, into, &other);
        return;
    }
    into->count += other.count;
    if (!other.mask) {
        add_to_mask(into->mask, &other);
        return;
    }
    for (uint32_t group = 0; group < in->groups; group++) into->mask[group] |= other.mask[group];
    return_mask(in, other.mask);
}

/* Gives a set the form that suits it. False if nothing is left to do for it. */
static inline bool shape(batch *in, row_set *set) {
    if (set->count == 0 || in->bound.code[set->at].op == OP_END) {
        if (set->mask) return_mask(in, set->mask);
        return false;
    }
    if (set->mask && (set->count >= in->dense_from || !make_list(in, set))) return set->count >= in->dense_from;
    if (set->count > in->straggle_up_to) return true;
    add_stragglers(in, set);
    return false;
}

static void put_aside(batch *in, const row_set *set) {
    row_set *waiting = in->waiting;
    uint32_t index = in->waiting_count;
    while (index && waiting[index - 1].at < set->at) index--;
    if (index && waiting[index - 1].at == set->at) {
        join(in, &waiting[--index], *set);
    } else {
        for (uint32_t i = in->waiting_count++; i > index; i--) waiting[i] = waiting[i - 1];
        waiting[index] = *set;
    }
    for (; index < in->waiting_count; index++)
        waiting[index].extent = MAX(index ? waiting[index - 1].extent : 0, list_extent(in, &waiting[index]));
}

static uint32_t next_waiting(const batch *in) {
    return in->waiting_count ? in->waiting[in->waiting_count - 1].at : UINT32_MAX;
}

/* Leaves the half that is further back in `set`, and the other waiting. */
static inline bool part(batch *in, row_set *set, row_set *ahead) {
    if (shape(in, ahead)) put_aside(in, ahead);
    return shape(in, set);
}

/* A list that goes round a loop leaves its old copies behind. */
static void close_gap(batch *in, row_set *set) {
    uint32_t floor = in->waiting_count ? in->waiting[in->waiting_count - 1].extent : 0;
    const uint16_t *rows = set->rows;
    if (rows < in->lists + floor + in->window_rows / 2) return;
    in->lists_used = floor;
    keep_list(in, set, set->count);
    memmove(set->rows, rows, set->count * sizeof *rows);
}

/* These take the set a step on. False if it is gone. */

static bool branch_list(batch *in, row_set *set, const instruction *at) {
    /* The half that goes next gets the new list, so lists are freed in the reverse order of their making. */
    uint16_t *spare = spare_list(in, set->count);
    if (!spare) {
        set->at = (uint32_t)(at - in->bound.code);
        interpret_set(in, set);
        return false;
    }
    bool passed_first = at->d < at->c;
    uint32_t *const *cells = in->bound.cells;
    uint32_t passes =
        in->kernels->ops[at->op].split_list(cells[at->a], right_of(in, at), set->rows, set->count,
                                            passed_first ? spare : set->rows, passed_first ? set->rows : spare);
    row_set ahead = *set;
    set->at = MIN(at->d, at->c);
    set->count = passed_first ? passes : set->count - passes;
    ahead.at = MAX(at->d, at->c);
    ahead.count -= set->count;
    keep_list(in, set, set->count);
    if (!part(in, set, &ahead)) return false;
    close_gap(in, set);
    return true;
}

static bool advance_mask(batch *in, row_set *set) {
    row_set passed = {.mask = take_mask(in)};
    const instruction *end = etho_batch_run_dense(in, set, passed.mask, &passed.count);
    if (passed.count == UINT32_MAX) {
        return_mask(in, passed.mask);
        set->at = (uint32_t)(end - in->bound.code);
        return true;
    }
    row_set failed = {.at = end->c, .count = set->count - passed.count, .mask = set->mask};
    passed.at = end->d;
    *set = passed.at < failed.at ? passed : failed;
    return part(in, set, passed.at < failed.at ? &failed : &passed);
}

static const instruction *run_list(const batch *in, const row_set *set, const instruction *at) {
    uint32_t *const *cells = in->bound.cells;
    if (!op_is_general(at->op)) {
        in->kernels->ops[at->op].list(cells[at->d], cells[at->a], right_of(in, at), cells[at->c], set->rows,
                                      set->count);
        return at + 1;
    }
    uint32_t *io[IO_COUNT];
    gather_operands(at, cells, io);
    for (uint32_t i = 0; i < set->count; i++) in->kernels->ops[at->op].general(io, set->rows[i], set->rows[i] + 1u);
    return at + 1 + op_is_wide(at->op);
}

static bool advance_list(batch *in, row_set *set) {
    const instruction *first = in->bound.code + set->at, *at = first;
    if ((at->flags & PACKS_RUN) && set->count >= PACK_FROM) at = etho_batch_run_packed(in, set);
    while (at == first || !(at->flags & STARTS_RUN)) {
        if (op_branches(at->op)) return branch_list(in, set, at);
        at = run_list(in, set, at);
    }
    set->at = (uint32_t)(at - in->bound.code);
    return true;
}

static bool advance(batch *in, row_set *set) {
    look_ahead(in, MIN(set->count / ROWS_A_LINE + 2, MOST_LINES));
    const instruction *at = in->bound.code + set->at;
    switch (at->op) {
    case OP_END: return shape(in, set);
    case OP_JUMP: set->at = at->d; return true;
    case OP_SERVE:
        in->bound.runner->serve(in->bound.runner, in->bound.sites[at->d], list_for_now(in, set), set->count);
        set->at++;
        return true;
    default: return set->mask ? advance_mask(in, set) : advance_list(in, set);
    }
}

void etho_batch_flow(batch *in, row_set set) {
    in->lists_used = list_extent(in, &set);
    bool going = shape(in, &set);
    for (;;) {
        while (going && set.at < next_waiting(in)) going = advance(in, &set);
        if (going && shape(in, &set)) put_aside(in, &set);
        if (in->waiting_count == 0) break;
        set = in->waiting[--in->waiting_count];
        in->lists_used = set.extent;
        going = true;
    }
    finish_stragglers(in);
}

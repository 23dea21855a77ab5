/* Queries at run time: the crowds that each freeze sorts, and what a thread needs to search them. */
#ifndef ETHO_RUN_SEARCHES_H
#define ETHO_RUN_SEARCHES_H

#include "run/services/services.h"
#include "space/sift.h"

/* The agents of one table in a crowd. */
typedef struct crowd_part {
    const table *table;
    stretch ranks;
    bool is_straight; /* They are its first rows, in order, until the tick ends. */
} crowd_part;

typedef struct census {
    crowd crowd;
    ARRAY(crowd_part) parts;
    ARRAY(uint32_t) rows; /* Room for listing. */
    bool lacks_room;      /* It would pass the limit on memory, so it was left empty. */
} census;

static inline const crowd_part *part_for(const census *in, const table *wanted) {
    for (size_t i = 0; i < in->parts.count; i++)
        if (in->parts.items[i].table == wanted) return &in->parts.items[i];
    return NULL;
}

/* A search that most of its crowd asks is answered for all of them at once, in the order of the cells. That is faster,
 * and gives the same. */
typedef struct answers {
    shared_counter asked; /* Since they were last made. */
    bool fresh;
    ARRAY(uint32_t) words; /* By rank: the count of candidates, then the results. */
} answers;

typedef struct unit_space {
    uint64_t handle;
    arena storage; /* Holds this too. */
    census *crowds;
    answers *ahead;
    size_t crowd_count, search_count;
    uint64_t spare_bytes; /* What the crowds have left of the limit on memory. */
} unit_space;

/* crowds.c */

void etho_freeze_crowds(etho_world *world);
/* Before code runs between ticks: lists, as of the last freeze, the crowds that a load or a new addon has left out. */
void etho_recall_crowds(etho_world *world);
/* Has all frozen that is needed to recall the crowds which that program can search between ticks. */
bool etho_watch_crowds(etho_world *world, const unit *in);
void etho_crowds_free(etho_world *world);
/* NULL for an addon that no freeze has seen yet. */
unit_space *etho_unit_space(const etho_world *world, const unit *of);

/* census.c */

/* Lists a population as it is now, or as it was frozen. `in` owns the plan. False when memory is refused. */
bool etho_list_crowd(etho_world *world, const unit *in, const crowd_plan *plan, bool frozen, census *into);
void etho_census_free(census *it, const etho_allocator *allocator);

/* Where Body's variables are in a table; NULL for those that it lacks. */
typedef struct body_columns {
    const segment *segment;
    const uint32_t *parts[BODY_PARTS];
    etho_extent extent;
} body_columns;

body_columns etho_body_columns(const etho_world *world, const table *in, bool frozen);
/* Appends the shape's boxes to the list, where they lie until it grows. False when memory is refused. */
bool etho_read_shape(const etho_allocator *allocator, const body_columns *in, uint32_t row, figure_list *boxes,
                     shape *into);

/* False unless it is finite. */
static inline bool read_place(const uint32_t *x, size_t stride, etho_extent in, figure *into) {
    into->x = float_from_bits(x[0]);
    into->y = float_from_bits(x[stride]);
    bool is_finite = is_finite_point(into->x, into->y);
    if (in.wraps) {
        into->x = wrap_place(into->x, in.width);
        into->y = wrap_place(into->y, in.height);
    }
    return is_finite;
}

/* searches.c */

enum { BULK_ROWS = MAX_PAIRS, BULK_ROOM = BULK_ROWS + 2 * SIFT_LANES, ASKER_ROOM = MAX_ASKERS + SIFT_LANES };

typedef struct leader {
    double merit;
    uint32_t rank, word;
} leader;

/* One tally over a whole crowd. */
typedef struct summary {
    uint32_t whole;       /* A count, or a sum of ints. */
    double sum;           /* Of the finite floats, but for `first`. */
    uint32_t oddities[4]; /* How many floats are not finite. */
    leader first, second;
} summary;

typedef struct searcher {
    runner runner;       /* For bulk code; first, so that a service can get from it to the rest. */
    const worker *owner; /* Not its world, which moves when a reload is swapped in. */
    const sift_kernels *sift;
    candidates candidates;
    figure_list boxes;
    uint32_t ranks[BULK_ROOM]; /* They also stand as the ids of bulk code. */
    uint32_t chosen[BULK_ROOM], ones[BULK_ROOM];
    sifting sifting;
    neighbours neighbours;
    uint32_t arguments[MAX_BULK_INPUTS][MAX_ASKERS];
    uint32_t results[2 * MAX_TALLIES][ASKER_ROOM];
    double extremes[MAX_TALLIES][MAX_ASKERS];
    ARRAY(summary) summaries; /* Since the last freeze. */
    key_map summary_places;   /* By search and arguments. */
} searcher;

/* With room for that program's bulk code. NULL, with the world broken, when memory is refused. */
searcher *etho_searcher(worker *of, const unit *in);
void etho_searcher_free(worker *of);

static inline uint32_t *bulk_column(const searcher *in, uint32_t word) {
    return column_at(&in->runner, (place){SPACE_SCRATCH, 0}, word);
}

static inline void run_bulk(searcher *with, const bulk_code *code, uint32_t rows) {
    if (code->routine && rows) etho_run_mask(&with->runner, code->routine, rows, NULL);
}

static inline uint32_t crowd_column_of(bulk_input input) {
    return input.sort == BULK_ID ? CROWD_TAG : CROWD_WORDS + input.number;
}

typedef struct tally_columns {
    const uint32_t *values, *test;
} tally_columns;

static inline tally_columns columns_of_tally(const searcher *in, const tally_plan *of) {
    return (tally_columns){of->sort == TALLY_COUNT ? in->ones : bulk_column(in, of->value),
                           of->test == NO_TEST ? in->ones : bulk_column(in, of->test)};
}

/* These are for a tally that is no sum. */
static inline bool ranks_ints(tally_sort sort) {
    return sort == TALLY_MIN_INT || sort == TALLY_MAX_INT || sort == TALLY_BEST_INT;
}

static inline bool wants_least(tally_sort sort) { return sort == TALLY_MIN_INT || sort == TALLY_MIN_FLOAT; }

/* The higher, the better. */
static inline double merit_of(tally_sort sort, uint32_t word) {
    double number = ranks_ints(sort) ? (double)(int32_t)word : float_from_bits(word);
    return wants_least(sort) ? -number : number;
}

/* A site's search, as one window asks it. */
typedef struct inquiry {
    worker *worker;
    const site *site;
    const crowd_plan *plan;
    const census *census; /* NULL if there is nobody to find. */
    body_columns body;
    uint64_t weight; /* Sixteen candidates cost this much of the budget. */
    uint32_t *budget, *ok;
    uint32_t refused, first_refused;
} inquiry;

inquiry etho_open_inquiry(worker *with, const site *at, uint64_t weight);
#define NO_RANK UINT32_MAX
/* Of the askers themselves in the crowd, or NO_RANK. */
void etho_find_ranks(const inquiry *it, const uint16_t *rows, uint32_t count, uint32_t *ranks);
/* Reports the rows whose budget was too small. */
void etho_close_inquiry(const inquiry *it);

/* Faults the rows, and gives true, if there was no room to list the site's crowd. */
bool etho_refuse_unlisted(worker *with, const site *at, const uint16_t *rows, uint32_t count);

static inline uint64_t cost_of_candidates(const inquiry *it, uint64_t count) { return count * it->weight / 16; }

static inline bool can_pay_for(const inquiry *it, uint32_t row, uint64_t count) {
    return cost_of_candidates(it, count) <= (uint64_t)MAX((int32_t)it->budget[row], (int32_t)it->site->number);
}

/* Sets the row's `ok` to whether its budget allows that many candidates. */
static inline bool pay_for(inquiry *it, uint32_t row, uint64_t count) {
    bool allowed = can_pay_for(it, row, count);
    it->ok[row] = allowed;
    if (allowed) {
        it->budget[row] -= (uint32_t)cost_of_candidates(it, count);
    } else {
        it->refused++;
        it->first_refused = MIN(it->first_refused, row);
    }
    return allowed;
}

/* Takes at most `most` candidates off the front of a stretch. */
static inline stretch take_piece(stretch *from, uint32_t most) {
    stretch piece = {from->first, from->first + MIN(from->end - from->first, most)};
    from->first = piece.end;
    return piece;
}

/* A search that wants one agent takes ever larger pieces of its candidates, and pays only for those that it has seen.
 */
typedef struct seeking {
    uint32_t next, seen;
} seeking;

enum { FIRST_PIECE = 16, PIECE = 512 };

/* False when none is left, or the row could not pay for it. */
static inline bool seek_further(const inquiry *it, uint32_t row, candidates *from, seeking *at, stretch *piece) {
    while (at->next < from->stretch_count && from->stretches[at->next].first == from->stretches[at->next].end)
        at->next++;
    if (at->next == from->stretch_count) return false;
    *piece = take_piece(&from->stretches[at->next], MIN(at->seen + FIRST_PIECE, (uint32_t)PIECE));
    at->seen += piece->end - piece->first;
    return can_pay_for(it, row, at->seen);
}

/* Calls `found` with each place in the crowd whose shape touches, among the searcher's candidates. It may stop that. */
typedef bool touch_handler(void *context, uint32_t index);

static inline bool each_touching(searcher *with, const crowd *in, const shape *own, uint32_t tag, touch_handler *found,
                                 void *context) {
    candidates *all = &with->candidates;
    probe asker = {own->outline, tag, all->cross_edge};
    bool fits = all->count <= BULK_ROWS;
    for (uint32_t next = 0; next < all->stretch_count;) {
        stretch piece = fits ? all->stretches[0] : take_piece(&all->stretches[next], BULK_ROWS);
        uint32_t kept = with->sift->touching(in, &asker, fits ? all->stretches : &piece, fits ? all->stretch_count : 1,
                                             with->ranks);
        next += fits ? all->stretch_count : all->stretches[next].first == all->stretches[next].end;
        for (uint32_t i = 0; i < kept; i++) {
            if (own->box_count || in->boxes.count) {
                shape other = crowd_shape(in, with->ranks[i]);
                if (!etho_shapes_touch(own, &other, in->extent)) continue;
            }
            if (!found(context, with->ranks[i])) return false;
        }
    }
    return true;
}

static inline void find_near_shape(searcher *with, const crowd *in, uint32_t level, const figure *own) {
    find_near_figure(&in->levels[level], in->extent, own, &with->candidates);
}

/* listing.c */

/* No two may be equal. */
void etho_sort_agents(uint64_t *agents, size_t count);

/* summaries.c */

bool etho_can_summarise(const inquiry *it);
/* Answers up to BULK_ROWS rows, and returns how many it has left in `rest`. */
uint32_t etho_summarise(const inquiry *it, searcher *with, const uint16_t *rows, uint32_t count, uint16_t *rest);
void etho_forget_summaries(etho_world *world);

/* ahead.c */
void etho_search_ahead(etho_world *world);

#endif

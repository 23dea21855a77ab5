/* The loops that pick an asker's neighbours out of its candidates, and add up words of theirs. Every code path gives
 * the same bits. */
#ifndef ETHO_SPACE_SIFT_H
#define ETHO_SPACE_SIFT_H

#include "space/crowd.h"

/* Sums have this many partial sums, and a sift may write this far past the end of what it keeps. */
enum { SIFT_LANES = 8 };
enum { MAX_SIFT_COLUMNS = 40, MAX_ASKERS = 64 };

typedef struct probe {
    figure figure;
    uint32_t tag; /* Of the asker, who is left out. */
    bool cross_edge;
} probe;

typedef struct sieve {
    const crowd *crowd;
    uint32_t *way_x, *way_y; /* To each neighbour; NULL if nothing reads them. */
    uint32_t column_count;
    const uint32_t *from[MAX_SIFT_COLUMNS];
    uint32_t *to[MAX_SIFT_COLUMNS];
} sieve;

/* The first SIFT_LANES, or fewer, of the candidates that an asker has left from some place on. */
typedef uint64_t candidate_block;
enum { BLOCK_ASKER_SHIFT = 32, BLOCK_LEFT_SHIFT = 48 };

static inline size_t block_first(candidate_block it) { return (uint32_t)it; }
static inline size_t block_asker(candidate_block it) { return (uint16_t)(it >> BLOCK_ASKER_SHIFT); }
static inline uint32_t block_left(candidate_block it) { return (uint32_t)(it >> BLOCK_LEFT_SHIFT); }

enum { MAX_BLOCKS = 128, BLOCKS_AT_ONCE = 3, MAX_PAIRS = MAX_BLOCKS * SIFT_LANES };

/* Searches by range, for a batch of askers. One flat list spares the processor a guess at each stretch's length. */
typedef struct sifting {
    float x[MAX_ASKERS], y[MAX_ASKERS], limits[MAX_ASKERS]; /* A limit is squared_range of the range. */
    uint32_t tags[MAX_ASKERS];                              /* Each asker is left out. */
    bool cross_edge;                                        /* Some candidates may lie across a joined edge. */
    uint32_t count;
    candidate_block blocks[MAX_BLOCKS + BLOCKS_AT_ONCE]; /* In order of asker. */
    uint32_t kept[MAX_BLOCKS + 1];                       /* 0, and where the neighbours end after each block. */
} sifting;

static inline uint32_t whole_blocks(uint32_t count) { return (count + SIFT_LANES - 1) / SIFT_LANES; }

/* There must be room for it. Returns the end of the blocks, but writes on, so that short stretches take one branch. */
static inline candidate_block *add_blocks(candidate_block *to, stretch added, uint32_t asker) {
    const uint32_t size = added.end - added.first;
    const uint64_t step = SIFT_LANES - ((uint64_t)SIFT_LANES << BLOCK_LEFT_SHIFT);
    candidate_block next = (uint64_t)size << BLOCK_LEFT_SHIFT | (uint64_t)asker << BLOCK_ASKER_SHIFT | added.first;
    for (int i = 0; i < BLOCKS_AT_ONCE; i++) to[i] = next + i * step;
    for (size_t i = BLOCKS_AT_ONCE; i * SIFT_LANES < size; i++) to[i] = next + i * step;
    return to + whole_blocks(size);
}

/* The neighbours of a run of askers, each asker's from the start of a block of SIFT_LANES. */
typedef struct neighbours {
    uint32_t asker_count, block_count;
    uint32_t starts[MAX_ASKERS], ends[MAX_ASKERS];
    uint8_t block_askers[MAX_BLOCKS + SIFT_LANES];
    /* What the kernels note in `prepare`. */
    uint32_t last_blocks[MAX_ASKERS + SIFT_LANES], goes_on[MAX_BLOCKS], left[MAX_BLOCKS];
} neighbours;

enum { MAX_SUMMANDS = 4 };

/* A word of each neighbour counts where its test, 0 or 1, allows it; or always if that is NULL. `totals` has room for
 * SIFT_LANES more askers. */
typedef struct summand {
    const uint32_t *values, *test;
    uint32_t *totals;
} summand;

/* The cell_window of each asker of a batch. */
typedef struct windows {
    uint32_t left[MAX_ASKERS], right[MAX_ASKERS], top[MAX_ASKERS], bottom[MAX_ASKERS], is_plain[MAX_ASKERS];
} windows;

/* False, with nothing found, if that window is not plain or the grid is hashed. */
static inline bool find_in_frame(const grid *in, const windows *all, uint32_t index, candidates *found) {
    if (!all->is_plain[index] || in->hash_bits) return false;
    find_in_window(in, (cell_range){all->left[index], all->right[index]},
                   (cell_range){all->top[index], all->bottom[index]}, found);
    return true;
}

/* Writes the candidates of an asker's window behind the batch's blocks, and counts them. Returns what the batch's count
 * would be with them; or 0, also if there is no room, or the window is one that find_in_frame refuses. */
static inline uint32_t try_window(const grid *in, const windows *all, uint32_t asker, sifting *batch, uint32_t *found) {
    if (!all->is_plain[asker] || in->hash_bits) return 0;
    const size_t across = all->right[asker] - all->left[asker] + 1, down = in->columns.high - in->columns.low + 1;
    const uint32_t *starts = row_starts(in, all->top[asker], all->left[asker]);
    candidate_block *end = batch->blocks + batch->count;
    uint32_t count = 0;
    for (size_t row = 0, last = all->bottom[asker] - all->top[asker]; row <= last; row++) {
        stretch each = {starts[row * down], starts[row * down + across]};
        if (whole_blocks(each.end - each.first) > (size_t)(batch->blocks + MAX_BLOCKS - end)) return 0;
        end = add_blocks(end, each, asker);
        count += each.end - each.first;
    }
    *found = count;
    return (uint32_t)(end - batch->blocks);
}

/* The rows that a shape reaches in a grid of shapes that are at least as large, but for rounding. */
enum { NEAR_ROWS = 3 };

/* The candidates of a batch of askers, row by row. An asker's bit is set in `held` where it has some, and in `unlisted`
 * instead if its window needs etho_grid_search. */
typedef struct near_rows {
    uint32_t first[NEAR_ROWS][MAX_ASKERS], end[NEAR_ROWS][MAX_ASKERS];
    uint64_t held[NEAR_ROWS], unlisted;
} near_rows;

/* A member of a crowd, and some others that it may touch: at least one. */
typedef struct meeting {
    uint32_t asker;
    stretch others;
} meeting;

enum { MAX_TOUCHES = 1536 };

typedef struct touches {
    uint32_t askers[MAX_TOUCHES + SIFT_LANES], others[MAX_TOUCHES + SIFT_LANES], count;
} touches;

typedef struct sift_kernels {
    /* For the crowd's own members from `first` on: round their shapes if they have any, else for that range. */
    void (*frame)(const crowd *in, uint32_t level, uint32_t first, uint32_t count, float range, windows *to);
    /* For any finite points, each with its own reach. */
    void (*frame_points)(const crowd *in, uint32_t level, const uint32_t *x, const uint32_t *y, const double *reach_x,
                         const double *reach_y, uint32_t count, windows *to);
    /* For a frame of the members from `first` on, the candidates that come after each. Returns how many there are. */
    uint64_t (*later_rows)(const grid *in, const windows *seen, uint32_t first, uint32_t count, near_rows *to);
    /* Writes the neighbours' ways and columns, each asker's from a multiple of SIFT_LANES, and fills in `kept`. */
    void (*within)(const sieve *through, sifting *batch);
    /* Appends to `found` the places of those whose outlines touch the asker's. */
    uint32_t (*touching)(const crowd *in, const probe *asker, const stretch *stretches, uint32_t count,
                         uint32_t *found);
    /* Lists those whose outlines touch, while `found` has room. Returns how many meetings are done, and shortens the
     * next. */
    uint32_t (*meet)(const crowd *in, meeting *all, uint32_t count, touches *found);
    /* Comes before the next two. */
    void (*prepare)(neighbours *pairs);
    /* Adds the sum of its neighbours to each asker's total, for up to MAX_SUMMANDS summands. */
    void (*add[2])(const neighbours *pairs, const summand *summands, uint32_t count);
    /* Lists, in order, neighbours that pass the test: at least those with their asker's highest value, or lowest. */
    uint32_t (*contenders)(const neighbours *pairs, const summand *of, bool are_floats, bool lowest, uint32_t *found);
} sift_kernels;

enum { ADD_FLOATS, ADD_INTS };

/* For the code path of that name. */
const sift_kernels *etho_sift_kernels(const char *path);

extern const sift_kernels etho_sift_plain;
#if defined(__GNUC__) && defined(__x86_64__)
#define ETHO_SIFT_AVX2
extern const sift_kernels etho_sift_avx2;
#endif

#endif

/* The loops that pick an asker's neighbours out of its candidates, and add up words of theirs. Every code path gives
 * the same bits. */
#ifndef ETHO_SPACE_SIFT_H
#define ETHO_SPACE_SIFT_H

#include "space/crowd.h"

/* Sums have this many partial sums, and a sift may write this far past the end of what it keeps. */
enum { SIFT_LANES = 8 };
enum { MAX_SIFT_COLUMNS = 40, MAX_ASKERS = 64 };

typedef struct probe {
    figure figure; /* For a search by range, `radius` is squared_range of it. */
    uint32_t tag;  /* Of the asker, who is left out. */
    bool cross_edge;
} probe;

typedef struct sieve {
    const crowd *crowd;
    uint32_t *way_x, *way_y; /* To each neighbour. */
    uint32_t column_count;
    const uint32_t *from[MAX_SIFT_COLUMNS];
    uint32_t *to[MAX_SIFT_COLUMNS];
} sieve;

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
    /* Appends the neighbours' ways and columns from `kept` on, and returns the new end. */
    uint32_t (*within)(const sieve *through, const probe *asker, const stretch *stretches, uint32_t count,
                       uint32_t kept);
    /* Appends to `found` the places of those whose outlines touch the asker's. */
    uint32_t (*touching)(const crowd *in, const probe *asker, const stretch *stretches, uint32_t count,
                         uint32_t *found);
    /* Lists those whose outlines touch, while `found` has room. Returns how many meetings are done, and shortens the
     * next. */
    uint32_t (*meet)(const crowd *in, meeting *all, uint32_t count, touches *found);
    /* Neighbours lie in blocks of SIFT_LANES, each of one asker. The mask is all ones before that asker's end. */
    void (*mask)(uint32_t *mask, const uint8_t *askers, const uint32_t *ends, uint32_t blocks);
    /* Adds each block to its asker's partial sums, where the mask and the test, 0 or 1, allow it. */
    void (*add[2])(uint32_t *sums, const uint32_t *values, const uint32_t *mask, const uint32_t *test,
                   const uint8_t *askers, uint32_t blocks);
    /* Adds up the partial sums of each of `count` askers, using them as room. */
    void (*total[2])(uint32_t *totals, uint32_t *sums, uint32_t count);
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

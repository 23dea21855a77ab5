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

/* False, with nothing found, if that window is not plain. */
static inline bool find_in_frame(const grid *in, const windows *all, uint32_t index, candidates *found) {
    if (!all->is_plain[index]) return false;
    find_in_window(in, (cell_range){all->left[index], all->right[index]},
                   (cell_range){all->top[index], all->bottom[index]}, found);
    return true;
}

typedef struct sift_kernels {
    /* For the crowd's own members from `first` on: round their shapes if they have any, else for that range. */
    void (*frame)(const crowd *in, uint32_t level, uint32_t first, uint32_t count, float range, windows *to);
    /* Appends the neighbours' ways and columns from `kept` on, and returns the new end. */
    uint32_t (*within)(const sieve *through, const probe *asker, const stretch *stretches, uint32_t count,
                       uint32_t kept);
    /* Appends to `found` the places of those whose outlines touch the asker's. */
    uint32_t (*touching)(const crowd *in, const probe *asker, const stretch *stretches, uint32_t count,
                         uint32_t *found);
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

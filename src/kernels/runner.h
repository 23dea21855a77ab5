/* Runs a routine over a window of an agent table. Each thread has its own runner. */
#ifndef ETHO_KERNELS_RUNNER_H
#define ETHO_KERNELS_RUNNER_H

#include "base/memory.h"
#include "program/code.h"

enum {
    MAX_WINDOW_ROWS = 16384,
    CACHED_ROWS = 32768, /* A larger table is taken to have left the inner caches by its next tick. */
    /* Kernels read and rewrite whole groups of rows. So a window starts at a multiple of this, and its columns have
     * room up to the next multiple; except that a window of at most FEW_ROWS needs room for those alone. */
    ROW_GROUP = 64,
    FEW_ROWS = 8
};

typedef struct kernel_set kernel_set;

/* By name, or the best for NULL. Gives NULL if this machine lacks it. */
const kernel_set *etho_kernels_find(const char *name);
const char *etho_kernels_name(const kernel_set *kernels);

/* A segment as a window sees it: word w of row r is words[w * stride + r]. */
typedef struct space {
    uint32_t *words;
    size_t stride;
} space;

typedef struct runner {
    /* The caller sets these. `serve` gets rows in any order, and may not run code. */
    const uint32_t *uniforms;
    void (*serve)(struct runner *runner, const site *site, const uint16_t *rows, uint32_t count);
    /* The caller fills all but SPACE_SCRATCH before each routine. Scratch stays as it is between routines, so a
     * handler's inputs are written once for all its owners. */
    space *spaces;
    /* How many rows further on the window lies that it will run next, if that is likely out of the cache; else 0. */
    uint32_t next_window;

    const kernel_set *kernels;
    routine_needs needs;
    uint32_t max_rows;
    uint64_t binding; /* Changes whenever it takes up a routine, or its scratch moves. */
    struct runner_memory *memory;
} runner;

static inline uint32_t *column_at(const runner *in, place at, uint32_t word) {
    return in->spaces[at.space].words + (size_t)(at.word + word) * in->spaces[at.space].stride;
}

/* The most rows that a window may have, so that scratch stays small: a power of two from ROW_GROUP. */
uint32_t etho_window_limit(routine_needs needs);
/* The size of window at which this routine runs fastest: a power of two. */
uint32_t etho_window_best(const routine *of, uint32_t table_rows);

/* Makes room, in a runner that starts zeroed but for `kernels`. It allocates only to grow, and scratch is then lost. */
bool etho_runner_fit(runner *it, const etho_allocator *allocator, routine_needs needs, uint32_t max_rows);
void etho_runner_free(runner *it, const etho_allocator *allocator);

/* Runs those of the window's rows whose bit is set in `mask`, or all for NULL. Bits past `window_rows` must be 0. */
void etho_run_mask(runner *it, const routine *code, uint32_t window_rows, const uint64_t *mask);
/* The same for the routine that ran last, whose spaces have not changed since. */
void etho_run_mask_again(runner *it, const routine *code, uint32_t window_rows, const uint64_t *mask);
/* Runs distinct rows, given in any order. */
void etho_run_rows(runner *it, const routine *code, uint32_t window_rows, const uint16_t *rows, uint32_t count);
/* Runs one row through the routine that ran last, whose spaces have not changed since. */
void etho_run_again(runner *it, const routine *code, uint16_t row);

#endif

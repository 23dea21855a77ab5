/* The loops of one code path. kernels.inc makes them from the table of operations, once for each instruction set. */
#ifndef ETHO_KERNELS_KERNELS_H
#define ETHO_KERNELS_KERNELS_H

#include "base/bits.h"
#include "kernels/runner.h"
#include "program/ops.h"

enum {
    BLOCK_ROWS = 32, /* Unmasked kernels work in whole blocks, so that no vector loop has a remainder. */
    MOST_DENSE_SHARE = 12,
    LIST_SLACK = 32 /* Kernels that make a list of rows or split one may write this far past its end. */
};

/* The operands of a general operation: those of its instruction, then those of the OP_HIGH after it. */
enum { IO_D, IO_A, IO_B, IO_HIGH, IO_COUNT = 2 * IO_HIGH };

/* Whichever the operation's form takes. */
typedef union right_operand {
    const uint32_t *cell;
    uint32_t constant;
} right_operand;

/* d may be one of the operands, but does not overlap them otherwise. */
#define OPERANDS const uint32_t *a, right_operand b, const uint32_t *c
typedef void dense_kernel(uint32_t *d, OPERANDS, size_t blocks);
/* Changes only the rows in the mask, which has a word for each ROW_GROUP. */
typedef void masked_kernel(uint32_t *d, OPERANDS, const uint64_t *mask, size_t groups);
typedef void list_kernel(uint32_t *d, OPERANDS, const uint16_t *rows, size_t count);
typedef void general_kernel(uint32_t *const *io, size_t first, size_t end);

/* Moves the rows that pass from `mask` to `passed`, and counts them. */
typedef uint32_t mask_splitter(const uint32_t *a, right_operand b, uint64_t *mask, uint64_t *passed, size_t groups);
/* Returns how many passed. Either output may be `rows` itself. */
typedef uint32_t list_splitter(const uint32_t *a, right_operand b, uint16_t *rows, size_t count, uint16_t *passed,
                               uint16_t *failed);

/* A routine with its cells resolved for one window. */
typedef struct bound_code {
    const instruction *code;
    uint32_t *const *cells;
    const uint32_t *uniforms;
    const site *const *sites;
    runner *runner;
} bound_code;

/* A row that has left its set, in the queue of the operation that it needs next. */
typedef struct straggler {
    const instruction *at;
    size_t row;
    struct straggler *next;
} straggler;

/* Tells which queues may have rows; operations that are 64 apart share one. */
static inline uint64_t queue_bit(unsigned code) { return (uint64_t)1 << code % 64; }

/* An instruction of a tape, on registers. Its group has the operation. */
typedef struct tape_step {
    uint16_t d, a, c, uniform;
    uint32_t b;
} tape_step;

typedef struct tape_group {
    uint8_t op, count;
} tape_group;

typedef struct op_kernels {
    dense_kernel *dense;
    masked_kernel *masked;
    list_kernel *list;
    general_kernel *general;
    mask_splitter *split_mask;
    list_splitter *split_list;
} op_kernels;

struct kernel_set {
    const char *name;
    uint32_t dense_share; /* A set with at least one in so many of the window's rows is a mask. */
    op_kernels ops[OP_HIGH];
    /* Runs each row on its own from the instruction `start` to the end. */
    void (*interpret)(const bound_code *bound, uint32_t start, const uint16_t *rows, uint32_t count);
    /* Runs them all to the end, and leaves the queues empty. */
    void (*finish_stragglers)(const bound_code *bound, straggler **queues, uint64_t pending);
    void (*play_tape)(const tape_group *groups, uint32_t group_count, const tape_step *steps, uint32_t *registers,
                      const uint32_t *uniforms);
    void (*list_rows)(const uint64_t *mask, size_t groups, uint32_t count, uint16_t *rows);
    uint32_t (*count_rows)(const uint64_t *mask, size_t groups);
};

#if defined(ETHO_SCALAR_ONLY)
/* The build has asked for no vector paths. */
#elif defined(__GNUC__) && defined(__x86_64__)
#define ETHO_X86_KERNELS
extern const kernel_set etho_kernels_sse, etho_kernels_avx2, etho_kernels_avx512;
#elif defined(__GNUC__) && defined(__aarch64__)
#define ETHO_NEON_KERNELS
extern const kernel_set etho_kernels_neon;
#endif
extern const kernel_set etho_kernels_scalar;
extern const uint64_t etho_row_shuffles[256][2];

static inline void gather_operands(const instruction *at, uint32_t *const *cells, uint32_t **io) {
    for (int half = 0; half <= (int)op_is_wide(at->op); half++, io += IO_HIGH) {
        io[IO_D] = cells[at[half].d];
        io[IO_A] = cells[at[half].a];
        io[IO_B] = cells[at[half].b];
    }
}

#endif

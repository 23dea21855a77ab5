/* Every kernel, as plain loops that the compiler vectorises for the instruction set of the file that includes this.
 * That file defines KERNEL_SET and KERNEL_NAME; and, if it has vectors, LANES and the primitives that compilers do not
 * find for themselves: the signs of one vector or of four as bits, and a shuffle of 16 bytes. With HAS_MASKS it also
 * stores and lists 32 and 64 rows by their bits. */

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* Loops that call a function stay scalar. */
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define INDEPENDENT _Pragma("GCC ivdep")
#else
#define INDEPENDENT
#endif

#include "kernels/row_sets.inc"

/* The right operand of row i, in the two forms. */
#define FROM_CELL(i) b.cell[i]
#define FROM_CONSTANT(i) b.constant
#define RESULT(name, right, i) op_##name(a[i], right(i), c[i])

#define WORD_KERNELS(label, name, right)                                                                  \
    static void dense_##label(uint32_t *d, OPERANDS, size_t blocks) {                                     \
        for (size_t first = 0; first < blocks * BLOCK_ROWS; first += BLOCK_ROWS) {                        \
            INDEPENDENT for (size_t lane = 0; lane < BLOCK_ROWS; lane++) d[first + lane] =                \
                RESULT(name, right, first + lane);                                                        \
        }                                                                                                 \
    }                                                                                                     \
    static void masked_##label(uint32_t *d, OPERANDS, const uint64_t *mask, size_t groups) {              \
        for (size_t half = 0; half < 2 * groups; half++) {                                                \
            uint32_t words[32];                                                                           \
            for (size_t lane = 0; lane < 32; lane++) words[lane] = RESULT(name, right, half * 32 + lane); \
            store_masked(d + half * 32, words, mask_half(mask, half));                                    \
        }                                                                                                 \
    }                                                                                                     \
    static void list_##label(uint32_t *d, OPERANDS, const uint16_t *rows, size_t count) {                 \
        for (size_t i = 0; i < count; i++) d[rows[i]] = RESULT(name, right, rows[i]);                     \
    }
#define BINARY_KERNELS(name, ...) WORD_KERNELS(name, name, FROM_CELL) WORD_KERNELS(name##_K, name, FROM_CONSTANT)
#define UNARY_KERNELS(name, ...) WORD_KERNELS(name, name, FROM_CONSTANT)
PAIRED_OPS(BINARY_KERNELS)
UNARY_OPS(UNARY_KERNELS)

#define GENERAL_KERNEL(name, ...)                                                                      \
    static void general_##name(uint32_t *const *io, size_t first, size_t end) {                        \
        uint32_t *d = io[IO_D];                                                                        \
        const uint32_t *a = io[IO_A], *b = io[IO_B];                                                   \
        INDEPENDENT for (size_t i = first; i < end; i++) d[i] = (uint32_t)op_##name(a[i], b[i], 0, 0); \
    }
#define WIDE_KERNEL(name, ...)                                                                                   \
    static void general_##name(uint32_t *const *io, size_t first, size_t end) {                                  \
        uint32_t *d = io[IO_D], *d_high = io[IO_HIGH + IO_D];                                                    \
        const uint32_t *a = io[IO_A], *b = io[IO_B], *a_high = io[IO_HIGH + IO_A], *b_high = io[IO_HIGH + IO_B]; \
        INDEPENDENT for (size_t i = first; i < end; i++) {                                                       \
            uint64_t result = op_##name(a[i], b[i], a_high[i], b_high[i]);                                       \
            d[i] = (uint32_t)result;                                                                             \
            d_high[i] = (uint32_t)(result >> 32);                                                                \
        }                                                                                                        \
    }
GENERAL_OPS(GENERAL_KERNEL)
WIDE_OPS(WIDE_KERNEL)

#include "kernels/branches.inc"
#include "kernels/interpreter.inc"
#include "kernels/stragglers.inc"
#include "kernels/tape.inc"

#define WORD_ENTRY(label, ...) [OP_##label] = {.dense = dense_##label, .masked = masked_##label, .list = list_##label},
#define BINARY_ENTRIES(name, ...) WORD_ENTRY(name, 0) WORD_ENTRY(name##_K, 0)
#define BRANCH_ENTRY(label) [OP_IF_##label] = {.split_mask = split_mask_##label, .split_list = split_list_##label},
#define BRANCH_ENTRIES(name, ...) BRANCH_ENTRY(name) BRANCH_ENTRY(name##_K)
#define GENERAL_ENTRY(name, ...) [OP_##name] = {.general = general_##name},

const kernel_set KERNEL_SET = {
    .name = KERNEL_NAME,
    .dense_share = DENSE_SHARE,
    .ops = {PAIRED_OPS(BINARY_ENTRIES) TEST_OPS(BRANCH_ENTRIES) UNARY_OPS(WORD_ENTRY) GENERAL_OPS(GENERAL_ENTRY)
                WIDE_OPS(GENERAL_ENTRY)},
    .interpret = interpret,
    .finish_stragglers = finish_stragglers,
    .play_tape = play_tape,
    .list_rows = list_rows,
    .count_rows = count_rows,
};

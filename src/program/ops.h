/* The one table of operations. Constant folding, the row interpreter and every vector kernel are made from it. */
#ifndef ETHO_PROGRAM_OPS_H
#define ETHO_PROGRAM_OPS_H

#include "program/arithmetic.h"

/* How words are read as, and written from, F float, I signed, U unsigned and D double. */
#define TYPE_F float
#define TYPE_I int32_t
#define TYPE_U uint32_t
#define TYPE_D double
#define READ_F(low, high) float_from_bits(low)
#define READ_I(low, high) ((int32_t)(low))
#define READ_U(low, high) (low)
#define READ_D(low, high) double_from_bits((uint64_t)(high) << 32 | (low))
#define BITS_F(value) float_bits(value)
#define BITS_I(value) ((uint32_t)(value))
#define BITS_U(value) ((uint32_t)(value))
#define BITS_D(value) double_bits(value)

/* clang-format off */

/* X(name, result type, operand type, cost beside an addition, meaning) */

/* Each has a constant form, with _K after its name. */
#define BINARY_OPS(X)                                      \
    X(MOVE,        U, U, 1, b)                             \
    X(ADD_F,       F, F, 1, a + b)                         \
    X(SUBTRACT_F,  F, F, 1, a - b)                         \
    X(MULTIPLY_F,  F, F, 1, a * b)                         \
    X(DIVIDE_F,    F, F, 3, a / b)                         \
    X(TAKE_FROM_F, F, F, 1, b - a)                         \
    X(INTO_F,      F, F, 3, b / a)                         \
    X(WRAP_SUM_F,  F, F, 2, a + b - floorf(a + b))         \
    X(SHARE_F,     F, F, 3, maths_pick(b == 0, 0, a / b))  \
    X(SAFE_SCALE_F,F, F, 3, safe_scale(a, b))              \
    X(MIN_F,       F, F, 1, a < b ? a : b)                 \
    X(MAX_F,       F, F, 1, a > b ? a : b)                 \
    X(ADD_I,       U, U, 1, a + b)                         \
    X(SUBTRACT_I,  U, U, 1, a - b)                         \
    X(MULTIPLY_I,  U, U, 1, a * b)                         \
    X(DIVIDE_I,    U, U, 5, floor_divide(a, b))            \
    X(MODULO_I,    U, U, 5, a - floor_divide(a, b) * b)    \
    X(MIN_I,       I, I, 1, a < b ? a : b)                 \
    X(MAX_I,       I, I, 1, a > b ? a : b)                 \
    X(AND,         U, U, 1, a & b)                         \
    X(OR,          U, U, 1, a | b)                         \
    X(XOR,         U, U, 1, a ^ b)                         \
    X(SHIFT_LEFT,  U, U, 1, a << (b & 31))                 \
    X(SHIFT_RIGHT, I, I, 1, a >> (b & 31))                 \
    X(MIX,         U, U, 2, mix_word(a ^ b))               \
    X(MIX_UNIT,    F, U, 3, unit_float(mix_word(a ^ b)))   \
    X(SCALE_BITS,  U, U, 2, scale_bits(a, b))

/* These have a constant form too, and a third operand. */
#define TERNARY_OPS(X)                                     \
    X(MULTIPLY_ADD_F, F, F, 1, a * b + c) /* Rounded twice. */ \
    X(PICK,           U, U, 1, pick_word(c != 0, a, b))

/* These are binary operations that give 0 or 1, and also branches, with IF_ before their names. */
#define TEST_OPS(X)                   \
    X(LESS_F,       U, F, 1, a < b)   \
    X(AT_MOST_F,    U, F, 1, a <= b)  \
    X(GREATER_F,    U, F, 1, a > b)   \
    X(AT_LEAST_F,   U, F, 1, a >= b)  \
    X(EQUAL_F,      U, F, 1, a == b)  \
    X(LESS_I,       U, I, 1, a < b)   \
    X(GREATER_I,    U, I, 1, a > b)   \
    X(BELOW,        U, U, 1, a < b)   \
    X(EQUAL_I,      U, I, 1, a == b)  \
    X(LATER,        U, U, 1, a - b - 1 < 0x7FFFFFFFu) /* Of tick counts, which wrap. */

#define UNARY_OPS(X)                        \
    X(FLOOR_F, F, F, 1, floorf(a))          \
    X(CEIL_F,  F, F, 1, ceilf(a))           \
    X(ROUND_F, F, F, 3, round_float(a))     \
    X(FRACT_F, F, F, 1, a - floorf(a))      \
    X(SQRT_F,  F, F, 3, sqrtf(a))           \
    X(I_TO_F,  F, I, 1, (float)a)           \
    X(F_TO_I,  U, F, 3, saturate_float(a))

/* These are too large to be worth more than one kernel. They may ignore b. */
#define GENERAL_OPS(X)                             \
    X(SIN_F,   F, F, 20, maths_sin(a))             \
    X(COS_F,   F, F, 20, maths_cos(a))             \
    X(ATAN2_F, F, F, 20, maths_atan2(a, b))        \
    X(EXP_F,   F, F, 20, maths_exp(a))             \
    X(LN_F,    F, F, 20, maths_ln(a))              \
    X(POW_F,   F, F, 40, maths_pow(a, b))

/* General too. Each is followed by an OP_HIGH, whose cells hold the high words of its doubles. */
#define WIDE_OPS(X)                              \
    X(ADD_D,      D, D, 5,  a + b)               \
    X(SUBTRACT_D, D, D, 5,  a - b)               \
    X(MULTIPLY_D, D, D, 5,  a * b)               \
    X(DIVIDE_D,   D, D, 5,  a / b)               \
    X(MIN_D,      D, D, 5,  a < b ? a : b)       \
    X(MAX_D,      D, D, 5,  a > b ? a : b)       \
    X(LESS_D,     U, D, 5,  a < b)               \
    X(AT_MOST_D,  U, D, 5,  a <= b)              \
    X(EQUAL_D,    U, D, 5,  a == b)              \
    X(FLOOR_D,    D, D, 5,  floor(a))            \
    X(CEIL_D,     D, D, 5,  ceil(a))             \
    X(ROUND_D,    D, D, 5,  round_double(a))     \
    X(SQRT_D,     D, D, 5,  sqrt(a))             \
    X(SIN_D,      D, D, 20, etho_sin(a))         \
    X(COS_D,      D, D, 20, etho_cos(a))         \
    X(ATAN2_D,    D, D, 20, etho_atan2(a, b))    \
    X(EXP_D,      D, D, 20, etho_exp(a))         \
    X(LN_D,       D, D, 20, etho_ln(a))          \
    X(POW_D,      D, D, 40, etho_pow(a, b))      \
    X(I_TO_D,     D, I, 5,  (double)a)           \
    X(F_TO_D,     D, F, 5,  (double)a)           \
    X(D_TO_F,     F, D, 5,  (float)a)            \
    X(D_TO_I,     U, D, 5,  saturate_double(a))  \
    X(D_TO_TICKS, U, D, 5,  whole_ticks(a))

#define AS_OP(name, ...) OP_##name,
#define AS_OP_PAIR(name, ...) OP_##name, OP_##name##_K,
#define AS_BRANCH_PAIR(name, ...) OP_IF_##name, OP_IF_##name##_K,

/* Pairs come first, so a constant form is odd. */
typedef enum op {
    BINARY_OPS(AS_OP_PAIR)
    TERNARY_OPS(AS_OP_PAIR)
    TEST_OPS(AS_OP_PAIR)
    TEST_OPS(AS_BRANCH_PAIR)
    UNARY_OPS(AS_OP)
    GENERAL_OPS(AS_OP)
    WIDE_OPS(AS_OP)
    OP_HIGH,
    OP_JUMP,  /* To d. */
    OP_SERVE, /* sites[d] */
    OP_END,
    OP_COUNT
} op;

/* clang-format on */

enum {
    FIRST_TERNARY = OP_MULTIPLY_ADD_F,
    FIRST_TEST = OP_LESS_F,
    FIRST_BRANCH = OP_IF_LESS_F,
    FIRST_UNARY = OP_FLOOR_F,
    FIRST_GENERAL = OP_SIN_F,
    FIRST_WIDE = OP_ADD_D
};

static inline bool op_branches(unsigned code) { return code >= FIRST_BRANCH && code < FIRST_UNARY; }
static inline bool op_computes(unsigned code) { return code <= OP_HIGH && !op_branches(code); }
static inline bool op_has_constant(unsigned code) { return code < FIRST_UNARY && code % 2 == 1; }
static inline bool op_is_ternary(unsigned code) { return code >= FIRST_TERNARY && code < FIRST_TEST; }
static inline bool op_is_general(unsigned code) { return code >= FIRST_GENERAL && code <= OP_HIGH; }
static inline bool op_is_wide(unsigned code) { return code >= FIRST_WIDE && code < OP_HIGH; }

/* Each operation as a function of words: op_ADD_F(a, b, c), and op_SIN_F(a, b, high a, high b). */
#define AS_WORD_FUNCTION(name, out, in, cost, meaning)                                        \
    MATHS_INLINE uint32_t op_##name(uint32_t first, uint32_t second, uint32_t third) {        \
        TYPE_##in a = READ_##in(first, 0), b = READ_##in(second, 0), c = READ_##in(third, 0); \
        (void)a, (void)b, (void)c;                                                            \
        return BITS_##out(meaning);                                                           \
    }
#define AS_GENERAL_FUNCTION(name, out, in, cost, meaning)                                                \
    MATHS_INLINE uint64_t op_##name(uint32_t first, uint32_t second, uint32_t a_high, uint32_t b_high) { \
        TYPE_##in a = READ_##in(first, a_high), b = READ_##in(second, b_high);                           \
        (void)b, (void)a_high, (void)b_high;                                                             \
        return BITS_##out(meaning);                                                                      \
    }
/* All that give a word, and have a constant form. */
#define PAIRED_OPS(X) BINARY_OPS(X) TERNARY_OPS(X) TEST_OPS(X)
PAIRED_OPS(AS_WORD_FUNCTION)
UNARY_OPS(AS_WORD_FUNCTION)
GENERAL_OPS(AS_GENERAL_FUNCTION)
WIDE_OPS(AS_GENERAL_FUNCTION)

/* Any operation that computes, on constants. */
uint64_t etho_op_evaluate(op code, uint64_t a, uint64_t b, uint32_t c);
uint32_t etho_op_cost(op code);

#endif

/* Branches: a test splits a set of rows in two. */

#ifdef LANES
typedef float vector_F __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t vector_I __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t vector_U __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#define VECTOR_FROM_CELL(i) (*(const vector_U *)(b + (i)))
#define VECTOR_FROM_CONSTANT(i) ((vector_U){0} + k)

/* A test reads the same on vectors as on single values. */
#define VECTOR_TEST(name, out, in, cost, meaning)                             \
    MATHS_INLINE native_vector test_##name(vector_U first, vector_U second) { \
        vector_##in a = (vector_##in)first, b = (vector_##in)second;          \
        return (native_vector)(meaning);                                      \
    }
TEST_OPS(VECTOR_TEST)

#define TEST_AT(name, right, i) test_##name(*(const vector_U *)(a + (i)), VECTOR_##right(i))
#define TEST_STRIDE (4 * (size_t)LANES)
#define TEST_BITS(name, right, i)                                         \
    mask_bits(TEST_AT(name, right, i), TEST_AT(name, right, (i) + LANES), \
              TEST_AT(name, right, (i) + 2 * (size_t)LANES), TEST_AT(name, right, (i) + 3 * (size_t)LANES))
#else
#define TEST_STRIDE 1
#define TEST_BITS(name, right, i) op_##name(a[i], right(i))
#endif

#define SPLITTERS(label, name, right)                                                                  \
    static uint32_t split_mask_##label(OPERANDS, uint64_t *mask, uint64_t *passed, size_t groups) {    \
        (void)b, (void)k;                                                                              \
        uint32_t count = 0;                                                                            \
        for (size_t group = 0; group < groups; group++) {                                              \
            uint64_t bits = 0;                                                                         \
            for (size_t lane = 0; lane < ROW_GROUP; lane += TEST_STRIDE)                               \
                bits |= (uint64_t)TEST_BITS(name, right, group * ROW_GROUP + lane) << lane;            \
            bits &= mask[group];                                                                       \
            mask[group] ^= bits;                                                                       \
            passed[group] = bits;                                                                      \
            count += count_bits(bits);                                                                 \
        }                                                                                              \
        return count;                                                                                  \
    }                                                                                                  \
    static uint32_t split_list_##label(OPERANDS, const uint16_t *rows, size_t count, uint16_t *passed, \
                                       uint16_t *failed) {                                             \
        (void)b, (void)k;                                                                              \
        size_t passes = 0;                                                                             \
        for (size_t i = 0; i < count; i++) {                                                           \
            uint16_t row = rows[i];                                                                    \
            passed[passes] = row;                                                                      \
            failed[i - passes] = row;                                                                  \
            passes += op_##name(a[row], right(row));                                                   \
        }                                                                                              \
        return (uint32_t)passes;                                                                       \
    }
#define BRANCH_KERNELS(name, ...) SPLITTERS(name, name, FROM_CELL) SPLITTERS(name##_K, name, FROM_CONSTANT)
TEST_OPS(BRANCH_KERNELS)

/* Branches: a test splits a set of rows in two. */

#ifdef LANES
#ifndef LIST_LANES
#define LIST_LANES LANES
#define LIST_VECTOR native_vector
#endif

#define VECTOR_TYPES(use, lanes)                                                                     \
    typedef float simd_##use##_F __attribute__((vector_size(4 * (lanes)), aligned(4), may_alias));   \
    typedef int32_t simd_##use##_I __attribute__((vector_size(4 * (lanes)), aligned(4), may_alias)); \
    typedef uint32_t simd_##use##_U __attribute__((vector_size(4 * (lanes)), aligned(4), may_alias));
VECTOR_TYPES(in_place, LANES)
VECTOR_TYPES(gathered, LIST_LANES)

/* A test reads the same on vectors as on single values. */
#define VECTOR_TEST(use, result, name, in, meaning)                                        \
    MATHS_INLINE result test_##use##_##name(simd_##use##_U first, simd_##use##_U second) { \
        simd_##use##_##in a = (simd_##use##_##in)first, b = (simd_##use##_##in)second;     \
        return (result)(meaning);                                                          \
    }
#define VECTOR_TESTS(name, out, in, cost, meaning) \
    VECTOR_TEST(in_place, native_vector, name, in, meaning) VECTOR_TEST(gathered, LIST_VECTOR, name, in, meaning)
TEST_OPS(VECTOR_TESTS)

MATHS_INLINE simd_in_place_U fetch_in_place(const uint32_t *column, size_t first) {
    return *(const simd_in_place_U *)(column + first);
}

/* The instructions for gathering are slower than this on most processors. */
MATHS_INLINE simd_gathered_U fetch_gathered(const uint32_t *column, const uint16_t *rows) {
#if LIST_LANES == 4
    return (simd_gathered_U){column[rows[0]], column[rows[1]], column[rows[2]], column[rows[3]]};
#else
    return (simd_gathered_U){column[rows[0]], column[rows[1]], column[rows[2]], column[rows[3]],
                             column[rows[4]], column[rows[5]], column[rows[6]], column[rows[7]]};
#endif
}

#define VECTOR_FROM_CELL(use, at) fetch_##use(b.cell, at)
#define VECTOR_FROM_CONSTANT(use, at) ((simd_##use##_U){0} + b.constant)
#define TEST_AT(name, right, use, at) test_##use##_##name(fetch_##use(a, at), VECTOR_##right(use, at))

#define MASK_STEP (4 * (size_t)LANES)
#define NTH_TEST(name, right, i, n) TEST_AT(name, right, in_place, (i) + (n) * (size_t)LANES)
#define MASK_BITS(name, right, i)                                                                    \
    mask_bits(NTH_TEST(name, right, i, 0), NTH_TEST(name, right, i, 1), NTH_TEST(name, right, i, 2), \
              NTH_TEST(name, right, i, 3))

#define LIST_STEP 8
#define LIST_BITS(name, right, i) lane_bits(TEST_AT(name, right, gathered, rows + (i)))

/* The last step reads past the list, and must find rows there. */
MATHS_INLINE void pad_list(uint16_t *end) { memset(end, 0, LIST_STEP * sizeof *end); }

MATHS_INLINE void deal_rows(const uint16_t *rows, uint32_t bits, uint16_t **passed, uint16_t **failed) {
    eight_rows eight = *(const eight_rows *)rows;
    *passed = append_chosen(*passed, eight, bits);
    *failed = append_chosen(*failed, eight, ~bits & 0xFF);
}
#else
#define MASK_STEP 1
#define MASK_BITS(name, right, i) op_##name(a[i], right(i), 0)
#define LIST_LANES 1
#define LIST_STEP 1
#define LIST_BITS(name, right, i) op_##name(a[rows[i]], right(rows[i]), 0)

MATHS_INLINE void pad_list(const uint16_t *end) { (void)end; }

MATHS_INLINE void deal_rows(const uint16_t *rows, uint32_t bits, uint16_t **passed, uint16_t **failed) {
    **passed = **failed = *rows;
    *passed += bits;
    *failed += !bits;
}
#endif

#define SPLITTERS(label, name, right)                                                                              \
    static uint32_t split_mask_##label(const uint32_t *a, right_operand b, uint64_t *mask, uint64_t *passed,       \
                                       size_t groups) {                                                            \
        uint32_t count = 0;                                                                                        \
        for (size_t group = 0; group < groups; group++) {                                                          \
            uint64_t bits = 0;                                                                                     \
            for (size_t lane = 0; lane < ROW_GROUP; lane += MASK_STEP)                                             \
                bits |= (uint64_t)MASK_BITS(name, right, group * ROW_GROUP + lane) << lane;                        \
            bits &= mask[group];                                                                                   \
            mask[group] ^= bits;                                                                                   \
            passed[group] = bits;                                                                                  \
            count += count_bits(bits);                                                                             \
        }                                                                                                          \
        return count;                                                                                              \
    }                                                                                                              \
    static uint32_t split_list_##label(const uint32_t *a, right_operand b, uint16_t *rows, size_t count,           \
                                       uint16_t *passed, uint16_t *failed) {                                       \
        const uint16_t *first = passed;                                                                            \
        uint32_t bits = 0;                                                                                         \
        size_t i = 0;                                                                                              \
        for (pad_list(rows + count); i < count; i += LIST_STEP) {                                                  \
            bits = 0;                                                                                              \
            for (size_t lane = 0; lane < LIST_STEP; lane += LIST_LANES)                                            \
                bits |= LIST_BITS(name, right, i + lane) << lane;                                                  \
            deal_rows(rows + i, bits, &passed, &failed);                                                           \
        }                                                                                                          \
        return (uint32_t)(passed - first) - count_bits(bits >> (LIST_STEP - (i - count))); /* Less the padding. */ \
    }
#define BRANCH_KERNELS(name, ...) SPLITTERS(name, name, FROM_CELL) SPLITTERS(name##_K, name, FROM_CONSTANT)
TEST_OPS(BRANCH_KERNELS)

/* Branches: a test splits a set of rows in two. */

#ifdef LANES
typedef float vector_F __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t vector_I __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t vector_U __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

/* A test reads the same on vectors as on single values. */
#define VECTOR_TEST(name, out, in, cost, meaning)                             \
    MATHS_INLINE native_vector test_##name(vector_U first, vector_U second) { \
        vector_##in a = (vector_##in)first, b = (vector_##in)second;          \
        return (native_vector)(meaning);                                      \
    }
TEST_OPS(VECTOR_TEST)

#define IN_PLACE(column, i) (*(const vector_U *)((column) + (i)))
#define GATHERED(column, i) (vector_U) gather(column, rows + (i))
#define VECTOR_FROM_CELL(load, i) load(b.cell, i)
#define VECTOR_FROM_CONSTANT(load, i) ((vector_U){0} + b.constant)
#define TEST_AT(name, right, load, i) test_##name(load(a, i), VECTOR_##right(load, i))

#define MASK_STEP (4 * (size_t)LANES)
#define NTH_TEST(name, right, i, n) TEST_AT(name, right, IN_PLACE, (i) + (n) * (size_t)LANES)
#define MASK_BITS(name, right, i)                                                                    \
    mask_bits(NTH_TEST(name, right, i, 0), NTH_TEST(name, right, i, 1), NTH_TEST(name, right, i, 2), \
              NTH_TEST(name, right, i, 3))

#define LIST_LANES LANES
#define LIST_STEP (LANES > 8 ? LANES : 8)
#define LIST_BITS(name, right, i) lane_bits(TEST_AT(name, right, GATHERED, i))

/* The last step reads past the list, and must find rows there. */
MATHS_INLINE void pad_list(uint16_t *end) { memset(end, 0, LIST_STEP * sizeof *end); }

MATHS_INLINE void deal_rows(const uint16_t *rows, uint32_t bits, uint16_t **passed, uint16_t **failed) {
    for (size_t first = 0; first < LIST_STEP; first += 8) {
        eight_rows eight = *(const eight_rows *)(rows + first);
        *passed = append_chosen(*passed, eight, bits >> first & 0xFF);
        *failed = append_chosen(*failed, eight, ~bits >> first & 0xFF);
    }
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

/* Masks of rows, and their conversion to lists. */

MATHS_INLINE uint32_t mask_half(const uint64_t *mask, size_t half) {
    return (uint32_t)(mask[half / 2] >> (half % 2 * 32));
}

/* Each vector path has an instruction for it. */
MATHS_INLINE uint32_t count_bits(uint64_t bits) {
#ifdef LANES
    return (uint32_t)__builtin_popcountll(bits);
#else
    return bit_count(bits);
#endif
}

static uint32_t count_rows(const uint64_t *mask, size_t groups) {
    uint32_t count = 0;
    for (size_t group = 0; group < groups; group++) count += count_bits(mask[group]);
    return count;
}

#ifdef LANES
typedef uint16_t eight_rows __attribute__((vector_size(16), aligned(2), may_alias));

/* Writes eight rows, the chosen ones first, and returns the end of those. */
MATHS_INLINE uint16_t *append_chosen(uint16_t *to, eight_rows rows, uint32_t bits) {
    *(eight_rows *)to = (eight_rows)SHUFFLE_BYTES(rows, *(const eight_rows *)etho_row_shuffles[bits]);
    return to + count_bits(bits);
}
#endif

#ifdef HAS_MASKS
enum { DENSE_SHARE = MOST_DENSE_SHARE };

static void list_rows(const uint64_t *mask, size_t groups, uint32_t count, uint16_t *rows) {
    (void)count;
    for (size_t group = 0; group < groups; rows += count_bits(mask[group++]))
        list_group(mask[group], group * ROW_GROUP, rows);
}
#else
enum { DENSE_SHARE = 5 };

/* By a table, since not every instruction set can shift each lane by its own count. */
MATHS_INLINE bool lane_is_set(uint32_t bits, size_t lane) {
#define FOUR_BITS(first) 1u << (first), 2u << (first), 4u << (first), 8u << (first)
    static const uint32_t single_bits[32] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                             FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
    return (bits & single_bits[lane]) == single_bits[lane];
}

MATHS_INLINE void store_masked(uint32_t *to, const uint32_t *words, uint32_t bits) {
    for (size_t lane = 0; lane < 32; lane++) to[lane] = pick_word(lane_is_set(bits, lane), words[lane], to[lane]);
}

MATHS_INLINE uint32_t lowest_bit_or_end(uint64_t bits) { return bits ? lowest_bit(bits) : 64; }

/* Writes `stride` rows at a time whether they exist or not, so that most groups take the same branches. */
MATHS_INLINE void list_rows_by(const uint64_t *mask, size_t groups, uint16_t *rows, size_t stride) {
    for (size_t group = 0; group < groups; group++) {
        uint64_t bits = mask[group];
        uint16_t *next = rows;
        rows += count_bits(bits);
        do {
            for (size_t i = 0; i < stride; i++, bits &= bits - 1)
                *next++ = (uint16_t)(group * ROW_GROUP + lowest_bit_or_end(bits));
        } while (bits);
    }
}

#ifdef LANES
static void list_many_rows(const uint64_t *mask, size_t groups, uint16_t *rows) {
    eight_rows next = {0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t group = 0; group < groups; group++)
        for (size_t byte = 0; byte < 8; byte++, next += 8)
            rows = append_chosen(rows, next, ((const uint8_t *)&mask[group])[byte]);
}
#else
static void list_many_rows(const uint64_t *mask, size_t groups, uint16_t *rows) { list_rows_by(mask, groups, rows, 8); }
#endif

static void list_rows(const uint64_t *mask, size_t groups, uint32_t count, uint16_t *rows) {
    if (4 * (size_t)count < 3 * groups)
        list_rows_by(mask, groups, rows, 2);
    else if (2 * (size_t)count < 5 * groups)
        list_rows_by(mask, groups, rows, 4);
    else
        list_many_rows(mask, groups, rows);
}
#endif

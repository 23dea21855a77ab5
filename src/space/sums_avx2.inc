/* Combines the neighbours of each asker, for sift_avx2.c. Partial results run on from block to block, and start afresh
 * with each asker, so no loop has a length to guess. Those after each block are kept; the ones before the first are
 * zero, and serve an asker that has no block. */

typedef enum combining { SUM_OF_FLOATS, SUM_OF_INTS, HIGHEST_KEY } combining;

ALWAYS_INLINE __m256i load_words(const uint32_t *words) { return _mm256_loadu_si256((const __m256i *)words); }
ALWAYS_INLINE __m256i spread(uint32_t word) { return _mm256_set1_epi32((int)word); }

static void prepare(neighbours *restrict pairs) {
    for (uint32_t asker = 0, count = pairs->asker_count; asker < count; asker++)
        pairs->last_blocks[asker] = pairs->starts[asker] < pairs->ends[asker] ? whole_blocks(pairs->ends[asker]) : 0;
    memset(pairs->last_blocks + pairs->asker_count, 0, SIFT_LANES * sizeof *pairs->last_blocks);
    for (uint32_t block = 0, count = pairs->block_count; block < count; block++) {
        uint32_t asker = pairs->block_askers[block], first = block * SIFT_LANES;
        pairs->goes_on[block] = 0 - (uint32_t)(first != pairs->starts[asker]);
        pairs->left[block] = pairs->ends[asker] - first;
    }
}

ALWAYS_INLINE __m256i combined(__m256i one, __m256i other, combining way) {
    if (way == SUM_OF_FLOATS) return (__m256i)((__m256)one + (__m256)other);
    return way == SUM_OF_INTS ? _mm256_add_epi32(one, other) : _mm256_max_epu32(one, other);
}

ALWAYS_INLINE __m256i by_pairs(__m256i one, __m256i other, combining way) {
    return combined((__m256i)_mm256_shuffle_ps((__m256)one, (__m256)other, 0x88),
                    (__m256i)_mm256_shuffle_ps((__m256)one, (__m256)other, 0xDD), way);
}

ALWAYS_INLINE __m256i by_halves(const __m256i *running, const uint32_t *four, combining way) {
    return by_pairs(by_pairs(running[four[0]], running[four[1]], way),
                    by_pairs(running[four[2]], running[four[3]], way), way);
}

/* The whole results of eight askers. */
ALWAYS_INLINE __m256i results_from(const neighbours *pairs, const __m256i *running, size_t first, combining way) {
    __m256i low = by_halves(running, pairs->last_blocks + first, way);
    __m256i high = by_halves(running, pairs->last_blocks + first + 4, way);
    return combined(_mm256_permute2x128_si256(low, high, 0x20), _mm256_permute2x128_si256(low, high, 0x31), way);
}

/* All ones in the lanes that count. */
ALWAYS_INLINE __m256i counted(const neighbours *pairs, const summand *of, size_t block) {
    __m256i left = spread(pairs->left[block]);
    if (of->test) left = _mm256_sign_epi32(left, load_words(of->test + block * SIFT_LANES));
    return _mm256_cmpgt_epi32(left, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

ALWAYS_INLINE __m256i run_on(__m256i so_far, const neighbours *pairs, const summand *of, size_t block, combining way) {
    __m256 carried = _mm256_and_ps((__m256)so_far, (__m256)spread(pairs->goes_on[block]));
    return combined((__m256i)carried, load_words(of->values + block * SIFT_LANES) & counted(pairs, of, block), way);
}

/* Each addition waits for the one before, so further summands cost little. */
ALWAYS_INLINE void add_summands(const neighbours *pairs, const summand *summands, uint32_t count, combining way) {
    summand each[MAX_SUMMANDS];
    __m256i running[MAX_SUMMANDS][MAX_BLOCKS + 1], so_far[MAX_SUMMANDS];
    for (uint32_t i = 0; i < count; i++) {
        each[i] = summands[i];
        running[i][0] = so_far[i] = _mm256_setzero_si256();
    }
    for (size_t block = 0, end = pairs->block_count; block < end; block++)
        for (uint32_t i = 0; i < count; i++)
            running[i][block + 1] = so_far[i] = run_on(so_far[i], pairs, &each[i], block, way);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *totals = summands[i].totals;
        for (size_t first = 0, end = pairs->asker_count; first < end; first += SIFT_LANES) {
            __m256i sums = results_from(pairs, running[i], first, way);
            _mm256_storeu_si256((__m256i *)(totals + first), combined(load_words(totals + first), sums, way));
        }
    }
}

static void add_floats(const neighbours *pairs, const summand *summands, uint32_t count) {
    switch (count) {
    case 1: add_summands(pairs, summands, 1, SUM_OF_FLOATS); break;
    case 2: add_summands(pairs, summands, 2, SUM_OF_FLOATS); break;
    case 3: add_summands(pairs, summands, 3, SUM_OF_FLOATS); break;
    default: add_summands(pairs, summands, MAX_SUMMANDS, SUM_OF_FLOATS);
    }
}

static void add_ints(const neighbours *pairs, const summand *summands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) add_summands(pairs, summands + i, 1, SUM_OF_INTS);
}

/* Unsigned keys in the order of merit, with 0 for NaN. Adding zero makes both zeros the same. */
ALWAYS_INLINE __m256i keys_of(__m256i words, bool are_floats, __m256i reversal) {
    const __m256i sign = spread(1u << 31);
    if (!are_floats) return words ^ sign ^ reversal;
    __m256 numbers = _mm256_add_ps((__m256)words, _mm256_setzero_ps());
    __m256i ordered = (__m256i)numbers ^ (_mm256_srai_epi32((__m256i)numbers, 31) | sign);
    return (ordered ^ reversal) & (__m256i)_mm256_cmp_ps(numbers, numbers, _CMP_ORD_Q);
}

static uint32_t contenders(const neighbours *pairs, const summand *of, bool are_floats, bool lowest, uint32_t *found) {
    const __m256i reversal = spread(0 - (uint32_t)lowest);
    const size_t blocks = pairs->block_count;
    __m256i keys[MAX_BLOCKS], running[MAX_BLOCKS + 1], so_far = running[0] = _mm256_setzero_si256();
    for (size_t block = 0; block < blocks; block++) {
        keys[block] = keys_of(load_words(of->values + block * SIFT_LANES), are_floats, reversal);
        running[block + 1] = so_far =
            _mm256_max_epu32(so_far & spread(pairs->goes_on[block]), keys[block] & counted(pairs, of, block));
    }
    uint32_t highest[MAX_ASKERS], kept = 0;
    for (size_t first = 0; first < pairs->asker_count; first += SIFT_LANES)
        _mm256_storeu_si256((__m256i *)(highest + first), results_from(pairs, running, first, HIGHEST_KEY));
    for (size_t block = 0; block < blocks; block++) {
        __m256i leads = _mm256_cmpeq_epi32(keys[block], spread(highest[pairs->block_askers[block]]));
        uint32_t lanes = (uint32_t)_mm256_movemask_ps((__m256)(leads & counted(pairs, of, block)));
        kept += store_places(found + kept, (uint32_t)block * SIFT_LANES, lanes);
    }
    return kept;
}

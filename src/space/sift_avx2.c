/* The sift kernels with vectors of eight, which the AVX-512 path uses too. */
#include "space/sift.h"

#ifdef ETHO_SIFT_AVX2
#include "kernels/target.h"

#include <immintrin.h>
#include <string.h>

TARGET_BEGIN("avx2,bmi,bmi2,popcnt")

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* For each set of lanes, their numbers in rising order, one in every four bits. */
#define BELOW(set, lane) __builtin_popcount((set) & ((1u << (lane)) - 1))
#define PLACED(set, lane) (((set) >> (lane)&1u) * (lane) << 4 * BELOW(set, lane))
#define SET(s) (PLACED(s, 1) | PLACED(s, 2) | PLACED(s, 3) | PLACED(s, 4) | PLACED(s, 5) | PLACED(s, 6) | PLACED(s, 7))
#define SETS_4(s) SET(s), SET((s) + 1), SET((s) + 2), SET((s) + 3)
#define SETS_16(s) SETS_4(s), SETS_4((s) + 4), SETS_4((s) + 8), SETS_4((s) + 12)
#define SETS_64(s) SETS_16(s), SETS_16((s) + 16), SETS_16((s) + 32), SETS_16((s) + 48)
static const uint32_t packed_lanes[256] = {SETS_64(0u), SETS_64(64u), SETS_64(128u), SETS_64(192u)};

ALWAYS_INLINE __m256i packing(uint32_t lanes) {
    return _mm256_srlv_epi32(_mm256_set1_epi32((int)packed_lanes[lanes]),
                             _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

ALWAYS_INLINE __m256 load(const uint32_t *words) { return _mm256_loadu_ps((const float *)words); }

ALWAYS_INLINE void store_packed(uint32_t *to, __m256 values, __m256i order) {
    _mm256_storeu_ps((float *)to, _mm256_permutevar8x32_ps(values, order));
}

ALWAYS_INLINE __m256 wrapped(__m256 way, float side) {
    __m256 over = _mm256_and_ps(_mm256_cmp_ps(way, _mm256_set1_ps(side / 2), _CMP_GT_OQ), _mm256_set1_ps(side));
    __m256 under = _mm256_and_ps(_mm256_cmp_ps(way, _mm256_set1_ps(-side / 2), _CMP_LT_OQ), _mm256_set1_ps(-side));
    return _mm256_sub_ps(way, _mm256_or_ps(over, under));
}

ALWAYS_INLINE __m256 is_close(__m256 x, __m256 y, __m256 limit) {
    return _mm256_cmp_ps(_mm256_add_ps(_mm256_mul_ps(x, x), _mm256_mul_ps(y, y)), limit, _CMP_LE_OQ);
}

/* Of the lanes that lie before the end of the stretch. */
ALWAYS_INLINE uint32_t true_lanes(__m256 truths, uint32_t left) {
    return _bzhi_u32((uint32_t)_mm256_movemask_ps(truths), MIN(left, SIFT_LANES));
}

/* The lanes that are close enough, and are not the asker. */
ALWAYS_INLINE uint32_t kept_lanes(__m256 close, const uint32_t *tags, __m256i own, uint32_t left) {
    __m256i is_own = _mm256_cmpeq_epi32(_mm256_castps_si256(load(tags)), own);
    return true_lanes(_mm256_andnot_ps(_mm256_castsi256_ps(is_own), close), left);
}

/* Returns how many lanes there are. */
ALWAYS_INLINE uint32_t store_places(uint32_t *to, uint32_t first, uint32_t lanes) {
    __m256i offsets = _mm256_and_si256(packing(lanes), _mm256_set1_epi32(SIFT_LANES - 1));
    _mm256_storeu_si256((__m256i *)to, _mm256_add_epi32(offsets, _mm256_set1_epi32((int)first)));
    return (uint32_t)__builtin_popcount(lanes);
}

/* The ways to a block's candidates, and which of them are neighbours. */
typedef struct measured {
    __m256 x[MAX_BLOCKS], y[MAX_BLOCKS];
    uint32_t lanes[MAX_BLOCKS];
} measured;

ALWAYS_INLINE void measure_blocks(const crowd *in, const sifting *batch, bool cross_edge, measured *restrict to) {
    const etho_extent extent = in->extent;
    const uint32_t *xs = sorted_column(in, CROWD_X), *ys = sorted_column(in, CROWD_Y),
                   *tags = sorted_column(in, CROWD_TAG);
    for (size_t block = 0, count = batch->count; block < count; block++) {
        const size_t first = block_first(batch->blocks[block]), asker = block_asker(batch->blocks[block]);
        __m256 x = _mm256_sub_ps(load(xs + first), _mm256_set1_ps(batch->x[asker]));
        __m256 y = _mm256_sub_ps(load(ys + first), _mm256_set1_ps(batch->y[asker]));
        to->x[block] = x = cross_edge ? wrapped(x, extent.width) : x;
        to->y[block] = y = cross_edge ? wrapped(y, extent.height) : y;
        to->lanes[block] = kept_lanes(is_close(x, y, _mm256_set1_ps(batch->limits[asker])), tags + first,
                                      _mm256_set1_epi32((int)batch->tags[asker]), block_left(batch->blocks[block]));
    }
}

ALWAYS_INLINE void pack_blocks(const sieve *restrict through, sifting *restrict batch, const measured *from,
                               uint32_t columns) {
    size_t kept = 0, last_asker = 0;
    for (size_t block = 0, count = batch->count; block < count; block++) {
        const size_t first = block_first(batch->blocks[block]), asker = block_asker(batch->blocks[block]);
        const size_t padding = (size_t)(asker != last_asker) * (SIFT_LANES - 1);
        const __m256i order = packing(from->lanes[block]);
        last_asker = asker;
        kept = (kept + padding) & ~padding;
        if (through->way_x) {
            store_packed(through->way_x + kept, from->x[block], order);
            store_packed(through->way_y + kept, from->y[block], order);
        }
        for (uint32_t column = 0; column < columns; column++)
            store_packed(through->to[column] + kept, load(through->from[column] + first), order);
        kept += (size_t)__builtin_popcount(from->lanes[block]);
        batch->kept[block + 1] = (uint32_t)kept;
    }
}

/* In one loop, the chain from a load to its store would be too long for the processor to overlap many blocks. With the
 * count of columns fixed, their addresses stay in registers. */
static void within(const sieve *through, sifting *batch) {
    measured all;
    if (batch->cross_edge)
        measure_blocks(through->crowd, batch, true, &all);
    else
        measure_blocks(through->crowd, batch, false, &all);
    switch (through->column_count) {
    case 0: pack_blocks(through, batch, &all, 0); break;
    case 1: pack_blocks(through, batch, &all, 1); break;
    case 2: pack_blocks(through, batch, &all, 2); break;
    default: pack_blocks(through, batch, &all, through->column_count);
    }
}

ALWAYS_INLINE __m256 gap(__m256 way, const uint32_t *halves, float own_half) {
    __m256 distance = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), way);
    return _mm256_max_ps(_mm256_sub_ps(distance, _mm256_add_ps(_mm256_set1_ps(own_half), load(halves))),
                         _mm256_setzero_ps());
}

ALWAYS_INLINE __m256 outlines_touch(const crowd *in, const probe *own, uint32_t first) {
    __m256 x = _mm256_sub_ps(load(sorted_column(in, CROWD_X) + first), _mm256_set1_ps(own->figure.x));
    __m256 y = _mm256_sub_ps(load(sorted_column(in, CROWD_Y) + first), _mm256_set1_ps(own->figure.y));
    if (own->cross_edge) {
        x = wrapped(x, in->extent.width);
        y = wrapped(y, in->extent.height);
    }
    __m256 radius = _mm256_add_ps(_mm256_set1_ps(own->figure.radius), load(sorted_column(in, CROWD_RADIUS) + first));
    return is_close(gap(x, sorted_column(in, CROWD_HALF_X) + first, own->figure.half_x),
                    gap(y, sorted_column(in, CROWD_HALF_Y) + first, own->figure.half_y), _mm256_mul_ps(radius, radius));
}

static uint32_t touching(const crowd *restrict in, const probe *asker, const stretch *stretches, uint32_t count,
                         uint32_t *found) {
    const probe own = *asker;
    const uint32_t *tags = sorted_column(in, CROWD_TAG);
    uint32_t kept = 0;
    for (const stretch *each = stretches; each < stretches + count; each++) {
        for (uint32_t i = each->first, end = each->end; i < end; i += SIFT_LANES) {
            uint32_t lanes =
                kept_lanes(outlines_touch(in, &own, i), tags + i, _mm256_set1_epi32((int)own.tag), end - i);
            kept += store_places(found + kept, i, lanes);
        }
    }
    return kept;
}

/* A processor may hold back loads until it knows where all earlier stores go. So all tests are made before any of their
 * results is packed. */
ALWAYS_INLINE uint32_t meet_in(const crowd *restrict in, meeting *all, uint32_t count, touches *found, bool wraps) {
    struct {
        uint32_t asker, first, lanes;
    } blocks[MAX_TOUCHES / SIFT_LANES];
    meeting *next = all;
    size_t tested = 0;
    for (; next < all + count && tested < COUNT_OF(blocks); tested++) {
        const probe own = {.figure = crowd_outline(in, next->asker), .cross_edge = wraps};
        const uint32_t first = next->others.first, left = next->others.end - first;
        blocks[tested].asker = next->asker;
        blocks[tested].first = first;
        blocks[tested].lanes = true_lanes(outlines_touch(in, &own, first), left);
        if (left <= SIFT_LANES)
            next++;
        else
            next->others.first = first + SIFT_LANES;
    }
    size_t kept = 0;
    for (size_t i = 0; i < tested; i++) {
        _mm256_storeu_si256((__m256i *)(found->askers + kept), _mm256_set1_epi32((int)blocks[i].asker));
        kept += store_places(found->others + kept, blocks[i].first, blocks[i].lanes);
    }
    found->count = (uint32_t)kept;
    return (uint32_t)(next - all);
}

static uint32_t meet(const crowd *in, meeting *all, uint32_t count, touches *found) {
    return in->extent.wraps ? meet_in(in, all, count, found, true) : meet_in(in, all, count, found, false);
}

#include "space/sums_avx2.inc"

#define SIFT_KERNELS etho_sift_avx2
#include "space/sift.inc"

TARGET_END
#endif

/* The sift kernels with vectors of eight, which the AVX-512 path uses too. */
#include "space/sift.h"

#ifdef ETHO_SIFT_AVX2
#include "kernels/target.h"

#include <immintrin.h>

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

/* The lanes that are close enough, are not the asker, and lie before the end of the stretch. */
ALWAYS_INLINE uint32_t kept_lanes(__m256 x, __m256 y, __m256 limit, const uint32_t *tags, __m256i own, uint32_t left) {
    __m256 close = _mm256_cmp_ps(_mm256_add_ps(_mm256_mul_ps(x, x), _mm256_mul_ps(y, y)), limit, _CMP_LE_OQ);
    __m256i is_own = _mm256_cmpeq_epi32(_mm256_castps_si256(load(tags)), own);
    return _bzhi_u32((uint32_t)_mm256_movemask_ps(_mm256_andnot_ps(_mm256_castsi256_ps(is_own), close)),
                     MIN(left, SIFT_LANES));
}

ALWAYS_INLINE uint32_t within_columns(const sieve *restrict through, const probe *asker, const stretch *stretches,
                                      uint32_t count, size_t kept, uint32_t columns, bool cross_edge) {
    const crowd *in = through->crowd;
    const uint32_t *xs = sorted_column(in, CROWD_X), *ys = sorted_column(in, CROWD_Y),
                   *tags = sorted_column(in, CROWD_TAG);
    const __m256 own_x = _mm256_set1_ps(asker->figure.x), own_y = _mm256_set1_ps(asker->figure.y),
                 limit = _mm256_set1_ps(asker->figure.radius);
    const __m256i own = _mm256_set1_epi32((int)asker->tag);
    for (const stretch *each = stretches; each < stretches + count; each++) {
        for (size_t i = each->first, end = each->end; i < end; i += SIFT_LANES) {
            __m256 x = _mm256_sub_ps(load(xs + i), own_x), y = _mm256_sub_ps(load(ys + i), own_y);
            if (cross_edge) {
                x = wrapped(x, in->extent.width);
                y = wrapped(y, in->extent.height);
            }
            uint32_t lanes = kept_lanes(x, y, limit, tags + i, own, (uint32_t)(end - i));
            __m256i order = packing(lanes);
            store_packed(through->way_x + kept, x, order);
            store_packed(through->way_y + kept, y, order);
            for (uint32_t column = 0; column < columns; column++)
                store_packed(through->to[column] + kept, load(through->from[column] + i), order);
            kept += (size_t)__builtin_popcount(lanes);
        }
    }
    return (uint32_t)kept;
}

/* With the count of columns fixed, their addresses stay in registers. */
static uint32_t within(const sieve *through, const probe *asker, const stretch *stretches, uint32_t count,
                       uint32_t kept) {
    if (asker->cross_edge) return within_columns(through, asker, stretches, count, kept, through->column_count, true);
    switch (through->column_count) {
    case 0: return within_columns(through, asker, stretches, count, kept, 0, false);
    case 1: return within_columns(through, asker, stretches, count, kept, 1, false);
    case 2: return within_columns(through, asker, stretches, count, kept, 2, false);
    default: return within_columns(through, asker, stretches, count, kept, through->column_count, false);
    }
}

ALWAYS_INLINE __m256 gap(__m256 way, const uint32_t *halves, float own_half) {
    __m256 distance = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), way);
    return _mm256_max_ps(_mm256_sub_ps(distance, _mm256_add_ps(_mm256_set1_ps(own_half), load(halves))),
                         _mm256_setzero_ps());
}

static uint32_t touching(const crowd *in, const probe *asker, const stretch *stretches, uint32_t count,
                         uint32_t *found) {
    const probe own = *asker;
    const uint32_t *columns = in->sorted.items;
    const size_t stride = in->stride;
    uint32_t kept = 0;
    for (const stretch *each = stretches; each < stretches + count; each++) {
        for (uint32_t i = each->first, end = each->end; i < end; i += SIFT_LANES) {
            const uint32_t *at = columns + i;
            __m256 x = _mm256_sub_ps(load(at + CROWD_X * stride), _mm256_set1_ps(own.figure.x));
            __m256 y = _mm256_sub_ps(load(at + CROWD_Y * stride), _mm256_set1_ps(own.figure.y));
            if (own.cross_edge) {
                x = wrapped(x, in->extent.width);
                y = wrapped(y, in->extent.height);
            }
            x = gap(x, at + CROWD_HALF_X * stride, own.figure.half_x);
            y = gap(y, at + CROWD_HALF_Y * stride, own.figure.half_y);
            __m256 radius = _mm256_add_ps(_mm256_set1_ps(own.figure.radius), load(at + CROWD_RADIUS * stride));
            uint32_t lanes = kept_lanes(x, y, _mm256_mul_ps(radius, radius), at + CROWD_TAG * stride,
                                        _mm256_set1_epi32((int)own.tag), end - i);
            __m256i offsets = _mm256_and_si256(packing(lanes), _mm256_set1_epi32(SIFT_LANES - 1));
            _mm256_storeu_si256((__m256i *)(found + kept), _mm256_add_epi32(offsets, _mm256_set1_epi32((int)i)));
            kept += (uint32_t)__builtin_popcount(lanes);
        }
    }
    return kept;
}

#define SIFT_KERNELS etho_sift_avx2
#include "space/sift.inc"

TARGET_END
#endif

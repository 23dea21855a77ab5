/* The sift kernels for any processor. They write every candidate and keep it or not, as a branch would be a guess. */
#include "space/sift.h"

#include <string.h>

const sift_kernels *etho_sift_kernels(const char *path) {
#ifdef ETHO_SIFT_AVX2
    if (!strncmp(path, "avx", 3)) return &etho_sift_avx2;
#endif
    (void)path;
    return &etho_sift_plain;
}

static inline float way_along(const crowd *in, uint32_t column, uint32_t index, const probe *from) {
    float way = sorted_float(in, column, index) - (column == CROWD_X ? from->figure.x : from->figure.y);
    return from->cross_edge ? wrap_way(way, column == CROWD_X ? in->extent.width : in->extent.height) : way;
}

static void within(const sieve *through, sifting *batch) {
    const crowd *in = through->crowd;
    const uint32_t *tags = sorted_column(in, CROWD_TAG);
    for (uint32_t block = 0, kept = 0; block < batch->count; block++) {
        const candidate_block each = batch->blocks[block];
        const size_t asker = block_asker(each);
        const probe own = {{.x = batch->x[asker], .y = batch->y[asker]}, batch->tags[asker], batch->cross_edge};
        const float limit = batch->limits[asker];
        if (block && asker != block_asker(batch->blocks[block - 1])) kept = whole_blocks(kept) * SIFT_LANES;
        for (uint32_t i = (uint32_t)block_first(each), end = i + MIN(block_left(each), SIFT_LANES); i < end; i++) {
            float x = way_along(in, CROWD_X, i, &own), y = way_along(in, CROWD_Y, i, &own);
            if (through->way_x) {
                through->way_x[kept] = float_bits(x);
                through->way_y[kept] = float_bits(y);
            }
            for (uint32_t column = 0; column < through->column_count; column++)
                through->to[column][kept] = through->from[column][i];
            kept += (uint32_t)(x * x + y * y <= limit) & (uint32_t)(tags[i] != own.tag);
        }
        batch->kept[block + 1] = kept;
    }
}

static inline uint32_t passes(const summand *of, size_t pair) { return of->test ? of->test[pair] : 1; }

static void prepare(neighbours *pairs) { (void)pairs; }

static void add_floats(const neighbours *pairs, const summand *summands, uint32_t count) {
    for (const summand *each = summands; each < summands + count; each++) {
        for (uint32_t asker = 0; asker < pairs->asker_count; asker++) {
            float sums[SIFT_LANES] = {0};
            for (uint32_t first = pairs->starts[asker], end = pairs->ends[asker]; first < end; first += SIFT_LANES) {
                for (uint32_t lane = 0, i = first; lane < SIFT_LANES; lane++, i++)
                    sums[lane] += float_from_bits(each->values[i] & (0 - (passes(each, i) & (i < end))));
            }
            float sum = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
            each->totals[asker] = float_bits(float_from_bits(each->totals[asker]) + sum);
        }
    }
}

static void add_ints(const neighbours *pairs, const summand *summands, uint32_t count) {
    for (const summand *each = summands; each < summands + count; each++) {
        for (uint32_t asker = 0; asker < pairs->asker_count; asker++) {
            uint32_t sum = 0;
            for (size_t i = pairs->starts[asker], end = pairs->ends[asker]; i < end; i++)
                sum += each->values[i] & (0 - passes(each, i));
            each->totals[asker] += sum;
        }
    }
}

static uint32_t contenders(const neighbours *pairs, const summand *of, bool are_floats, bool lowest, uint32_t *found) {
    uint32_t kept = 0;
    (void)are_floats;
    (void)lowest;
    for (uint32_t asker = 0; asker < pairs->asker_count; asker++) {
        for (uint32_t i = pairs->starts[asker]; i < pairs->ends[asker]; i++) {
            found[kept] = i;
            kept += passes(of, i);
        }
    }
    return kept;
}

static inline bool outline_touches(const crowd *in, const probe *asker, uint32_t index) {
    const figure *own = &asker->figure;
    return spans_gap(way_along(in, CROWD_X, index, asker), way_along(in, CROWD_Y, index, asker),
                     own->half_x + sorted_float(in, CROWD_HALF_X, index),
                     own->half_y + sorted_float(in, CROWD_HALF_Y, index),
                     own->radius + sorted_float(in, CROWD_RADIUS, index));
}

static uint32_t touching(const crowd *in, const probe *asker, const stretch *stretches, uint32_t count,
                         uint32_t *found) {
    const uint32_t *tags = sorted_column(in, CROWD_TAG);
    const probe own = *asker;
    uint32_t kept = 0;
    for (const stretch *each = stretches; each < stretches + count; each++) {
        for (uint32_t i = each->first; i < each->end; i++) {
            found[kept] = i;
            kept += (uint32_t)outline_touches(in, &own, i) & (uint32_t)(tags[i] != own.tag);
        }
    }
    return kept;
}

static uint32_t meet(const crowd *in, meeting *all, uint32_t count, touches *found) {
    uint32_t done = 0, kept = 0;
    while (done < count && kept < MAX_TOUCHES) {
        meeting *next = &all[done];
        const probe own = {.figure = crowd_outline(in, next->asker), .cross_edge = in->extent.wraps};
        found->askers[kept] = next->asker;
        found->others[kept] = next->others.first;
        kept += outline_touches(in, &own, next->others.first);
        done += ++next->others.first == next->others.end;
    }
    found->count = kept;
    return done;
}

#define SIFT_KERNELS etho_sift_plain
#include "space/sift.inc"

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

static uint32_t within(const sieve *through, const probe *asker, const stretch *stretches, uint32_t count,
                       uint32_t kept) {
    const crowd *in = through->crowd;
    const uint32_t *tags = sorted_column(in, CROWD_TAG);
    for (const stretch *each = stretches; each < stretches + count; each++) {
        for (uint32_t i = each->first; i < each->end; i++) {
            float x = way_along(in, CROWD_X, i, asker), y = way_along(in, CROWD_Y, i, asker);
            through->way_x[kept] = float_bits(x);
            through->way_y[kept] = float_bits(y);
            for (uint32_t column = 0; column < through->column_count; column++)
                through->to[column][kept] = through->from[column][i];
            kept += (uint32_t)(x * x + y * y <= asker->figure.radius) & (uint32_t)(tags[i] != asker->tag);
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

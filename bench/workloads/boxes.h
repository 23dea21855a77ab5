/* The boxes of boxes.etho, and a list of those that touch. LAYOUT names the kind. */
#ifndef BENCH_BOXES_H
#define BENCH_BOXES_H

#include "workloads/seeds.h"

#include <stdlib.h>

enum { Even, Sparse, Mixed };
enum { SIDE = 1000, WIDEST_EVEN_BOX = 3, MAX_PAIRS_A_BOX = 8 };

typedef struct box {
    float x, y, width, height;
    uint32_t id;
} box;

static box *boxes;
static uint32_t box_count, pair_count, (*pairs)[2];

static inline float quarters(uint32_t id, uint32_t which, float range) {
    return floorf(seeded(id, which) * range * 4) / 4;
}

static inline float centre_of(uint32_t id, uint32_t axis) {
    if (LAYOUT == Sparse) return quarters(id / 100, 4 + axis, 1e6f) + quarters(id, axis, 30);
    return quarters(id, axis, SIDE);
}

static inline float extent_of(uint32_t id, uint32_t axis) {
    if (LAYOUT == Mixed) return id % 5000 == 0 ? 200 : 0.25f;
    return quarters(id, 2 + axis, 2) + 1;
}

static void lay_out(uint32_t agents) {
    boxes = calloc(box_count = agents, sizeof *boxes);
    pairs = calloc((size_t)agents * MAX_PAIRS_A_BOX, sizeof *pairs);
    for (uint32_t id = 0; id < agents; id++)
        boxes[id] = (box){centre_of(id, 0), centre_of(id, 1), extent_of(id, 0), extent_of(id, 1), id};
}

static inline void add_if_touching(const box *a, const box *b) {
    if (2 * fabsf(a->x - b->x) > a->width + b->width || 2 * fabsf(a->y - b->y) > a->height + b->height) return;
    if (pair_count == box_count * MAX_PAIRS_A_BOX) abort();
    pairs[pair_count][0] = a->id < b->id ? a->id : b->id;
    pairs[pair_count++][1] = a->id < b->id ? b->id : a->id;
}

static const void *pair_at(uint32_t index) { return index < pair_count ? pairs[index] : NULL; }

#endif

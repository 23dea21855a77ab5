/* Places and ways in a world whose edges may be joined, and hit shapes. */
#ifndef ETHO_SPACE_PLANE_H
#define ETHO_SPACE_PLANE_H

#include <float.h>
#include <math.h>

#include "base/float_bits.h"
#include "base/memory.h"
#include "etho/space.h"

static inline bool is_finite_point(float x, float y) { return fabsf(x) <= FLT_MAX && fabsf(y) <= FLT_MAX; }

/* From 0 up to `side`, and never that. */
static inline float wrap_place(float x, float side) {
    if (x >= 0 && x < side) return x;
    x -= floorf(x / side) * side;
    return x < 0 || x >= side ? 0 : x;
}

/* Whether the places are finite, and need no wrapping. As bits, lengths are in order, and negative ones come last. */
static inline bool are_in_place(const uint32_t *places, size_t count, bool wraps, float side) {
    const uint32_t mask = wraps ? UINT32_MAX : INT32_MAX, bound = float_bits(wraps ? side : INFINITY);
    uint32_t strays = 0;
    for (size_t i = 0; i < count; i++) strays |= (places[i] & mask) >= bound;
    return !strays;
}

/* Of the difference between two such places. */
static inline float wrap_way(float way, float side) {
    return way - (float)((way > side / 2) - (way < -side / 2)) * side;
}

/* The largest float whose square root is at most `range`, so that a search agrees with `length(offset(o)) <= range`. */
static inline float squared_range(float range) {
    if (range >= FLT_MAX) return range;
    double rounds_up = ((double)range + float_from_bits(float_bits(fabsf(range)) + 1)) / 2,
           bound = rounds_up * rounds_up;
    float nearest = (float)MIN(bound, FLT_MAX);
    return nearest >= bound ? float_from_bits(float_bits(nearest) - 1) : nearest;
}

/* A box with half these sides, grown by the radius. A circle has no sides, and a box no radius. */
typedef struct figure {
    float x, y, half_x, half_y, radius;
} figure;

/* Whether two figures touch, given the way between them and their sizes added up. */
static inline bool spans_gap(float way_x, float way_y, float half_x, float half_y, float radius) {
    float gap_x = fabsf(way_x) - half_x, gap_y = fabsf(way_y) - half_y;
    gap_x = gap_x > 0 ? gap_x : 0;
    gap_y = gap_y > 0 ? gap_y : 0;
    return gap_x * gap_x + gap_y * gap_y <= radius * radius;
}

/* A hit shape. If it has boxes, which lie relative to its centre, the outline only encloses them. */
typedef struct shape {
    figure outline;
    const figure *boxes;
    uint32_t box_count;
} shape;

/* A length that squares without overflow; 0 for one that is negative or NaN. */
static inline float sane_length(float length) { return length > 0 ? MIN(length, 1e18f) : 0; }

bool etho_shapes_touch(const shape *one, const shape *other, etho_extent in);

#endif

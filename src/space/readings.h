/* Means and slopes of a field, for many cells at once. They are inline, so that a wide copy of a caller has its own. */
#ifndef ETHO_SPACE_READINGS_H
#define ETHO_SPACE_READINGS_H

#include "space/cells.h"

static inline float mean_of_four(float left, float right, float top, float bottom) {
    return ((left + right) + (top + bottom)) * 0.25f;
}

static inline float cell_around(const field_view *in, cell_place at) {
    uint32_t beside[4];
    cells_beside(in, at, beside);
    return mean_of_four(cell_number(in, beside[0]), cell_number(in, beside[1]), cell_number(in, beside[2]),
                        cell_number(in, beside[3]));
}

/* The same for `count` cells of one row. */
static inline void row_around(const field_view *in, cell_place first, uint32_t count, uint32_t *means) {
    uint32_t beside[4];
    cells_beside(in, first, beside);
    const uint32_t *own = in->cells + cell_index(in, first), *top = in->cells + beside[2],
                   *bottom = in->cells + beside[3];
    for (size_t i = 1, end = holds_floats(in) ? count - 1 : 0; i < end; i++) {
        means[i] = float_bits(mean_of_four(float_from_bits(own[i - 1]), float_from_bits(own[i + 1]),
                                           float_from_bits(top[i]), float_from_bits(bottom[i])));
    }
    for (uint32_t i = 0; i < count; i += holds_floats(in) ? MAX(count - 1, 1) : 1)
        means[i] = float_bits(cell_around(in, (cell_place){first.x + i, first.y}));
}

enum { POINTS_AT_ONCE = 256 };

typedef struct cell_places {
    uint32_t x[POINTS_AT_ONCE], y[POINTS_AT_ONCE], count;
} cell_places;

static inline float central_slope(float before, float own, float after) {
    bool has_before = fabsf(before) <= FLT_MAX, has_after = fabsf(after) <= FLT_MAX;
    float rise = (has_after ? after : own) - (has_before ? before : own);
    bool is_known = (has_before | has_after) & (fabsf(own) <= FLT_MAX);
    return (has_before & has_after) ? rise / 2 : is_known ? rise : 0;
}

/* From the nearer side alone, so that an agent between two equal ways still takes one; and out of a wall. */
static inline float walking_slope(float before, float own, float after, float cell_size) {
    float nearer = MIN(before, after), drop = nearer < own ? MIN(own - nearer, cell_size) : 0;
    return before <= after ? drop : 0 - drop;
}

/* The cells to the left, right, top and bottom of some, and then those themselves. */
enum { OWN = 4 };
typedef struct surroundings {
    uint32_t cells[OWN + 1][POINTS_AT_ONCE];
    float numbers[OWN + 1][POINTS_AT_ONCE];
} surroundings;

static inline void look_round(const field_view *in, const cell_places *at, size_t sides, surroundings *restrict to) {
    const field of = *in->of;
    const field_view view = {&of, in->cells, in->extent};
    for (size_t i = 0, count = at->count; i < count; i++) {
        uint32_t beside[4];
        cells_beside(&view, (cell_place){at->x[i], at->y[i]}, beside);
        for (size_t side = 0; side < OWN; side++) to->cells[side][i] = beside[side];
        to->cells[OWN][i] = cell_index(&view, (cell_place){at->x[i], at->y[i]});
    }
    for (size_t side = 0; side < sides; side++)
        for (size_t i = 0, count = at->count; i < count; i++)
            to->numbers[side][i] = cell_number(&view, to->cells[side][i]);
}

/* These two replace the cells with their readings, as floats: a mean in `x`, or a slope in both. */
static inline void cells_around(const field_view *in, cell_places *at) {
    surroundings all;
    look_round(in, at, OWN, &all);
    for (size_t i = 0, count = at->count; i < count; i++)
        at->x[i] = float_bits(mean_of_four(all.numbers[0][i], all.numbers[1][i], all.numbers[2][i], all.numbers[3][i]));
}

/* On a ridge, or at a wall's corner, the cell between the two ways is no nearer. */
static inline void avoid_corners(const field_view *in, const surroundings *all, cell_places *slopes) {
    for (size_t i = 0; i < slopes->count; i++) {
        float across = float_from_bits(slopes->x[i]), down = float_from_bits(slopes->y[i]);
        if (across == 0 || down == 0) continue;
        uint32_t diagonal = all->cells[across < 0][i] + all->cells[2 + (down < 0)][i] - all->cells[OWN][i];
        if (cell_number(in, diagonal) >= all->numbers[OWN][i])
            (fabsf(across) >= fabsf(down) ? slopes->y : slopes->x)[i] = 0;
    }
}

static inline void cell_gradients(const field_view *in, cell_places *at) {
    const size_t count = at->count;
    const bool walks = in->of->goals != NULL;
    const float missing = walks ? INFINITY : NAN, size = in->of->cell_size;
    surroundings all;
    look_round(in, at, OWN + 1, &all);
    for (size_t side = 0; side < OWN; side++)
        for (size_t i = 0; i < count; i++)
            all.numbers[side][i] = all.cells[side][i] == all.cells[OWN][i] ? missing : all.numbers[side][i];
    for (size_t axis = 0; axis < 2; axis++) {
        const float *before = all.numbers[2 * axis], *own = all.numbers[OWN], *after = all.numbers[2 * axis + 1];
        uint32_t *slopes = axis ? at->y : at->x;
        if (walks)
            for (size_t i = 0; i < count; i++)
                slopes[i] = float_bits(walking_slope(before[i], own[i], after[i], size) / size);
        else
            for (size_t i = 0; i < count; i++)
                slopes[i] = float_bits(central_slope(before[i], own[i], after[i]) / size);
    }
    if (walks) avoid_corners(in, &all, at);
}

#endif

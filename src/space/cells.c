#include "space/cells.h"

void etho_row_around(const field_view *in, cell_place first, uint32_t count, uint32_t *means) {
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

static void look_round(const field_view *in, const cell_places *at, size_t sides, surroundings *restrict to) {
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

void etho_cells_around(const field_view *in, cell_places *at) {
    surroundings all;
    look_round(in, at, OWN, &all);
    for (size_t i = 0, count = at->count; i < count; i++)
        at->x[i] = float_bits(mean_of_four(all.numbers[0][i], all.numbers[1][i], all.numbers[2][i], all.numbers[3][i]));
}

/* On a ridge, or at a wall's corner, the cell between the two ways is no nearer. */
static void avoid_corners(const field_view *in, const surroundings *all, cell_places *slopes) {
    for (size_t i = 0; i < slopes->count; i++) {
        float across = float_from_bits(slopes->x[i]), down = float_from_bits(slopes->y[i]);
        if (across == 0 || down == 0) continue;
        uint32_t diagonal = all->cells[across < 0][i] + all->cells[2 + (down < 0)][i] - all->cells[OWN][i];
        if (cell_number(in, diagonal) >= all->numbers[OWN][i])
            (fabsf(across) >= fabsf(down) ? slopes->y : slopes->x)[i] = 0;
    }
}

void etho_cell_gradients(const field_view *in, cell_places *at) {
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

/* The points start + t * way, for t from `enter` to `leave`. */
typedef struct line {
    double start[2], way[2], enter, leave;
} line;

/* Keeps the part between two places on one axis, and tells whether there is any. */
static inline bool clip(line *it, size_t axis, double low, double high) {
    double start = it->start[axis], way = it->way[axis];
    bool starts_inside = start >= low && start <= high;
    if (way == 0 || (starts_inside && start + way > low && start + way < high)) return starts_inside;
    double one = (low - start) / way, other = (high - start) / way;
    it->enter = MAX(it->enter, MIN(one, other));
    it->leave = MIN(it->leave, MAX(one, other));
    return it->enter <= it->leave;
}

static inline uint32_t cell_on_line(const line *it, size_t axis, double t, float cell_size, uint32_t cells) {
    return field_cell_along((float)(it->start[axis] + t * it->way[axis]), cell_size, cells);
}

static inline bool has_wall(const field_view *in, const uint32_t *row, uint32_t one, uint32_t other) {
    const uint32_t highest = highest_word(in);
    for (size_t x = MIN(one, other), last = MAX(one, other); x <= last; x++)
        if (row[x] - 1 < highest) return true;
    return false;
}

static inline bool is_clear_inside(const field_view *in, line path) {
    if (!clip(&path, 0, 0, in->extent.width) || !clip(&path, 1, 0, in->extent.height)) return true;
    const float size = in->of->cell_size;
    const uint32_t columns = in->of->columns, last = cell_on_line(&path, 1, path.leave, size, in->of->rows);
    uint32_t x = cell_on_line(&path, 0, path.enter, size, columns),
             y = cell_on_line(&path, 1, path.enter, size, in->of->rows);
    for (const bool goes_down = last > y; y != last; y = goes_down ? y + 1 : y - 1) {
        double t = ((double)size * (y + goes_down) - path.start[1]) / path.way[1];
        uint32_t next = cell_on_line(&path, 0, MIN(MAX(t, path.enter), path.leave), size, columns);
        if (has_wall(in, in->cells + (size_t)y * columns, x, next)) return false;
        x = next;
    }
    return !has_wall(in, in->cells + (size_t)y * columns, x, cell_on_line(&path, 0, path.leave, size, columns));
}

bool etho_line_is_clear(const field_view *in, float from_x, float from_y, float to_x, float to_y) {
    if (!in->extent.wraps)
        return is_clear_inside(in, (line){{from_x, from_y}, {(double)to_x - from_x, (double)to_y - from_y}, 0, 1});
    const float sides[] = {in->extent.width, in->extent.height}, from[] = {from_x, from_y}, to[] = {to_x, to_y};
    line path = {.leave = 1};
    double shifts[2];
    for (size_t axis = 0; axis < 2; axis++) {
        double side = sides[axis], start = wrap_place(from[axis], sides[axis]),
               way = wrap_place(to[axis], sides[axis]) - start;
        shifts[axis] = way > side / 2 ? side : way < -side / 2 ? -side : 0;
        path.start[axis] = start;
        path.way[axis] = way - shifts[axis];
    }
    /* What lies across a joined edge is a part of the same line, moved by the world's size. */
    for (int down = 0; down <= (shifts[1] != 0); down++) {
        for (int across = 0; across <= (shifts[0] != 0); across++) {
            line moved = path;
            moved.start[0] += across * shifts[0];
            moved.start[1] += down * shifts[1];
            if (!is_clear_inside(in, moved)) return false;
        }
    }
    return true;
}

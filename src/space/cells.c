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

static float central_slope(float before, float own, float after) {
    if (isfinite(before) && isfinite(after)) return (after - before) / 2;
    if (!isfinite(own)) return 0;
    return isfinite(after) ? after - own : isfinite(before) ? own - before : 0;
}

/* From the nearer side alone, so that an agent between two equal ways still takes one; and out of a wall. */
static float walking_slope(float before, float own, float after, float cell_size) {
    float nearer = MIN(before, after), drop = nearer < own ? MIN(own - nearer, cell_size) : 0;
    return before <= after ? drop : 0 - drop;
}

void etho_cell_gradient(const field_view *in, cell_place at, float slope[2]) {
    uint32_t beside[4], own = cell_index(in, at);
    float numbers[4], missing = in->of->goals ? INFINITY : NAN, size = in->of->cell_size;
    cells_beside(in, at, beside);
    for (size_t i = 0; i < 4; i++) numbers[i] = beside[i] == own ? missing : cell_number(in, beside[i]);
    for (size_t axis = 0; axis < 2; axis++) {
        float before = numbers[2 * axis], middle = cell_number(in, own), after = numbers[2 * axis + 1];
        slope[axis] =
            (in->of->goals ? walking_slope(before, middle, after, size) : central_slope(before, middle, after)) / size;
    }
    if (!in->of->goals || slope[0] == 0 || slope[1] == 0) return;
    /* On a ridge, or at a wall's corner, the cell between the two ways is no nearer. */
    uint32_t diagonal = beside[slope[0] < 0] + beside[2 + (slope[1] < 0)] - own;
    if (cell_number(in, diagonal) >= cell_number(in, own)) slope[fabsf(slope[0]) >= fabsf(slope[1])] = 0;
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

static inline void cells_crossed(const line *it, size_t axis, const field *in, uint32_t *first, uint32_t *last) {
    uint32_t cells = axis ? in->rows : in->columns;
    uint32_t one = field_cell_along((float)(it->start[axis] + it->enter * it->way[axis]), in->cell_size, cells);
    uint32_t other = field_cell_along((float)(it->start[axis] + it->leave * it->way[axis]), in->cell_size, cells);
    *first = MIN(one, other);
    *last = MAX(one, other);
}

static bool is_clear_inside(const field_view *in, line path) {
    if (!clip(&path, 0, 0, in->extent.width) || !clip(&path, 1, 0, in->extent.height)) return true;
    uint32_t top, bottom, left, right;
    double size = in->of->cell_size;
    cells_crossed(&path, 1, in->of, &top, &bottom);
    for (uint32_t y = top; y <= bottom; y++) {
        line part = path;
        if (!clip(&part, 1, y == top ? -INFINITY : y * size, y == bottom ? INFINITY : (y + 1) * size))
            part.enter = part.leave = part.enter > path.leave ? path.leave : path.enter;
        cells_crossed(&part, 0, in->of, &left, &right);
        for (uint32_t x = left; x <= right; x++)
            if (cell_number(in, cell_index(in, (cell_place){x, y})) > 0) return false;
    }
    return true;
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

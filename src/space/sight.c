/* Lines of sight across a field. */
#include "space/cells.h"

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

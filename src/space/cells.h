/* Reading a field's cells. */
#ifndef ETHO_SPACE_CELLS_H
#define ETHO_SPACE_CELLS_H

#include "program/space.h"
#include "space/plane.h"

typedef struct field_view {
    const field *of;
    const uint32_t *cells;
    etho_extent extent;
} field_view;

typedef struct cell_place {
    uint32_t x, y;
} cell_place;

static inline uint32_t field_cell_along(float place, float cell_size, uint32_t cells) {
    float cell = place / cell_size, last = (float)(cells - 1);
    cell = cell > 0 ? cell : 0;
    return (uint32_t)(int32_t)(cell < last ? cell : last);
}

static inline uint32_t cell_index(const field_view *in, cell_place at) { return at.y * in->of->columns + at.x; }

static inline bool holds_floats(const field_view *in) { return in->of->variable.type.sort == ETHO_FLOAT; }

/* The words of the numbers above 0 go from 1 up to this. */
static inline uint32_t highest_word(const field_view *in) {
    return holds_floats(in) ? float_bits(INFINITY) : INT32_MAX;
}

static inline float cell_number(const field_view *in, uint32_t index) {
    return holds_floats(in) ? float_from_bits(in->cells[index]) : (float)(int32_t)in->cells[index];
}

/* The cells to the left, right, top and bottom. Beyond an edge that is not joined, the cell itself. */
static inline void cells_beside(const field_view *in, cell_place at, uint32_t beside[4]) {
    uint32_t columns = in->of->columns, rows = in->of->rows, own = cell_index(in, at);
    uint32_t across = in->extent.wraps ? columns - 1 : 0, down = in->extent.wraps ? (rows - 1) * columns : 0;
    beside[0] = at.x ? own - 1 : own + across;
    beside[1] = at.x + 1 < columns ? own + 1 : own - across;
    beside[2] = at.y ? own - columns : own + down;
    beside[3] = at.y + 1 < rows ? own + columns : own - down;
}

/* Between two finite points. */
bool etho_line_is_clear(const field_view *in, float from_x, float from_y, float to_x, float to_y);

/* Fills `distances`, the cells of `of`. `walls` may be NULL. False when memory is refused. */
bool etho_walking_distances(const etho_allocator *allocator, const field *of, const field_view *goals,
                            const field_view *walls, uint32_t *distances);

#endif

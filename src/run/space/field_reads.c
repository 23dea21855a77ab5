/* Reading fields at points. The cells of many rows are found first, so that it is vector code and the reads overlap. */
#include "run/space/fields.h"

enum { POINTS_AT_ONCE = 256 };

/* Rows that read one field, at finite points. */
typedef struct points {
    uint16_t rows[POINTS_AT_ONCE];
    uint32_t x[POINTS_AT_ONCE], y[POINTS_AT_ONCE]; /* Floats at first, and then their cells. */
    uint32_t count;
} points;

static void find_cells_along(uint32_t *places, size_t count, const field_view *in, float side, uint32_t cells) {
    const float size = in->of->cell_size;
    if (in->extent.wraps && !are_in_place(places, count, true, side))
        for (size_t i = 0; i < count; i++) places[i] = float_bits(wrap_place(float_from_bits(places[i]), side));
    for (size_t i = 0; i < count; i++) places[i] = field_cell_along(float_from_bits(places[i]), size, cells);
}

static void read_cells(field_view in, const site *asked, const points *at, uint32_t *result, uint32_t *second) {
    const uint32_t columns = in.of->columns, count = at->count;
    if (asked->service == SERVE_CELL) {
        for (size_t i = 0; i < count; i++) result[at->rows[i]] = at->y[i] * columns + at->x[i];
    } else if (asked->number == READING_WHOLE || (asked->number == READING_CELL && holds_floats(&in))) {
        for (size_t i = 0; i < count; i++) result[at->rows[i]] = in.cells[at->y[i] * columns + at->x[i]];
    } else if (asked->number == READING_CELL) {
        for (size_t i = 0; i < count; i++)
            result[at->rows[i]] = float_bits(cell_number(&in, at->y[i] * columns + at->x[i]));
    } else if (asked->number == READING_AROUND) {
        for (size_t i = 0; i < count; i++)
            result[at->rows[i]] = float_bits(cell_around(&in, (cell_place){at->x[i], at->y[i]}));
    } else {
        for (size_t i = 0; i < count; i++) {
            float slope[2];
            etho_cell_gradient(&in, (cell_place){at->x[i], at->y[i]}, slope);
            result[at->rows[i]] = float_bits(slope[0]);
            second[at->rows[i]] = float_bits(slope[1]);
        }
    }
}

/* The rows all read the field `view`, which may be none. */
static void read_points(field_view view, const runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *xs = column_at(in, at->arguments[1].at, 0), *ys = column_at(in, at->arguments[1].at, 1);
    uint32_t *result = column_at(in, at->result, 0),
             *second = column_at(in, at->result, at->number == READING_GRADIENT);
    points found;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = found.rows[kept] = rows[i], x = found.x[kept] = xs[row], y = found.y[kept] = ys[row];
        if (view.of && is_finite_point(float_from_bits(x), float_from_bits(y)))
            kept++;
        else
            result[row] = second[row] = at->service == SERVE_CELL ? NO_CELL : 0;
    }
    found.count = (uint32_t)kept;
    if (!kept) return;
    find_cells_along(found.x, kept, &view, view.extent.width, view.of->columns);
    find_cells_along(found.y, kept, &view, view.extent.height, view.of->rows);
    read_cells(view, at, &found, result, second);
}

static void read_lines(field_view view, const runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    const place from = at->arguments[1].at, to = at->arguments[2].at;
    const uint32_t *columns[] = {column_at(in, from, 0), column_at(in, from, 1), column_at(in, to, 0),
                                 column_at(in, to, 1)};
    uint32_t *result = column_at(in, at->result, 0);
    for (uint32_t i = 0; i < count; i++) {
        float ends[COUNT_OF(columns)];
        for (size_t k = 0; k < COUNT_OF(columns); k++) ends[k] = float_from_bits(columns[k][rows[i]]);
        result[rows[i]] = is_finite_point(ends[0], ends[1]) && is_finite_point(ends[2], ends[3]) &&
                          (!view.of || etho_line_is_clear(&view, ends[0], ends[1], ends[2], ends[3]));
    }
}

void etho_read_fields(etho_world *world, const runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *which = column_at(in, at->arguments[0].at, 0);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t number = which[rows[first]], last = MIN(count, first + POINTS_AT_ONCE);
        while (end < last && which[rows[end]] == number) end++;
        bool is_field = number - 1 < world->base->program->space.field_count;
        if (is_field && at->aim == AIM_WORLD) etho_update_distances(world, at, &world->fields[number - 1]);
        field_view view = is_field ? view_of_field(world, number - 1, at->aim == AIM_WORLD) : (field_view){0};
        (at->number == READING_CLEAR ? read_lines : read_points)(view, in, at, rows + first, end - first);
    }
}

/* Reading fields at points. The cells of many rows are found first, so that it is vector code and the reads overlap. */
#include "kernels/wide_copies.h"
#include "run/services/services.h"
#include "run/space/fields.h"
#include "space/readings.h"

static void find_cells_along(uint32_t *places, size_t count, const field_view *in, float side, uint32_t cells) {
    const float size = in->of->cell_size;
    if (in->extent.wraps && !are_in_place(places, count, true, side))
        for (size_t i = 0; i < count; i++) places[i] = float_bits(wrap_place(float_from_bits(places[i]), side));
    for (size_t i = 0; i < count; i++) places[i] = field_cell_along(float_from_bits(places[i]), size, cells);
}

/* Leaves the readings where the cells were. */
static void read_cells(field_view in, const site *asked, cell_places *restrict at) {
    const uint32_t columns = in.of->columns, count = at->count;
    if (asked->service == SERVE_FIELD && (asked->number == READING_AROUND || asked->number == READING_GRADIENT)) {
        if (asked->number == READING_AROUND)
            cells_around(&in, at);
        else
            cell_gradients(&in, at);
        return;
    }
    for (size_t i = 0; i < count; i++) at->x[i] += at->y[i] * columns;
    if (asked->service == SERVE_CELL) return;
    if (asked->number == READING_WHOLE || holds_floats(&in))
        for (size_t i = 0; i < count; i++) at->x[i] = in.cells[at->x[i]];
    else
        for (size_t i = 0; i < count; i++) at->x[i] = float_bits(cell_number(&in, at->x[i]));
}

/* The rows all read the field `view`, which may be none. */
static void read_points(field_view view, const runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *xs = column_at(in, at->arguments[1].at, 0), *ys = column_at(in, at->arguments[1].at, 1);
    const bool consecutive = are_consecutive(rows, count), is_slope = at->number == READING_GRADIENT;
    uint32_t *result = column_at(in, at->result, 0), *second = column_at(in, at->result, is_slope);
    cell_places found;
    found.count = count;
    EACH_ROW(rows, count, consecutive, found.x[i] = xs[row], found.y[i] = ys[row]);
    const bool all_read = view.of && are_in_place(found.x, count, false, 0) && are_in_place(found.y, count, false, 0);
    if (view.of) {
        find_cells_along(found.x, count, &view, view.extent.width, view.of->columns);
        find_cells_along(found.y, count, &view, view.extent.height, view.of->rows);
        read_cells(view, at, &found);
    }
    for (size_t i = 0; !all_read && i < count; i++) {
        if (!view.of || !is_finite_point(float_from_bits(xs[rows[i]]), float_from_bits(ys[rows[i]])))
            found.x[i] = found.y[i] = at->service == SERVE_CELL ? NO_CELL : 0;
    }
    EACH_ROW(rows, count, consecutive, result[row] = found.x[i]);
    if (is_slope) EACH_ROW(rows, count, consecutive, second[row] = found.y[i]);
}

WIDE_COPY static void read_points_widely(field_view view, const runner *in, const site *at, const uint16_t *rows,
                                         uint32_t count) {
    read_points(view, in, at, rows, count);
}

static void read_lines(field_view view, const runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    const place from = at->arguments[1].at, to = at->arguments[2].at;
    const uint32_t *starts[] = {column_at(in, from, 0), column_at(in, from, 1)},
                   *ends[] = {column_at(in, to, 0), column_at(in, to, 1)};
    uint32_t *result = column_at(in, at->result, 0);
    for (uint32_t i = 0; i < count; i++) {
        const size_t row = rows[i];
        const float from_x = float_from_bits(starts[0][row]), from_y = float_from_bits(starts[1][row]);
        const float to_x = float_from_bits(ends[0][row]), to_y = float_from_bits(ends[1][row]);
        result[row] = is_finite_point(from_x, from_y) && is_finite_point(to_x, to_y) &&
                      (!view.of || etho_line_is_clear(&view, from_x, from_y, to_x, to_y));
    }
}

void etho_read_fields(etho_world *world, const runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *which = column_at(in, at->arguments[0].at, 0);
    const bool consecutive = are_consecutive(rows, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        uint32_t number = which[rows[first]], last = MIN(count, first + POINTS_AT_ONCE);
        uint32_t others = 0;
        EACH_ROW(rows + first, last - first, consecutive, others |= which[row] ^ number);
        for (end = others ? first : last; end < last && which[rows[end]] == number;) end++;
        bool is_field = number - 1 < world->base->program->space.field_count;
        if (is_field && at->aim == AIM_WORLD) etho_update_distances(world, at, &world->fields[number - 1]);
        field_view view = is_field ? view_of_field(world, number - 1, at->aim == AIM_WORLD) : (field_view){0};
        if (at->number == READING_CLEAR)
            read_lines(view, in, at, rows + first, end - first);
        else
            (runs_widely(in, end - first) ? read_points_widely : read_points)(view, in, at, rows + first, end - first);
    }
}

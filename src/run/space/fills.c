/* `fill`: bulk code over all the cells of a field. */
#include "kernels/wide_copies.h"
#include "run/space/fields.h"
#include "run/space/searches.h"
#include "space/readings.h"

/* The part of a batch of cells that lies in one row. */
static void load_row(const etho_world *world, const fill *of, searcher *with, cell_place first, uint32_t at,
                     uint32_t count) {
    const field *filled = of->field;
    uint32_t cell = first.y * filled->columns + first.x;
    float size = filled->cell_size;
    uint32_t *x = bulk_column(with, BULK_POINT) + at, *y = bulk_column(with, BULK_POINT + 1) + at;
    /* The centre of a last cell that juts out of the world would otherwise wrap into the first. */
    etho_extent extent = world->base->program->space.extent;
    float right = float_from_bits(float_bits(extent.width) - 1),
          bottom = float_from_bits(float_bits(extent.height) - 1);
    for (uint32_t i = 0; of->code.reads_point && i < count; i++) {
        float across = ((float)(int32_t)(first.x + i) + 0.5f) * size, down = ((float)first.y + 0.5f) * size;
        x[i] = float_bits(MIN(across, right));
        y[i] = float_bits(MIN(down, bottom));
    }
    for (uint32_t i = 0; i < of->code.input_count; i++) {
        bulk_input input = of->code.inputs[i];
        if (input.sort == BULK_ARGUMENT) continue;
        field_view source = view_of_field(world, input.number, true);
        uint32_t *to = bulk_column(with, BULK_INPUTS + i) + at;
        if (input.sort == BULK_CELL)
            memcpy(to, source.cells + cell, count * sizeof *to);
        else
            row_around(&source, first, count, to);
    }
}

static void fill_field(worker *asker, searcher *with, const site *at, uint32_t row) {
    const fill *of = at->fill;
    field_state *state = &asker->world->fields[of->field->index];
    uint32_t salt = space_at(asker, at->arguments[0].at).words[row], columns = of->field->columns,
             cells = field_cells(of->field);
    const site_argument *argument = at->arguments + 1;
    for (uint32_t i = 0; i < of->code.input_count; i++) {
        if (of->code.inputs[i].sort == BULK_ARGUMENT)
            spread_word(bulk_column(with, BULK_INPUTS + i), space_at(asker, argument++->at).words[row], BULK_ROWS);
        else
            etho_update_distances(asker->world, at, &asker->world->fields[of->code.inputs[i].number]);
    }
    cell_place next = {0, 0};
    for (uint32_t first = 0; first < cells; first += BULK_ROWS) {
        uint32_t count = MIN(cells - first, BULK_ROWS);
        for (uint32_t done = 0, part; done < count; done += part) {
            part = MIN(count - done, columns - next.x);
            load_row(asker->world, of, with, next, done, part);
            next = next.x + part < columns ? (cell_place){next.x + part, next.y} : (cell_place){0, next.y + 1};
        }
        for (uint32_t i = 0; i < count; i++) with->ranks[i] = salt + first + i;
        run_bulk(with, &of->code, count);
        memcpy(state->spare + first, bulk_column(with, of->result), count * sizeof(uint32_t));
    }
    uint32_t *old = state->cells;
    state->cells = state->spare;
    state->spare = old;
    etho_field_changed(state);
}

WIDE_COPY static void fill_field_widely(worker *asker, searcher *with, const site *at, uint32_t row) {
    fill_field(asker, with, at, row);
}

void etho_serve_fill(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    searcher *helper = etho_searcher(with, with->unit);
    const bool is_wide = runs_widely(&with->runner, field_cells(at->fill->field));
    for (uint32_t i = 0; helper && i < count; i++)
        (is_wide ? fill_field_widely : fill_field)(with, helper, at, rows[i]);
}

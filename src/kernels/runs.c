/* A run of operations over contiguous vectors, a tile at a time: in place for a mask, or gathered for a list. */
#include "kernels/batch.h"

enum {
    LONG_RUN = 8,
    SHORT_RUN_TILES = 2, /* A short run has few cells, so it can take larger steps. */
    LINES_A_TILE = 4,
    GENERAL_STEP = 8 /* Rounding a count up to this spares most kernels a scalar remainder. */
};

static const instruction *run_end(const instruction *first) {
    const instruction *at = first;
    while (op_computes(at->op) && (at == first || !(at->flags & STARTS_RUN))) at++;
    return at;
}

static size_t blocks_for(size_t rows) { return (rows + BLOCK_ROWS - 1) / BLOCK_ROWS; }

typedef struct tile {
    size_t first, rows, groups;
    const uint64_t *mask;
    bool full; /* Every row of its groups takes part. */
} tile;

/* Every tile uses the start of a local cell. */
static uint32_t *tile_cell(const batch *in, const tile *of, uint32_t cell) {
    return in->bound.cells[cell] + (cell < in->local_count ? 0 : of->first);
}

static right_operand tile_right(const batch *in, const tile *of, const instruction *at) {
    return op_has_constant(at->op) ? constant_of(in, at) : (right_operand){tile_cell(in, of, at->b)};
}

/* Asks for the tile after this one. A long run visits so many columns by turns that the processor sees no stream. */
static void prefetch_tile(const uint32_t *column) {
    prefetch_for_later(column, sizeof *column * TILE_ROWS, sizeof *column * TILE_ROWS);
}

static void general_on_tile(batch *in, const tile *on, const instruction *at) {
    uint32_t *io[IO_COUNT];
    size_t halves = op_is_wide(at->op) ? 2 : 1;
    for (size_t half = 0; half < halves; half++) {
        uint32_t **to = io + half * IO_HIGH;
        bool direct = on->full || at[half].d < in->local_count;
        to[IO_D] = direct ? tile_cell(in, on, at[half].d) : in->stages + half * SHORT_RUN_TILES * TILE_ROWS;
        to[IO_A] = tile_cell(in, on, at[half].a);
        to[IO_B] = tile_cell(in, on, at[half].b);
    }
    in->kernels->ops[at->op].general(io, 0, blocks_for(on->rows) * BLOCK_ROWS);
    for (size_t half = 0; half < halves; half++) {
        uint32_t *result = io[half * IO_HIGH + IO_D], *target = tile_cell(in, on, at[half].d);
        if (result != target)
            in->kernels->ops[OP_MOVE].masked(target, result, (right_operand){result}, result, on->mask, on->groups);
    }
}

static void operate_on_tile(batch *in, const tile *on, const instruction *at) {
    const op_kernels *kernels = &in->kernels->ops[at->op];
    uint32_t *d = tile_cell(in, on, at->d), *a = tile_cell(in, on, at->a), *c = tile_cell(in, on, at->c);
    if (on->full || at->d < in->local_count)
        kernels->dense(d, a, tile_right(in, on, at), c, blocks_for(on->rows));
    else
        kernels->masked(d, a, tile_right(in, on, at), c, on->mask, on->groups);
}

const instruction *etho_batch_run_dense(batch *in, const row_set *set, uint64_t *passed, uint32_t *passes) {
    const instruction *first = in->bound.code + set->at, *end = run_end(first);
    bool branches = op_branches(end->op) && (end == first || !(end->flags & STARTS_RUN));
    /* A lone instruction has no local cells, and nothing to keep in the cache. */
    size_t tile_rows = end == first             ? in->window_rows
                       : end - first < LONG_RUN ? SHORT_RUN_TILES * TILE_ROWS
                                                : TILE_ROWS;
    *passes = branches ? 0 : UINT32_MAX;
    for (size_t row = 0; row < in->window_rows; row += tile_rows) {
        tile on = {.first = row, .rows = MIN(tile_rows, in->window_rows - row), .mask = set->mask + row / ROW_GROUP};
        on.groups = (on.rows + ROW_GROUP - 1) / ROW_GROUP;
        on.full = set->count == in->window_rows && on.rows % BLOCK_ROWS == 0;
        for (const instruction *at = first; at < end; at++) {
            if (end - first >= LONG_RUN && at->d >= in->local_count) prefetch_tile(tile_cell(in, &on, at->d));
            look_ahead(in, LINES_A_TILE * (uint32_t)(tile_rows / TILE_ROWS));
            if (!op_is_general(at->op))
                operate_on_tile(in, &on, at);
            else if (at->op != OP_HIGH)
                general_on_tile(in, &on, at);
        }
        if (!branches) continue;
        *passes +=
            in->kernels->ops[end->op].split_mask(tile_cell(in, &on, end->a), tile_right(in, &on, end),
                                                 set->mask + row / ROW_GROUP, passed + row / ROW_GROUP, on.groups);
    }
    return end;
}

typedef struct pack {
    const uint16_t *rows;
    size_t count, stages_used;
} pack;

static void forget_stages(batch *in, pack *of) {
    in->stamp++;
    of->stages_used = 0;
}

/* A cell's values for the pack's rows, side by side. */
static uint32_t *packed_cell(batch *in, pack *of, uint32_t cell, bool read) {
    if (cell < in->local_count) return in->bound.cells[cell];
    staged_cell *staged = &in->staged[cell];
    if (staged->stamp == in->stamp) return staged->words;
    uint32_t *words = in->stages + of->stages_used++ * TILE_ROWS;
    const uint32_t *column = in->bound.cells[cell];
    *staged = (staged_cell){words, in->stamp};
    if (read)
        for (size_t i = 0; i < of->count; i++) words[i] = column[of->rows[i]];
    return words;
}

static void scatter(const batch *in, const pack *of, uint32_t cell) {
    if (cell < in->local_count) return;
    uint32_t *column = in->bound.cells[cell];
    const uint32_t *words = in->staged[cell].words;
    for (size_t i = 0; i < of->count; i++) column[of->rows[i]] = words[i];
}

static void general_on_pack(batch *in, pack *on, const instruction *at) {
    uint32_t *io[IO_COUNT];
    size_t halves = op_is_wide(at->op) ? 2 : 1;
    for (size_t half = 0; half < halves; half++) {
        io[half * IO_HIGH + IO_A] = packed_cell(in, on, at[half].a, true);
        io[half * IO_HIGH + IO_B] = packed_cell(in, on, at[half].b, true);
    }
    for (size_t half = 0; half < halves; half++) io[half * IO_HIGH + IO_D] = packed_cell(in, on, at[half].d, false);
    in->kernels->ops[at->op].general(io, 0, (on->count + GENERAL_STEP - 1) / GENERAL_STEP * GENERAL_STEP);
    for (size_t half = 0; half < halves; half++) scatter(in, on, at[half].d);
}

static void operate_on_pack(batch *in, pack *on, const instruction *at) {
    const uint32_t *a = packed_cell(in, on, at->a, at->op != OP_MOVE_K), *c = packed_cell(in, on, at->c, true);
    right_operand b = op_has_constant(at->op) ? constant_of(in, at) : (right_operand){packed_cell(in, on, at->b, true)};
    in->kernels->ops[at->op].dense(packed_cell(in, on, at->d, false), a, b, c, blocks_for(on->count));
    scatter(in, on, at->d);
}

const instruction *etho_batch_run_packed(batch *in, const row_set *set) {
    const instruction *first = in->bound.code + set->at, *end = run_end(first);
    for (size_t done = 0; done < set->count; done += TILE_ROWS) {
        pack on = {.rows = set->rows + done, .count = MIN(TILE_ROWS, set->count - done)};
        forget_stages(in, &on);
        for (const instruction *at = first; at < end; at++) {
            if (on.stages_used + IO_COUNT > STAGE_COUNT) forget_stages(in, &on);
            if (!op_is_general(at->op))
                operate_on_pack(in, &on, at);
            else if (at->op != OP_HIGH)
                general_on_pack(in, &on, at);
        }
    }
    return end;
}

/* A run of operations over contiguous vectors, a tile at a time: in place for a mask, or gathered for a list. */
#include "kernels/batch.h"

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

static void general_on_tile(batch *in, const tile *on, const instruction *at) {
    uint32_t *io[IO_COUNT];
    size_t halves = op_is_wide(at->op) ? 2 : 1;
    for (size_t half = 0; half < halves; half++) {
        uint32_t **to = io + half * IO_HIGH;
        bool direct = on->full || at[half].d < in->local_count;
        to[IO_D] = direct ? tile_cell(in, on, at[half].d) : in->stages + half * TILE_ROWS;
        to[IO_A] = tile_cell(in, on, at[half].a);
        to[IO_B] = tile_cell(in, on, at[half].b);
        to[IO_C] = tile_cell(in, on, at[half].c);
    }
    in->kernels->ops[at->op].general(io, 0, blocks_for(on->rows) * BLOCK_ROWS);
    for (size_t half = 0; half < halves; half++) {
        uint32_t *result = io[half * IO_HIGH + IO_D], *target = tile_cell(in, on, at[half].d);
        if (result != target) in->kernels->ops[OP_MOVE].masked(target, result, result, 0, on->mask, on->groups);
    }
}

static void operate_on_tile(batch *in, const tile *on, const instruction *at) {
    const op_kernels *kernels = &in->kernels->ops[at->op];
    uint32_t *d = tile_cell(in, on, at->d), *a = tile_cell(in, on, at->a), *b = tile_cell(in, on, right_cell(at));
    if (on->full || at->d < in->local_count)
        kernels->dense(d, a, b, constant_of(in, at), blocks_for(on->rows));
    else
        kernels->masked(d, a, b, constant_of(in, at), on->mask, on->groups);
}

const instruction *etho_batch_run_dense(batch *in, const row_set *set, uint64_t *passed, uint32_t *passes) {
    const instruction *first = in->bound.code + set->at, *end = run_end(first);
    bool branches = op_branches(end->op) && (end == first || !(end->flags & STARTS_RUN));
    /* A lone instruction has no local cells, and nothing to keep in the cache. */
    size_t tile_rows = end == first ? in->window_rows : TILE_ROWS;
    *passes = branches ? 0 : UINT32_MAX;
    for (size_t row = 0; row < in->window_rows; row += tile_rows) {
        tile on = {.first = row, .rows = MIN(tile_rows, in->window_rows - row), .mask = set->mask + row / ROW_GROUP};
        on.groups = (on.rows + ROW_GROUP - 1) / ROW_GROUP;
        on.full = set->count == in->window_rows && on.rows % BLOCK_ROWS == 0;
        for (const instruction *at = first; at < end; at++) {
            if (!op_is_general(at->op))
                operate_on_tile(in, &on, at);
            else if (at->op != OP_HIGH)
                general_on_tile(in, &on, at);
        }
        if (!branches) continue;
        *passes += in->kernels->ops[end->op].split_mask(tile_cell(in, &on, end->a), tile_cell(in, &on, right_cell(end)),
                                                        constant_of(in, end), set->mask + row / ROW_GROUP,
                                                        passed + row / ROW_GROUP, on.groups);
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

static void operate_on_pack(batch *in, pack *on, const instruction *at) {
    uint32_t *io[IO_COUNT];
    bool general = op_is_general(at->op);
    size_t halves = op_is_wide(at->op) ? 2 : 1, blocks = blocks_for(on->count);
    if (on->stages_used + IO_COUNT > STAGE_COUNT) forget_stages(in, on);
    for (size_t half = 0; half < halves; half++) {
        uint32_t **to = io + half * IO_HIGH;
        to[IO_A] = packed_cell(in, on, at[half].a, at->op != OP_MOVE_K);
        to[IO_B] = packed_cell(in, on, right_cell(at + half), true);
        if (general) to[IO_C] = packed_cell(in, on, at[half].c, true);
    }
    for (size_t half = 0; half < halves; half++) io[half * IO_HIGH + IO_D] = packed_cell(in, on, at[half].d, false);
    if (general)
        in->kernels->ops[at->op].general(io, 0, blocks * BLOCK_ROWS);
    else
        in->kernels->ops[at->op].dense(io[IO_D], io[IO_A], io[IO_B], constant_of(in, at), blocks);
    for (size_t half = 0; half < halves; half++) scatter(in, on, at[half].d);
}

const instruction *etho_batch_run_packed(batch *in, const row_set *set) {
    const instruction *first = in->bound.code + set->at, *end = run_end(first);
    for (size_t done = 0; done < set->count; done += TILE_ROWS) {
        pack on = {.rows = set->rows + done, .count = MIN(TILE_ROWS, set->count - done)};
        forget_stages(in, &on);
        for (const instruction *at = first; at < end; at++)
            if (at->op != OP_HIGH) operate_on_pack(in, &on, at);
    }
    return end;
}

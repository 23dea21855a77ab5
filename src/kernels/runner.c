/* A runner's memory, and the start of a routine on a window. */
#include "kernels/batch.h"

#include <string.h>

enum { SCRATCH_WORDS = 1 << 20, MIN_DENSE_ROWS = 24, SMALL_WINDOW = 2048 };

uint32_t etho_window_limit(routine_needs needs) {
    uint32_t rows = MAX_WINDOW_ROWS;
    while (rows > ROW_GROUP && (uint64_t)rows * needs.scratch_words > SCRATCH_WORDS) rows /= 2;
    return rows;
}

/* A small window stays in the cache; a large one still brings many rows to each branch of a large routine. The cache
 * matters more where it must hold the next window too. */
uint32_t etho_window_best(const routine *of, uint32_t table_rows) {
    uint32_t rows = 4096, rows_an_instruction = table_rows <= CACHED_ROWS ? 32 : 6;
    while (rows < MAX_WINDOW_ROWS && rows < rows_an_instruction * (uint64_t)of->length) rows *= 2;
    return rows;
}

/* Measures while `block` is NULL. */
typedef struct carver {
    char *block;
    size_t used;
} carver;

static void *carve(carver *from, size_t size) {
    void *start = from->block ? from->block + from->used : NULL;
    from->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return start;
}

static space *lay_out(carver *from, batch *parts, routine_needs needs, size_t rows) {
    space *spaces = carve(from, MAX(needs.spaces, SPACE_OWNERS) * sizeof *spaces);
    parts->cells = carve(from, needs.cells * sizeof *parts->cells);
    parts->staged = carve(from, needs.cells * sizeof *parts->staged);
    parts->stages = carve(from, sizeof(uint32_t) * STAGE_COUNT * TILE_ROWS);
    for (size_t i = 0; i < MASK_COUNT; i++) parts->free_masks[i] = carve(from, rows / 8);
    parts->free_mask_count = MASK_COUNT;
    parts->lists_size = (uint32_t)(LIST_ROOM * rows + (size_t)4 * MASK_COUNT * LIST_SLACK);
    parts->lists = carve(from, parts->lists_size * sizeof *parts->lists);
    parts->waiting = carve(from, rows / LONE_ROWS * sizeof *parts->waiting);
    /* The tiles of neighbouring cells fall in different cache sets. */
    size_t stride = rows < TILE_ROWS ? rows : rows + TILE_ROWS + CACHE_LINE / sizeof(uint32_t);
    uint32_t *scratch = carve(from, needs.scratch_words * stride * sizeof *scratch);
    if (spaces) spaces[SPACE_SCRATCH] = (space){scratch, stride};
    return spaces;
}

bool etho_runner_fit(runner *it, const etho_allocator *allocator, routine_needs needs, uint32_t max_rows) {
    if (it->memory && needs.scratch_words <= it->needs.scratch_words && needs.cells <= it->needs.cells &&
        needs.spaces <= it->needs.spaces && max_rows <= it->max_rows)
        return true;
    needs = (routine_needs){MAX(needs.scratch_words, it->needs.scratch_words), MAX(needs.cells, it->needs.cells),
                            MAX(needs.spaces, it->needs.spaces)};
    uint32_t rows = ROW_GROUP;
    while (rows < max_rows || (rows < it->max_rows && rows < etho_window_limit(needs))) rows *= 2;

    batch measured;
    carver from = {0};
    lay_out(&from, &measured, needs, rows);
    size_t size = sizeof(batch) + CACHE_LINE + from.used;
    batch *memory = etho_allocate_zeroed(allocator, size);
    if (!memory) return false;
    etho_runner_free(it, allocator);

    char *start = (char *)(memory + 1);
    from = (carver){.block = start + (0 - (uintptr_t)start) % CACHE_LINE};
    it->spaces = lay_out(&from, memory, needs, rows);
    it->needs = needs;
    it->max_rows = rows;
    it->memory = memory;
    memory->size = size;
    memory->kernels = it->kernels;
    return true;
}

void etho_runner_free(runner *it, const etho_allocator *allocator) {
    if (it->memory) etho_release(allocator, it->memory, it->memory->size);
    it->memory = NULL;
    it->binding++;
}

static batch *bind_cells(runner *it, const routine *code) {
    batch *in = it->memory;
    uint32_t **cell = in->cells;
    for (const place *at = code->cells, *end = at + code->cell_count; at < end;) {
        const uint32_t index = at->space;
        const space shared = it->spaces[index];
        do *cell++ = shared.words + at->word * shared.stride;
        while (++at < end && at->space == index);
    }
    in->bound = (bound_code){code->code, in->cells, it->uniforms, code->sites, it};
    it->binding++;
    return in;
}

static void interpret_all(batch *in, const routine *code, const uint16_t *rows, uint32_t count) {
    for (uint32_t i = 0; count && i < code->entry_count; i++)
        in->kernels->interpret(&in->bound, code->entries[i], rows, count);
}

static void open_window(batch *in, const routine *code, uint32_t window_rows) {
    in->local_count = in->cell_ahead = code->local_count;
    in->places = code->cells;
    in->cells_ahead = in->bound.runner->next_window ? code->cell_count : 0;
    in->row_ahead = 0;
    in->window_rows = window_rows;
    in->groups = (window_rows + ROW_GROUP - 1) / ROW_GROUP;
    in->dense_from = MAX(window_rows / in->kernels->dense_share + 1, MIN_DENSE_ROWS);
    /* In a large window stragglers miss the cache, each on its own, where a list overlaps its misses. */
    in->straggle_up_to = window_rows <= SMALL_WINDOW ? FEW_ROWS : LONE_ROWS;
}

static void fill_mask(uint64_t *mask, uint32_t rows) {
    memset(mask, 0xFF, rows / ROW_GROUP * sizeof *mask);
    if (rows % ROW_GROUP) mask[rows / ROW_GROUP] = ((uint64_t)1 << rows % ROW_GROUP) - 1;
}

static void flow_all(batch *in, const routine *code, uint32_t window_rows, const uint64_t *mask) {
    open_window(in, code, window_rows);
    uint32_t count = mask ? in->kernels->count_rows(mask, in->groups) : window_rows;
    for (uint32_t i = 0; i < code->entry_count; i++) {
        row_set all = {.at = code->entries[i], .count = count, .mask = take_mask(in)};
        if (mask)
            memcpy(all.mask, mask, in->groups * sizeof *mask);
        else
            fill_mask(all.mask, window_rows);
        etho_batch_flow(in, all);
    }
}

void etho_run_mask_again(runner *it, const routine *code, uint32_t window_rows, const uint64_t *mask) {
    static const uint16_t first_rows[FEW_ROWS] = {0, 1, 2, 3, 4, 5, 6, 7};
    batch *in = it->memory;
    if (window_rows > FEW_ROWS) {
        flow_all(in, code, window_rows, mask);
        return;
    }
    uint32_t count = mask ? in->kernels->count_rows(mask, 1) : window_rows;
    if (mask) in->kernels->list_rows(mask, 1, count, in->lists);
    interpret_all(in, code, mask ? in->lists : first_rows, count);
}

void etho_run_mask(runner *it, const routine *code, uint32_t window_rows, const uint64_t *mask) {
    bind_cells(it, code);
    etho_run_mask_again(it, code, window_rows, mask);
}

void etho_run_rows(runner *it, const routine *code, uint32_t window_rows, const uint16_t *rows, uint32_t count) {
    batch *in = bind_cells(it, code);
    if (count <= LONE_ROWS || window_rows <= FEW_ROWS) {
        interpret_all(in, code, rows, count);
        return;
    }
    open_window(in, code, window_rows);
    for (uint32_t i = 0; i < code->entry_count; i++) {
        memcpy(in->lists, rows, count * sizeof *rows);
        etho_batch_flow(in, (row_set){.at = code->entries[i], .count = count, .rows = in->lists, .room = count});
    }
}

void etho_run_again(runner *it, const routine *code, uint16_t row) { interpret_all(it->memory, code, &row, 1); }

#include "space/crowd.h"

#include "base/prefetch.h"

#include <string.h>

enum { OCTAVES = 256, OCTAVES_A_LEVEL = 3, LINE_WORDS = CACHE_LINE / sizeof(uint32_t) };

bool etho_crowd_open(crowd *it, const etho_allocator *allocator, uint32_t most, uint32_t column_count) {
    it->count = it->level_count = 0;
    it->boxes.count = 0;
    it->has_long_ids = false;
    it->column_count = column_count;
    /* An odd number of cache lines keeps the columns out of each other's sets. */
    it->stride = (((size_t)most / LINE_WORDS + 2) | 1) * LINE_WORDS;
    return RESERVE(allocator, it->listed, it->stride * column_count) &&
           RESERVE(allocator, it->sorted, it->stride * column_count) && RESERVE(allocator, it->work, 2 * it->stride) &&
           RESERVE(allocator, it->agents, it->stride) &&
           (!it->has_shapes || RESERVE(allocator, it->box_ends, it->stride));
}

bool etho_crowd_keep_order(crowd *it, const etho_allocator *allocator) {
    uint32_t count = it->count;
    it->count = MIN(count, 1);
    if (!etho_crowd_sort(it, allocator, 1)) return false;
    if (!count) return true;
    grid *cell = it->levels;
    it->count = cell->points.end = count;
    for (size_t i = 0; i < cell->starts.count; i++) cell->starts.items[i] *= count;
    it->in_order = it->listed.items;
    for (uint32_t column = 0; column < it->column_count; column++)
        memset(sorted_column(it, column) + count, 0, LINE_WORDS * sizeof(uint32_t));
    return true;
}

void etho_crowd_free(crowd *it, const etho_allocator *allocator) {
    ARRAY_FREE(allocator, it->listed);
    ARRAY_FREE(allocator, it->sorted);
    ARRAY_FREE(allocator, it->work);
    ARRAY_FREE(allocator, it->agents);
    ARRAY_FREE(allocator, it->box_ends);
    ARRAY_FREE(allocator, it->boxes);
    for (size_t i = 0; i < MAX_LEVELS; i++) ARRAY_FREE(allocator, it->levels[i].starts);
}

static void gather(uint32_t *restrict to, const uint32_t *restrict from, const uint32_t *restrict order,
                   uint32_t count) {
    for (uint32_t i = 0; i < count; i++) to[i] = from[order[i]];
}

/* Two sorts of column need no gathering: those that hold one value, and the ranks while they are as listed. */
static void sort_columns(crowd *it, const uint32_t *order, bool as_listed) {
    for (uint32_t column = 0; column < it->column_count; column++) {
        const uint32_t *from = listed_column(it, column);
        uint32_t *to = sorted_column(it, column);
        if (column == CROWD_RANK && as_listed)
            memcpy(to, order, it->count * sizeof *to);
        else if (!memcmp(from, from + 1, (it->count - 1) * sizeof *from))
            memcpy(to, from, it->count * sizeof *to);
        else
            gather(to, from, order, it->count);
        memset(to + it->count, 0, LINE_WORDS * sizeof *to);
    }
}

/* As bits, which for lengths are in the same order. */
static int32_t reach_of(uint32_t half, uint32_t radius) {
    return (int32_t)float_bits(float_from_bits(half) + float_from_bits(radius));
}

/* The first level takes at least an eighth of the shapes, as it is not worth a search to spare fewer. */
static void plan_levels(crowd *it, const uint32_t *counts, uint8_t *level_of) {
    uint32_t total = 0, last_octave = OCTAVES;
    it->level_count = 1;
    it->levels[0].points.first = 0;
    for (uint32_t octave = 0; octave < OCTAVES; octave++) {
        if (counts[octave] && octave > last_octave && it->level_count < MAX_LEVELS) {
            it->levels[it->level_count++].points.first = total;
            last_octave = octave + OCTAVES_A_LEVEL - 1;
        }
        total += counts[octave];
        if (last_octave == OCTAVES && it->level_count == 1 && total > it->count / 8)
            last_octave = octave + OCTAVES_A_LEVEL;
        level_of[octave] = (uint8_t)(it->level_count - 1);
        it->levels[it->level_count - 1].points.end = total;
    }
}

static void split_by_size(crowd *it, uint32_t *octaves, uint32_t *order) {
    uint32_t counts[OCTAVES] = {0}, next[MAX_LEVELS] = {0};
    const uint32_t count = it->count;
    uint8_t level_of[OCTAVES];
    const uint32_t *half_x = listed_column(it, CROWD_HALF_X), *half_y = listed_column(it, CROWD_HALF_Y),
                   *radius = listed_column(it, CROWD_RADIUS);
    int16_t lowest = OCTAVES, highest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t across = reach_of(half_x[i], radius[i]), down = reach_of(half_y[i], radius[i]);
        octaves[i] = (uint32_t)MAX(across, down) >> (FLT_MANT_DIG - 1);
        int16_t octave = (int16_t)octaves[i];
        lowest = (int16_t)MIN(lowest, octave);
        highest = (int16_t)MAX(highest, octave);
    }
    if (highest <= lowest + OCTAVES_A_LEVEL) return;
    for (uint32_t i = 0; i < count; i++) counts[octaves[i]]++;
    plan_levels(it, counts, level_of);
    if (it->level_count == 1) return;
    for (uint32_t level = 0; level < it->level_count; level++) next[level] = it->levels[level].points.first;
    for (uint32_t i = 0; i < count; i++) order[next[level_of[octaves[i]]]++] = i;
    sort_columns(it, order, true);
    memcpy(it->listed.items, it->sorted.items, it->stride * it->column_count * sizeof(uint32_t));
}

static float largest_reach(const crowd *of, uint32_t half, stretch points) {
    const uint32_t *halves = listed_column(of, half), *radius = listed_column(of, CROWD_RADIUS);
    int32_t largest = 0;
    for (size_t i = points.first; i < points.end; i++) {
        int32_t reach = reach_of(halves[i], radius[i]);
        largest = MAX(largest, reach);
    }
    return float_from_bits((uint32_t)largest);
}

bool etho_crowd_sort(crowd *it, const etho_allocator *allocator, float range) {
    uint32_t *keys = it->work.items, *order = keys + it->stride;
    it->in_order = it->sorted.items;
    if (!it->count) return true;
    it->level_count = 1;
    it->levels[0].points = (stretch){0, it->count};
    if (it->has_shapes) split_by_size(it, keys, order);
    for (grid *level = it->levels; level < it->levels + it->level_count; level++) {
        if (it->has_shapes) {
            level->reach_x = largest_reach(it, CROWD_HALF_X, level->points);
            level->reach_y = largest_reach(it, CROWD_HALF_Y, level->points);
            range = 2 * MAX(level->reach_x, level->reach_y);
        }
        if (etho_grid_sort(level, allocator, listed_column(it, CROWD_X), listed_column(it, CROWD_Y), range, keys,
                           order))
            continue;
        it->count = it->level_count = 0;
        return false;
    }
    sort_columns(it, order, it->level_count == 1);
    return true;
}

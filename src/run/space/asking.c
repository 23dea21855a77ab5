/* Searches for a batch of askers, who come in any order of place. */
#include "base/prefetch.h"
#include "run/space/tallying.h"

enum { CACHED_CROWD = 16384 };

static space places_of_askers(const inquiry *it) {
    const segment *body = it->body.segment;
    if (it->site->search->from_point) return space_at(it->worker, it->site->arguments[1].at);
    return body ? (space){(uint32_t *)it->body.parts[BODY_POS] + it->worker->first, body->stride} : (space){0};
}

void etho_aim_batch(const inquiry *it, const uint16_t *rows, uint32_t count, outlook *restrict to) {
    const worker *with = it->worker;
    const search_plan *search = it->site->search;
    const segment *body = it->body.segment;
    const uint64_t *holders = search->from_point || !body || body->in_kind ? NULL : body->frozen_rows;
    const uint32_t *tags = with->table->ids.words + with->first,
                   *ranges = space_at(with, it->site->arguments[0].at).words;
    const space places = places_of_askers(it);
    const etho_extent extent = it->body.extent;
    const bool is_everywhere = it->plan->reach == REACH_ALL;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = rows[i];
        float range = float_from_bits(ranges[row]);
        if (search->in_cells) range = MIN(range * (float)it->census->crowd.levels[0].row_height, search->range);
        figure at = {0};
        bool can_find =
            is_everywhere || (range >= 0 && places.words && (!holders || bit_at(holders, with->first + row)) &&
                              read_place(places.words + row, places.stride, extent, &at));
        to->can_find[i] = can_find;
        to->x[i] = can_find ? float_bits(at.x) : 0;
        to->y[i] = can_find ? float_bits(at.y) : 0;
        to->tags[i] = tags[row];
        to->reach_x[i] = to->reach_y[i] = can_find ? range : 0;
    }
}

/* Asking for all the memory first lets the cache misses overlap. */
void etho_frame_batch(const searcher *with, const crowd *among, uint32_t columns, const sieve *through, uint32_t count,
                      outlook *it) {
    const grid *cells = among->levels;
    const windows *seen = &it->seen;
    with->sift->frame_points(among, 0, it->x, it->y, it->reach_x, it->reach_y, count, &it->seen);
    if (among->count <= CACHED_CROWD) return;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t row = seen->top[i]; seen->is_plain[i] && row <= seen->bottom[i]; row++)
            prefetch_bytes(cells->starts.items + place_of_cell(cells, row, seen->left[i]), 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t row = seen->top[i]; seen->is_plain[i] && row <= seen->bottom[i]; row++) {
            uint32_t first = cells->starts.items[place_of_cell(cells, row, seen->left[i])];
            for (uint32_t column = 0; column < columns; column++)
                if (column != CROWD_RANK) prefetch_bytes(sorted_column(among, column) + first, 1);
            for (uint32_t column = 0; through && column < through->column_count; column++)
                prefetch_bytes(through->from[column] + first, 1);
        }
    }
}

static bool has_found_all(const tallying *it) {
    for (uint32_t i = 0; i < it->search->tally_count; i++)
        if (!it->with->results[i][it->asker]) return false;
    return true;
}

static void seek_neighbour(inquiry *asked, tallying *it, uint32_t row) {
    seeking at = {0};
    for (stretch piece; !has_found_all(it) && seek_further(asked, row, &it->with->candidates, &at, &piece);) {
        etho_add_candidates(it, &piece, 1);
        etho_flush_tallies(it);
    }
    pay_for(asked, row, at.seen);
}

void etho_ask_batch(inquiry *asked, tallying *it, const uint16_t *rows, uint32_t count) {
    const bool may_seek = it->search->wants_one && !it->lister;
    float last_range = NAN, limit = 0; /* Most askers have the same. */
    outlook all;
    etho_aim_batch(asked, rows, count, &all);
    etho_frame_batch(it->with, it->sieve.crowd, CROWD_RANK, &it->sieve, count, &all);
    for (uint32_t i = 0; i < it->argument_count; i++) {
        const uint32_t *given = space_at(asked->worker, asked->site->arguments[SEARCH_ARGUMENTS + i].at).words;
        for (uint32_t k = 0; k < count; k++) it->with->arguments[i][k] = given[rows[k]];
    }
    for (etho_begin_tallies(it, count); it->asker < count; next_asker(it)) {
        const uint32_t i = it->asker, row = rows[i];
        const float range = (float)all.reach_x[i];
        asked->ok[row] = true;
        if (!all.can_find[i]) continue;
        if (range != last_range) limit = squared_range(last_range = range);
        aim_asker(it, float_from_bits(all.x[i]), float_from_bits(all.y[i]), limit, all.tags[i]);
        uint32_t candidate_count = look_around(it, &all.seen, range);
        if (may_seek && candidate_count > PIECE) {
            etho_list_candidates(it, &all.seen, range);
            seek_neighbour(asked, it, row);
        } else if (pay_for(asked, row, candidate_count)) {
            add_neighbours(it);
        }
    }
    etho_flush_tallies(it);
}

/* Serves the searches that list the agents they find, for a loop to go through. */
#include "run/space/tallying.h"

#include <stdlib.h>

enum { LISTING_WEIGHT = 16 /* Beside a candidate that is only tallied. */, FEW_AGENTS = 96 };

static int by_id(const void *left, const void *right) {
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

/* Counting the lower ones for each has no branch to mispredict. False if the ids are too far apart for that. */
static bool sort_few_agents(uint64_t *agents, size_t count) {
    int32_t gaps[FEW_AGENTS + SIFT_LANES];
    const uint64_t origin = agents[0];
    for (size_t i = 0; i < count; i++) {
        if (agents[i] - origin + INT32_MAX >= UINT32_MAX) return false;
        gaps[i] = (int32_t)(agents[i] - origin);
    }
    for (size_t i = 0; i < SIFT_LANES; i++) gaps[count + i] = INT32_MAX;
    for (size_t first = 0; first < count; first += SIFT_LANES) {
        uint32_t lower[SIFT_LANES] = {0};
        for (size_t other = 0; other < count; other++)
            for (size_t i = 0; i < SIFT_LANES; i++) lower[i] += gaps[other] < gaps[first + i];
        for (size_t i = 0; i < MIN(SIFT_LANES, count - first); i++)
            agents[lower[i]] = origin + (uint64_t)gaps[first + i];
    }
    return true;
}

void etho_sort_agents(uint64_t *agents, size_t count) {
    if (count < 2 || (count <= FEW_AGENTS && sort_few_agents(agents, count))) return;
    size_t sorted = 1;
    while (sorted < count && agents[sorted - 1] < agents[sorted]) sorted++;
    if (sorted < count) qsort(agents, count, sizeof *agents, by_id);
}

static inline bool add_touching(void *context, uint32_t index) {
    const inquiry *it = context;
    worker *with = it->worker;
    return granted(with->world, with->found.count < UINT32_MAX &&
                                    PUSH(&with->world->allocator, with->found, crowd_agent(&it->census->crowd, index)));
}

static bool add_first_touching(void *context, uint32_t index) {
    add_touching(context, index);
    return false;
}

/* Tells whether the search should go on. */
static bool seek_touching(inquiry *it, searcher *with, uint32_t row, const shape *own, uint32_t tag) {
    candidates all = with->candidates, *few = &with->candidates;
    seeking at = {0};
    bool goes_on = true;
    for (stretch piece; goes_on && seek_further(it, row, &all, &at, &piece);) {
        few->stretches[0] = piece;
        few->stretch_count = 1;
        few->count = piece.end - piece.first;
        goes_on = each_touching(with, &it->census->crowd, own, tag, add_first_touching, it);
    }
    return pay_for(it, row, at.seen) && goes_on;
}

static void find_touching(inquiry *it, searcher *with, uint32_t row, const outlook *all, uint32_t index) {
    const crowd *among = &it->census->crowd;
    shape own = {.outline = {.x = float_from_bits(all->x[index]), .y = float_from_bits(all->y[index])}};
    with->boxes.count = 0;
    if (!granted(it->worker->world, etho_read_shape(&it->worker->world->allocator, &it->body, it->worker->first + row,
                                                    &with->boxes, &own)))
        return;
    for (uint32_t level = 0; level < among->level_count; level++) {
        if (level || !find_in_frame(among->levels, &all->seen, index, &with->candidates))
            find_near_shape(with, among, level, &own.outline);
        bool goes_on = it->site->search->wants_one && with->candidates.count > 4 * FIRST_PIECE
                           ? seek_touching(it, with, row, &own, all->tags[index])
                           : pay_for(it, row, with->candidates.count) &&
                                 each_touching(with, among, &own, all->tags[index], add_touching, it);
        if (!goes_on) return;
    }
}

static void reach_as_shapes(const inquiry *it, searcher *with, const uint16_t *rows, uint32_t count, outlook *all) {
    etho_world *world = it->worker->world;
    const uint32_t *solid = it->body.parts[BODY_SOLID];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = it->worker->first + rows[i];
        shape own = {0};
        with->boxes.count = 0;
        all->can_find[i] = all->can_find[i] && (!solid || solid[row]) &&
                           granted(world, etho_read_shape(&world->allocator, &it->body, row, &with->boxes, &own));
        all->reach_x[i] = (double)own.outline.half_x + own.outline.radius;
        all->reach_y[i] = (double)own.outline.half_y + own.outline.radius;
    }
}

/* What etho_ask_batch does for a listing by range. */
static void ask_touching(inquiry *it, searcher *with, const uint16_t *rows, uint32_t count) {
    outlook all;
    etho_aim_batch(it, rows, count, &all);
    reach_as_shapes(it, with, rows, count, &all);
    etho_frame_batch(with, &it->census->crowd, CROWD_SHAPE_COLUMNS, NULL, count, &all);
    for (uint32_t i = 0; i < count; i++) {
        size_t before = it->worker->found.count;
        it->ok[rows[i]] = true;
        if (all.can_find[i]) find_touching(it, with, rows[i], &all, i);
        with->results[0][i] = (uint32_t)(it->worker->found.count - before);
    }
}

/* Their finds lie one after another from `first` on. */
static void set_cursors(const inquiry *it, const uint16_t *rows, uint32_t count, uint32_t first,
                        const uint32_t *sizes) {
    space cursor = space_at(it->worker, it->site->result);
    bool is_read = !it->site->search->only_counts;
    for (uint32_t i = 0, next = first; i < count; next += sizes[i++]) {
        if (is_read && sizes[i]) etho_sort_agents(it->worker->found.items + next, sizes[i]);
        cursor.words[rows[i]] = next;
        cursor.words[cursor.stride + rows[i]] = next + sizes[i];
    }
    if (!is_read) it->worker->found.count = first;
}

static void find_nobody(const inquiry *it, const uint16_t *rows, uint32_t count) {
    space cursor = space_at(it->worker, it->site->result);
    for (uint32_t i = 0; i < count; i++) {
        write_wide(cursor.words + rows[i], cursor.stride, 0);
        it->ok[rows[i]] = true;
    }
}

void etho_serve_find(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    if (etho_refuse_unlisted(with, at, rows, count)) return;
    inquiry asked = etho_open_inquiry(with, at, LISTING_WEIGHT);
    searcher *helper = etho_searcher(with, with->unit);
    if (!helper || !asked.census) {
        find_nobody(&asked, rows, count);
        return;
    }
    tallying it;
    etho_open_listing(&it, with, at->search, &asked.census->crowd);
    for (uint32_t done = 0; done < count; done += MAX_ASKERS) {
        uint32_t taken = MIN(count - done, MAX_ASKERS), first = (uint32_t)with->found.count;
        if (asked.plan->reach == REACH_TOUCHING)
            ask_touching(&asked, helper, rows + done, taken);
        else
            etho_ask_batch(&asked, &it, rows + done, taken);
        set_cursors(&asked, rows + done, taken, first, helper->results[0]);
    }
    etho_close_inquiry(&asked);
}

void etho_serve_next(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *cursor = space_at(with, at->target).words;
    space result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++)
        write_wide(result.words + rows[i], result.stride, with->found.items[cursor[rows[i]]]);
}

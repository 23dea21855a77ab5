/* What all searches share, and those that list the agents they find. */
#include "run/space/searches.h"

#include "run/space/fields.h"

#include <stdlib.h>

enum {
    /* A candidate costs more the more agents there are to ask, so that a kind's whole budget cannot stall a tick. */
    ASKERS_A_WEIGHT = 1024,
    MAX_WEIGHT = 1024,
    MAX_GROWTH = 4,      /* However costly a candidate is among few, it grows only so many times as fast. */
    LISTING_WEIGHT = 16, /* Beside a candidate that is only tallied. */
    FEW_AGENTS = 96
};

static void serve_bulk(runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    etho_read_fields(((searcher *)in)->owner->world, in, at, rows, count);
}

searcher *etho_searcher(worker *of, const unit *in) {
    etho_world *world = of->world;
    searcher *it = of->searcher;
    if (!it) {
        it = of->searcher = etho_allocate_zeroed(&world->allocator, sizeof *it);
        if (!granted(world, it != NULL)) return NULL;
        it->runner = (runner){.uniforms = world->uniforms, .serve = serve_bulk, .kernels = of->runner.kernels};
        it->owner = of;
        it->summary_storage.allocator = world->allocator;
        it->sift = etho_sift_kernels(etho_kernels_name(of->runner.kernels));
        spread_word(it->ones, 1, BULK_ROOM);
    }
    routine_needs needs = in->program->bulk_needs;
    needs.scratch_words = MAX(needs.scratch_words, BULK_INPUTS);
    if (!granted(world, etho_runner_fit(&it->runner, &world->allocator, needs, BULK_ROOM))) return NULL;
    it->runner.spaces[SPACE_ID] = (space){it->ranks, 0};
    return it;
}

void etho_searcher_free(worker *of) {
    const etho_allocator *allocator = &of->world->allocator;
    if (!of->searcher) return;
    etho_runner_free(&of->searcher->runner, allocator);
    ARRAY_FREE(allocator, of->searcher->boxes);
    etho_key_map_free(allocator, &of->searcher->summaries);
    etho_arena_free(&of->searcher->summary_storage);
    etho_release(allocator, of->searcher, sizeof *of->searcher);
}

inquiry etho_open_inquiry(worker *with, const site *at, uint64_t weight) {
    const unit_space *known = etho_unit_space(with->world, with->unit);
    const census *among = known ? &known->crowds[at->search->crowd] : NULL;
    return (inquiry){.worker = with,
                     .site = at,
                     .plan = with->unit->program->crowds.items[at->search->crowd],
                     .census = among && among->crowd.level_count ? among : NULL,
                     .body = etho_body_columns(with->world, with->table, true),
                     .weight = weight +
                               MIN(weight, MAX_GROWTH) * MIN(with->table->frozen_count / ASKERS_A_WEIGHT, MAX_WEIGHT),
                     .budget = space_at(with, at->count).words,
                     .ok = space_at(with, at->ok).words,
                     .first_refused = UINT32_MAX};
}

bool etho_refuse_unlisted(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const unit_space *known = etho_unit_space(with->world, with->unit);
    if (!known || !known->crowds[at->search->crowd].lacks_room) return false;
    for (uint32_t i = 0; i < count; i++) space_at(with, at->ok).words[rows[i]] = false;
    etho_fault_rows(&with->runner, at, rows, count,
                    "there is no room for the grid that this query searches (the limit memory_bytes)");
    return true;
}

bool etho_aim_probe(const inquiry *it, uint32_t row, probe *asker, float *range) {
    const worker *with = it->worker;
    const search_plan *search = it->site->search;
    const segment *body = it->body.segment;
    if (!it->census) return false;
    *asker = (probe){.tag = with->table->ids.words[with->first + row]};
    *range = float_from_bits(space_at(with, it->site->arguments[0].at).words[row]);
    if (search->in_cells) *range = MIN(*range * (float)it->census->crowd.levels[0].row_height, search->range);
    if (it->plan->reach == REACH_ALL) return true;
    if (!(*range >= 0)) return false;
    if (search->from_point) {
        space centre = space_at(with, it->site->arguments[1].at);
        return read_place(centre.words + row, centre.stride, it->body.extent, &asker->figure);
    }
    row += with->first;
    return body && (body->in_kind || bit_at(body->frozen_rows, row)) &&
           read_place(it->body.parts[BODY_POS] + row, body->stride, it->body.extent, &asker->figure);
}

/* The first of the ranks whose agent does not come before that one. */
static uint32_t rank_from_agent(const uint64_t *agents, stretch ranks, uint64_t agent) {
    while (ranks.first < ranks.end) {
        uint32_t middle = ranks.first + (ranks.end - ranks.first) / 2;
        ranks = agents[middle] < agent ? (stretch){middle + 1, ranks.end} : (stretch){ranks.first, middle};
    }
    return ranks.first;
}

/* Askers mostly come in order, so the rank as far on as the row is tried first. */
void etho_find_ranks(const inquiry *it, const uint16_t *rows, uint32_t count, uint32_t *ranks) {
    const crowd_part *part = part_for(it->census, it->worker->table);
    const stretch own = part ? part->ranks : (stretch){0, 0};
    const uint64_t *agents = it->census->crowd.agents.items;
    const table in = *it->worker->table;
    for (uint32_t i = 0, rank = own.first, first = it->worker->first, last_row = 0; i < count; last_row = rows[i++]) {
        uint64_t agent = agent_at(&in, first + rows[i]);
        rank += rows[i] - last_row;
        if (rank < own.first || rank >= own.end || agents[rank] != agent) rank = rank_from_agent(agents, own, agent);
        ranks[i] = rank < own.end && agents[rank] == agent ? rank : NO_RANK;
    }
}

void etho_close_inquiry(const inquiry *it) {
    if (!it->refused) return;
    etho_fault_report(
        it->worker->world, it->site->source, worker_agent(it->worker, it->first_refused), it->refused,
        "this query has more candidates than the agent's budget for this tick allows (the limit agent_work)");
}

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

static bool add_found(const inquiry *it, const uint32_t *ranks, uint32_t count) {
    worker *with = it->worker;
    if (!granted(with->world, RESERVE(&with->world->allocator, with->found, with->found.count + count + 1)))
        return false;
    uint64_t *to = with->found.items + with->found.count;
    const uint64_t *agents = it->census->crowd.agents.items;
    for (uint32_t i = 0; i < count; i++) to[i] = agents[ranks[i]];
    with->found.count += count;
    return true;
}

static bool add_touching(void *context, uint32_t index) {
    const inquiry *it = context;
    return add_found(it, sorted_column(&it->census->crowd, CROWD_RANK) + index, 1);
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

static void find_touching(inquiry *it, searcher *with, uint32_t row, const probe *asker) {
    const crowd *among = &it->census->crowd;
    const uint32_t *solid = it->body.parts[BODY_SOLID];
    uint32_t table_row = it->worker->first + row;
    shape own = {.outline = asker->figure};
    with->boxes.count = 0;
    if (solid && !solid[table_row]) return;
    if (!granted(it->worker->world,
                 etho_read_shape(&it->worker->world->allocator, &it->body, table_row, &with->boxes, &own)))
        return;
    for (uint32_t level = 0; level < among->level_count; level++) {
        find_near_shape(with, among, level, &own.outline);
        bool goes_on = it->site->search->wants_one && with->candidates.count > 4 * FIRST_PIECE
                           ? seek_touching(it, with, row, &own, asker->tag)
                           : pay_for(it, row, with->candidates.count) &&
                                 each_touching(with, among, &own, asker->tag, add_touching, it);
        if (!goes_on) return;
    }
}

static void find_within(inquiry *it, searcher *with, uint32_t row, probe *asker, float range) {
    const crowd *among = &it->census->crowd;
    candidates *all = &with->candidates;
    find_candidates(among->levels, among->extent, asker->figure.x, asker->figure.y, range, range, all);
    if (!pay_for(it, row, all->count)) return;
    asker->figure.radius = squared_range(range);
    asker->cross_edge = all->cross_edge;
    sieve through;
    through.crowd = among;
    through.way_x = bulk_column(with, BULK_POINT);
    through.way_y = bulk_column(with, BULK_POINT + 1);
    through.column_count = 1;
    through.from[0] = sorted_column(among, CROWD_RANK);
    through.to[0] = with->ranks;
    if (all->count <= BULK_ROWS) {
        add_found(it, with->ranks, with->sift->within(&through, asker, all->stretches, all->stretch_count, 0));
        return;
    }
    for (stretch *each = all->stretches; each < all->stretches + all->stretch_count; each++) {
        while (each->first < each->end) {
            stretch piece = take_piece(each, BULK_ROWS);
            if (!add_found(it, with->ranks, with->sift->within(&through, asker, &piece, 1, 0))) return;
        }
    }
}

void etho_serve_find(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    if (etho_refuse_unlisted(with, at, rows, count)) return;
    inquiry it = etho_open_inquiry(with, at, LISTING_WEIGHT);
    searcher *helper = etho_searcher(with, with->unit);
    space cursor = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        size_t first = with->found.count;
        probe asker;
        float range;
        it.ok[row] = true;
        if (helper && etho_aim_probe(&it, row, &asker, &range)) {
            if (it.plan->reach == REACH_TOUCHING)
                find_touching(&it, helper, row, &asker);
            else
                find_within(&it, helper, row, &asker, range);
        }
        if (!granted(with->world, with->found.count <= UINT32_MAX)) with->found.count = first;
        if (with->found.count > first) etho_sort_agents(with->found.items + first, with->found.count - first);
        cursor.words[row] = (uint32_t)first;
        cursor.words[cursor.stride + row] = (uint32_t)with->found.count;
    }
    etho_close_inquiry(&it);
}

void etho_serve_next(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *cursor = space_at(with, at->target).words;
    space result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++)
        write_wide(result.words + rows[i], result.stride, with->found.items[cursor[rows[i]]]);
}

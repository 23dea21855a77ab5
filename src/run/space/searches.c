/* What all searches share, and those that list the agents they find. */
#include "run/space/searches.h"

#include "run/space/fields.h"

#include <stdlib.h>

enum {
    /* A candidate costs more the more agents there are to ask, so that a kind's whole budget cannot stall a tick. */
    ASKERS_A_WEIGHT = 256,
    MAX_WEIGHT = 4096,
    LISTING_WEIGHT = 16, /* Beside a candidate that is only tallied. */
    FEW_AGENTS = 32
};

static void serve_bulk(runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    etho_read_fields(((searcher *)in)->world, in, at, rows, count);
}

searcher *etho_searcher(worker *of, const unit *in) {
    etho_world *world = of->world;
    searcher *it = of->searcher;
    if (!it) {
        it = of->searcher = etho_allocate_zeroed(&world->allocator, sizeof *it);
        if (!granted(world, it != NULL)) return NULL;
        it->runner = (runner){.uniforms = world->uniforms, .serve = serve_bulk, .kernels = of->runner.kernels};
        it->world = world;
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
                     .weight = weight * MIN(1 + with->table->frozen_count / ASKERS_A_WEIGHT, MAX_WEIGHT),
                     .budget = space_at(with, at->count).words,
                     .ok = space_at(with, at->ok).words,
                     .first_refused = UINT32_MAX};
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

void etho_sort_agents(uint64_t *agents, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t next = agents[i];
        size_t at = i;
        if (count > FEW_AGENTS && agents[i - 1] > next) {
            qsort(agents, count, sizeof *agents, by_id);
            return;
        }
        for (; at && agents[at - 1] > next; at--) agents[at] = agents[at - 1];
        agents[at] = next;
    }
}

static bool add_found(const inquiry *it, uint32_t rank) {
    worker *with = it->worker;
    return granted(with->world, PUSH(&with->world->allocator, with->found, it->census->crowd.agents.items[rank]));
}

static bool add_touching(void *context, uint32_t index) {
    const inquiry *it = context;
    return add_found(it, sorted_column(&it->census->crowd, CROWD_RANK)[index]);
}

static void find_touching(inquiry *it, searcher *with, uint32_t row, const probe *asker) {
    const crowd *among = &it->census->crowd;
    const uint32_t *solid = it->body.parts[BODY_SOLID];
    uint32_t table_row = it->worker->first + row;
    shape own = {.outline = asker->figure};
    with->boxes.count = 0;
    if (solid && !solid[table_row]) return;
    if (!granted(with->world, etho_read_shape(&with->world->allocator, &it->body, table_row, &with->boxes, &own)))
        return;
    for (uint32_t level = 0; level < among->level_count; level++) {
        find_near_shape(with, among, level, &own.outline);
        if (!pay_for(it, row, with->candidates.count) ||
            !each_touching(with, among, &own, asker->tag, add_touching, it))
            return;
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
    for (stretch *each = all->stretches; each < all->stretches + all->stretch_count; each++) {
        while (each->first < each->end) {
            stretch piece = take_piece(each, BULK_ROWS);
            for (uint32_t i = 0, kept = with->sift->within(&through, asker, &piece, 1, 0); i < kept; i++)
                if (!add_found(it, with->ranks[i])) return;
        }
    }
}

void etho_serve_find(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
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

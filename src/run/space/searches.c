/* What all searches share. */
#include "run/space/searches.h"

#include "program/budget.h"
#include "run/space/fields.h"

enum {
    /* A candidate costs more the more agents there are to ask, so that a kind's whole budget cannot stall a tick. */
    ASKERS_A_WEIGHT = 1024,
    MAX_WEIGHT = 1024,
    MAX_GROWTH = 4 /* However costly a candidate is among few, it grows only so many times as fast. */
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
    etho_key_map_free(allocator, &of->searcher->summary_places);
    ARRAY_FREE(allocator, of->searcher->summaries);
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
    if (part && part->is_straight && it->worker->world->stepping) {
        const uint32_t first = it->worker->first, size = own.end - own.first;
        for (size_t i = 0; i < count; i++) {
            uint32_t row = first + rows[i];
            ranks[i] = row < size ? own.first + row : NO_RANK;
        }
        return;
    }
    for (uint32_t i = 0, rank = own.first, first = it->worker->first, last_row = 0; i < count; last_row = rows[i++]) {
        uint64_t agent = agent_at(&in, first + rows[i]);
        rank += rows[i] - last_row;
        if (rank < own.first || rank >= own.end || agents[rank] != agent) rank = rank_from_agent(agents, own, agent);
        ranks[i] = rank < own.end && agents[rank] == agent ? rank : NO_RANK;
    }
}

void etho_close_inquiry(const inquiry *it) {
    if (!it->refused) return;
    etho_fault_report(it->worker->world, it->site->source, worker_agent(it->worker, it->first_refused), it->refused,
                      "this query has more candidates than the agent's budget for this tick allows (" WORK_LIMIT ")");
}

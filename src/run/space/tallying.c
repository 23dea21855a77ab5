#include "run/space/tallying.h"

static void add_column(sieve *to, uint32_t column, uint32_t *into) {
    to->from[to->column_count] = sorted_column(to->crowd, column);
    to->to[to->column_count++] = into;
}

void etho_open_tallying(tallying *it, searcher *with, const search_plan *search, const crowd *among) {
    it->with = with;
    it->search = search;
    it->lister = NULL;
    it->sieve.crowd = among;
    it->sieve.way_x = search->code.reads_point ? bulk_column(with, BULK_POINT) : NULL;
    it->sieve.way_y = bulk_column(with, BULK_POINT + 1);
    it->sieve.column_count = it->argument_count = 0;
    for (uint32_t i = 0; i < search->code.input_count; i++) {
        bulk_input input = search->code.inputs[i];
        if (input.sort != BULK_ARGUMENT)
            add_column(&it->sieve, crowd_column_of(input), bulk_column(with, BULK_INPUTS + i));
        else
            it->argument_columns[it->argument_count++] = bulk_column(with, BULK_INPUTS + i);
    }
    if (search->result_words > search->tally_count) add_column(&it->sieve, naming_column(among), with->ranks);
}

void etho_open_listing(tallying *it, worker *lister, const search_plan *search, const crowd *among) {
    etho_open_tallying(it, lister->searcher, search, among);
    it->lister = lister;
    add_column(&it->sieve, naming_column(among), it->with->ranks);
}

void etho_begin_tallies(tallying *it, uint32_t askers) {
    searcher *with = it->with;
    it->first = it->asker = with->sifting.count = 0;
    it->end = askers;
    with->sifting.cross_edge = false;
    for (uint32_t i = 0; i < MAX(it->search->result_words, 1); i++)
        for (size_t k = 0; k < askers; k += SIFT_LANES) spread_word(with->results[i] + k, 0, SIFT_LANES);
    for (uint32_t i = 0; i < it->search->tally_count; i++) {
        if (is_sum(&it->search->tallies[i])) continue;
        for (uint32_t k = 0; k < askers; k++) with->extremes[i][k] = NAN;
    }
}

/* Askers are numbered from the first that was waiting. */
static void pair_up(const tallying *it, neighbours *restrict pairs) {
    const uint32_t *kept = it->with->sifting.kept, *block_ends = it->block_ends + it->first;
    uint32_t block = 0;
    pairs->asker_count = MIN(it->asker + 1, it->end) - it->first;
    for (uint32_t asker = 0, count = pairs->asker_count; asker < count; asker++) {
        uint32_t start = block * SIFT_LANES, end = MAX(kept[block_ends[asker]], start);
        pairs->starts[asker] = start;
        pairs->ends[asker] = end;
        do memset(pairs->block_askers + block, (int)asker, SIFT_LANES);
        while ((block += SIFT_LANES) * SIFT_LANES < end);
        block = whole_blocks(end);
    }
    pairs->block_count = block;
}

static void spread_arguments(const tallying *it, const neighbours *pairs) {
    for (uint32_t i = 0; i < it->argument_count; i++) {
        const uint32_t *given = it->with->arguments[i] + it->first;
        for (size_t block = 0; block < pairs->block_count; block++)
            spread_word(it->argument_columns[i] + block * SIFT_LANES, given[pairs->block_askers[block]], SIFT_LANES);
    }
}

static void count_pairs(const neighbours *pairs, uint32_t *restrict totals) {
    for (size_t i = 0, count = pairs->asker_count; i < count; i++) totals[i] += pairs->ends[i] - pairs->starts[i];
}

/* `held` is NaN for an asker that has found nothing yet. */
static void keep_extremes(const tallying *it, const tally_plan *plan, summand of, double *held) {
    searcher *with = it->with;
    const crowd *among = it->sieve.crowd;
    const neighbours *pairs = &with->neighbours;
    const tally_sort sort = plan->sort;
    const bool picks = is_choice(plan);
    uint32_t count = with->sift->contenders(pairs, &of, !ranks_ints(sort), wants_least(sort), with->chosen);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pair = with->chosen[i], asker = pairs->block_askers[pair / SIFT_LANES], *result = of.totals + asker;
        double value = merit_of(sort, of.values[pair]);
        if (value < held[asker] || isnan(value)) continue;
        uint64_t agent = picks ? agent_named(among, with->ranks[pair]) : 0;
        if (value == held[asker] && !(picks && agent < read_wide(result, ASKER_ROOM))) continue;
        held[asker] = value;
        if (picks)
            write_wide(result, ASKER_ROOM, agent);
        else
            *result = of.values[pair];
    }
}

/* Sums of one sort go to the kernels several at a time. */
static void tally_pairs(const tallying *it, neighbours *pairs) {
    searcher *with = it->with;
    summand waiting[2][MAX_SUMMANDS];
    uint32_t counts[2] = {0, 0};
    bool is_prepared = false;
    for (uint32_t i = 0, word = 0; i < it->search->tally_count; word += tally_words(&it->search->tallies[i++])) {
        const tally_plan *each = &it->search->tallies[i];
        tally_columns from = columns_of_tally(with, each);
        summand next = {from.values, each->test == NO_TEST ? NULL : from.test, with->results[word] + it->first};
        int sort = each->sort == TALLY_SUM_FLOAT ? ADD_FLOATS : ADD_INTS;
        if (each->sort == TALLY_COUNT && each->test == NO_TEST) {
            count_pairs(pairs, next.totals);
            continue;
        }
        if (!is_prepared) with->sift->prepare(pairs);
        is_prepared = true;
        if (!is_sum(each)) {
            keep_extremes(it, each, next, with->extremes[i] + it->first);
        } else {
            waiting[sort][counts[sort]++ % MAX_SUMMANDS] = next;
            if (counts[sort] % MAX_SUMMANDS == 0) with->sift->add[sort](pairs, waiting[sort], MAX_SUMMANDS);
        }
    }
    for (int sort = ADD_FLOATS; sort <= ADD_INTS; sort++)
        if (counts[sort] % MAX_SUMMANDS) with->sift->add[sort](pairs, waiting[sort], counts[sort] % MAX_SUMMANDS);
}

static void list_pairs(const tallying *it, const neighbours *pairs) {
    worker *to = it->lister;
    size_t most = to->found.count + (size_t)pairs->block_count * SIFT_LANES;
    if (!granted(to->world, most < UINT32_MAX && RESERVE(&to->world->allocator, to->found, most + 1))) return;
    for (uint32_t asker = 0; asker < pairs->asker_count; asker++) {
        uint32_t count = pairs->ends[asker] - pairs->starts[asker];
        name_agents(it->sieve.crowd, it->with->ranks + pairs->starts[asker], count, to->found.items + to->found.count);
        to->found.count += count;
    }
    count_pairs(pairs, it->with->results[0] + it->first);
}

void etho_flush_tallies(tallying *it) {
    searcher *with = it->with;
    neighbours *pairs = &with->neighbours;
    if (it->asker < it->end) it->block_ends[it->asker] = with->sifting.count;
    with->sift->within(&it->sieve, &with->sifting);
    pair_up(it, pairs);
    if (it->lister) {
        list_pairs(it, pairs);
    } else if (pairs->block_count) {
        spread_arguments(it, pairs);
        run_bulk(with, &it->search->code, pairs->block_count * SIFT_LANES);
        tally_pairs(it, pairs);
    }
    it->first = it->asker;
    with->sifting.count = 0;
}

uint32_t etho_list_candidates(const tallying *it, const windows *seen, float range) {
    const crowd *among = it->sieve.crowd;
    candidates *found = &it->with->candidates;
    sifting *batch = &it->with->sifting;
    if (find_in_frame(among->levels, seen, it->asker, found)) return found->count;
    find_candidates(among->levels, among->extent, batch->x[it->asker], batch->y[it->asker], range, range, found);
    batch->cross_edge |= found->cross_edge;
    return found->count;
}

/* Those that do not fit start an empty batch, so where they are cut into parts depends on nobody else. */
void etho_add_candidates(tallying *it, stretch *stretches, uint32_t count) {
    sifting *batch = &it->with->sifting;
    uint32_t blocks = batch->count;
    for (uint32_t i = 0; i < count; i++) blocks += whole_blocks(stretches[i].end - stretches[i].first);
    if (batch->count && blocks > MAX_BLOCKS) etho_flush_tallies(it);
    for (stretch *each = stretches; each < stretches + count; each++) {
        while (each->first < each->end) {
            if (batch->count == MAX_BLOCKS) etho_flush_tallies(it);
            stretch piece = take_piece(each, (MAX_BLOCKS - batch->count) * SIFT_LANES);
            batch->count = (uint32_t)(add_blocks(batch->blocks + batch->count, piece, it->asker) - batch->blocks);
        }
    }
}

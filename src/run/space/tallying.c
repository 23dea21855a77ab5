#include "run/space/tallying.h"

static void add_column(sieve *to, uint32_t column, uint32_t *into) {
    to->from[to->column_count] = sorted_column(to->crowd, column);
    to->to[to->column_count++] = into;
}

void etho_open_tallying(tallying *it, searcher *with, const search_plan *search, const crowd *among) {
    it->with = with;
    it->search = search;
    it->sieve.crowd = among;
    it->sieve.way_x = bulk_column(with, BULK_POINT);
    it->sieve.way_y = bulk_column(with, BULK_POINT + 1);
    it->sieve.column_count = it->argument_count = 0;
    for (uint32_t i = 0; i < search->code.input_count; i++) {
        bulk_input input = search->code.inputs[i];
        if (input.sort != BULK_ARGUMENT)
            add_column(&it->sieve, crowd_column_of(input), bulk_column(with, BULK_INPUTS + i));
        else
            it->argument_columns[it->argument_count++] = bulk_column(with, BULK_INPUTS + i);
    }
    if (search->result_words > search->tally_count) add_column(&it->sieve, CROWD_RANK, with->ranks);
}

void etho_begin_tallies(tallying *it, uint32_t askers) {
    searcher *with = it->with;
    it->askers = it->pairs = 0;
    for (uint32_t i = 0; i < it->search->result_words; i++) spread_word(with->results[i], 0, askers);
    for (uint32_t i = 0; i < it->search->tally_count; i++) {
        if (is_sum(&it->search->tallies[i]))
            spread_word(with->sums[i], 0, askers * SIFT_LANES);
        else
            for (uint32_t k = 0; k < askers; k++) with->extremes[i][k] = NAN;
    }
}

static bool has_lower_id(const tallying *it, uint32_t pair, const uint32_t *held) {
    return it->sieve.crowd->agents.items[it->with->ranks[pair]] < read_wide(held, MAX_ASKERS);
}

/* `held` is NaN for an asker that has found nothing yet. */
static void keep_extremes(const tallying *it, const tally_plan *of, const uint32_t *test, uint32_t pairs, double *held,
                          uint32_t *results) {
    const searcher *with = it->with;
    const uint32_t *values = bulk_column(with, of->value);
    bool picks = is_choice(of);
    for (uint32_t first = 0; first < pairs; first += SIFT_LANES) {
        uint32_t asker = it->block_askers[first / SIFT_LANES];
        for (uint32_t pair = first, end = MIN(first + SIFT_LANES, it->ends[asker]); pair < end; pair++) {
            double value = merit_of(of->sort, values[pair]);
            if (value < held[asker] || !test[pair] || isnan(value)) continue;
            if (value == held[asker] && !(picks && has_lower_id(it, pair, results + asker))) continue;
            held[asker] = value;
            if (picks)
                write_wide(results + asker, MAX_ASKERS, it->sieve.crowd->agents.items[with->ranks[pair]]);
            else
                results[asker] = values[pair];
        }
    }
}

static void move_to_front(uint32_t *column, uint32_t from, uint32_t count) {
    memmove(column, column + from, count * sizeof *column);
}

void etho_flush_tallies(tallying *it) {
    searcher *with = it->with;
    uint32_t blocks = it->pairs / SIFT_LANES, pairs = blocks * SIFT_LANES, *results = &with->results[0][0];
    run_bulk(with, &it->search->code, pairs);
    with->sift->mask(with->mask, it->block_askers, it->ends, blocks);
    for (uint32_t i = 0, word = 0; i < it->search->tally_count; word += tally_words(&it->search->tallies[i++])) {
        const tally_plan *each = &it->search->tallies[i];
        tally_columns from = columns_of_tally(with, each);
        if (is_sum(each))
            with->sift->add[each->sort == TALLY_SUM_FLOAT ? ADD_FLOATS : ADD_INTS](
                with->sums[i], from.values, with->mask, from.test, it->block_askers, blocks);
        else
            keep_extremes(it, each, from.test, pairs, with->extremes[i], results + (size_t)word * MAX_ASKERS);
    }
    it->pairs -= pairs;
    if (!it->pairs) return;
    for (uint32_t word = 0; word < BULK_INPUTS + it->search->code.input_count; word++)
        move_to_front(bulk_column(with, word), pairs, it->pairs);
    move_to_front(with->ranks, pairs, it->pairs);
}

void etho_end_tallies(tallying *it) {
    searcher *with = it->with;
    etho_flush_tallies(it);
    for (uint32_t i = 0, word = 0; i < it->search->tally_count; word += tally_words(&it->search->tallies[i++])) {
        const tally_plan *each = &it->search->tallies[i];
        if (is_sum(each))
            with->sift->total[each->sort == TALLY_SUM_FLOAT ? ADD_FLOATS : ADD_INTS](with->results[word], with->sums[i],
                                                                                     it->askers);
    }
}

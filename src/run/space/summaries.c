/* A query with no reach gives every asker the same, but for the asker's own part. So the crowd is summed up once for
 * each freeze and thread, and each asker takes itself out. */
#include "run/space/searches.h"

/* Askers may differ in a few small arguments, such as a team. There is then a summary for each set of them. */
enum { KEY_BITS = 8, NO_KEY = 1 << KEY_BITS };

typedef struct leader {
    double merit;
    uint32_t rank, word;
} leader;

/* One tally over a whole crowd. */
typedef struct summary {
    uint32_t whole;       /* A count, or a sum of ints. */
    double sum;           /* Of the finite floats, but for `first`. */
    uint32_t oddities[4]; /* How many floats are not finite. */
    leader first, second;
} summary;

bool etho_can_summarise(const inquiry *it) {
    /* The world reads fields live, and an addon's work must stay within its budget. */
    return it->plan->reach == REACH_ALL && it->worker->table->slot && !it->worker->unit->base;
}

static uint32_t argument_count(const inquiry *it) { return it->site->argument_count - SEARCH_ARGUMENTS; }

static uint32_t argument_at(const inquiry *it, uint32_t index, uint32_t row) {
    return space_at(it->worker, it->site->arguments[SEARCH_ARGUMENTS + index].at).words[row];
}

static uint32_t key_of(const inquiry *it, uint32_t row) {
    uint32_t key = 0;
    for (uint32_t i = 0, count = argument_count(it); i < count; i++) {
        uint32_t word = argument_at(it, i, row), bits = KEY_BITS / MAX(count, 2);
        if (word >> bits) return NO_KEY;
        key = key << bits | word;
    }
    return key;
}

/* Runs the search's code for the members `with->ranks`, each as the asker at the same place in `rows` sees it. */
static void appraise(const inquiry *it, searcher *with, const uint16_t *rows, size_t row_step, uint32_t count) {
    const bulk_code *code = &it->site->search->code;
    for (uint32_t i = 0, argument = 0; i < code->input_count; i++) {
        uint32_t *to = bulk_column(with, BULK_INPUTS + i);
        if (code->inputs[i].sort == BULK_ARGUMENT) {
            const uint32_t *given = space_at(it->worker, it->site->arguments[SEARCH_ARGUMENTS + argument++].at).words;
            for (size_t k = 0; k < count; k++) to[k] = given[rows[k * row_step]];
        } else {
            const uint32_t *listed = listed_column(&it->census->crowd, crowd_column_of(code->inputs[i]));
            for (size_t k = 0; k < count; k++) to[k] = listed[with->ranks[k]];
        }
    }
    run_bulk(with, code, count);
}

/* 0 for a finite number, and else an index of `oddities`. */
static uint32_t oddity_of(float number) { return isnan(number) ? 3 : isinf(number) ? 1 + (number < 0) : 0; }

/* The largest is kept apart, since taking it out again could cancel all the digits of the others. */
static void add_floats(summary *to, tally_columns from, const uint32_t *ranks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float number = float_from_bits(from.test[i] ? from.values[i] : 0);
        if (fabsf(number) <= to->first.merit) {
            to->sum += number;
        } else if (isfinite(number)) {
            to->sum += float_from_bits(to->first.word);
            to->first = (leader){fabsf(number), ranks[i], from.values[i]};
        } else {
            to->oddities[oddity_of(number)]++;
        }
    }
}

static uint32_t floats_without(const summary *of, uint32_t rank, float own) {
    bool holds[COUNT_OF(of->oddities)];
    for (uint32_t i = 0; i < COUNT_OF(holds); i++) holds[i] = of->oddities[i] > (oddity_of(own) == i);
    float odd = (holds[1] ? INFINITY : 0) - (holds[2] ? INFINITY : 0) + (holds[3] ? NAN : 0);
    double sum =
        rank == of->first.rank ? of->sum : of->sum - (isfinite(own) ? own : 0) + float_from_bits(of->first.word);
    return float_bits(odd != 0 ? odd : (float)sum);
}

static bool outranks(const crowd *among, leader one, leader other) {
    if (other.rank == NO_RANK || one.merit > other.merit) return true;
    return one.merit == other.merit && among->agents.items[one.rank] < among->agents.items[other.rank];
}

static void add_extremes(summary *to, const crowd *among, tally_sort sort, tally_columns from, const uint32_t *ranks,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        leader next = {merit_of(sort, from.values[i]), ranks[i], from.values[i]};
        if (!outranks(among, next, to->second) || !from.test[i] || isnan(next.merit)) continue;
        bool leads = outranks(among, next, to->first);
        to->second = leads ? to->first : next;
        if (leads) to->first = next;
    }
}

static void add_members(summary *to, const inquiry *it, const searcher *with, const tally_plan *of, uint32_t count) {
    tally_columns from = columns_of_tally(with, of);
    if (of->sort == TALLY_SUM_FLOAT) {
        add_floats(to, from, with->ranks, count);
    } else if (is_sum(of)) {
        uint32_t whole = 0;
        for (size_t i = 0; i < count; i++) whole += from.values[i] & (0 - from.test[i]);
        to->whole += whole;
    } else {
        add_extremes(to, &it->census->crowd, of->sort, from, with->ranks, count);
    }
}

static void sum_up(const inquiry *it, searcher *with, uint16_t row, summary *tallies) {
    const search_plan *search = it->site->search;
    for (uint32_t i = 0; i < search->tally_count; i++)
        tallies[i] = (summary){.first.rank = NO_RANK, .second.rank = NO_RANK};
    for (stretch left = {0, it->census->crowd.count}; left.first < left.end;) {
        stretch piece = take_piece(&left, BULK_ROWS);
        uint32_t count = piece.end - piece.first;
        for (uint32_t i = 0; i < count; i++) with->ranks[i] = piece.first + i;
        appraise(it, with, &row, 0, count);
        for (uint32_t i = 0; i < search->tally_count; i++)
            add_members(&tallies[i], it, with, &search->tallies[i], count);
    }
}

/* One for each tally. NULL, with the world broken, when memory is refused. */
static const summary *summaries_for(const inquiry *it, searcher *with, uint16_t row, uint32_t key) {
    const search_plan *search = it->site->search;
    uint64_t name = (uint64_t)search->index << KEY_BITS | key;
    summary *known = key_get(&with->summaries, name);
    if (known) return known;
    known = ARENA_NEW(&with->summary_storage, summary, search->tally_count);
    if (!granted(it->worker->world,
                 known && etho_key_put(&it->worker->world->allocator, &with->summaries, name, known)))
        return NULL;
    sum_up(it, with, row, known);
    return known;
}

/* Askers, with the summaries that they use and their own places in the crowd. */
typedef struct audience {
    uint16_t rows[BULK_ROWS];
    const summary *summaries[BULK_ROWS];
    uint32_t ranks[BULK_ROWS], count;
} audience;

static void answer_tally(const inquiry *it, const searcher *with, const audience *all, uint32_t index, space result) {
    const tally_plan of = it->site->search->tallies[index];
    const tally_columns own = columns_of_tally(with, &of);
    const uint64_t *agents = it->census->crowd.agents.items;
    for (size_t i = 0, count = all->count; i < count; i++) {
        const summary *total = all->summaries[i] + index;
        uint32_t rank = all->ranks[i], *to = result.words + all->rows[i];
        if (is_sum(&of)) {
            uint32_t part = own.values[i] & (0 - (own.test[i] & (rank != NO_RANK)));
            *to = of.sort == TALLY_SUM_FLOAT ? floats_without(total, rank, float_from_bits(part)) : total->whole - part;
            continue;
        }
        const leader *found = rank == total->first.rank ? &total->second : &total->first;
        if (is_choice(&of))
            write_wide(to, result.stride, found->rank == NO_RANK ? 0 : agents[found->rank]);
        else
            *to = found->word;
    }
}

uint32_t etho_summarise(const inquiry *it, searcher *with, const uint16_t *rows, uint32_t count, uint16_t *rest) {
    const search_plan *search = it->site->search;
    const summary *found = NULL;
    audience all;
    uint32_t left = 0, answered = 0, last_key = NO_KEY, *ok = it->ok;
    const bool has_keys = argument_count(it) != 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = has_keys ? key_of(it, rows[i]) : 0;
        if (key != last_key) found = key == NO_KEY ? NULL : summaries_for(it, with, rows[i], key);
        last_key = key;
        if (found) {
            all.summaries[answered] = found;
            all.rows[answered++] = rows[i];
            ok[rows[i]] = true;
        } else {
            rest[left++] = rows[i];
        }
    }
    all.count = answered;
    etho_find_ranks(it, all.rows, all.count, all.ranks);
    for (size_t i = 0; i < answered; i++) with->ranks[i] = all.ranks[i] == NO_RANK ? 0 : all.ranks[i];
    appraise(it, with, all.rows, 1, all.count);
    space result = space_at(it->worker, it->site->result);
    for (uint32_t i = 0; i < search->tally_count; result.words += tally_words(&search->tallies[i++]) * result.stride)
        answer_tally(it, with, &all, i, result);
    return left;
}

void etho_forget_summaries(etho_world *world) {
    for (uint32_t i = 0; i < world->worker_count; i++) {
        searcher *each = world->workers[i].searcher;
        if (!each || !each->summaries.slots) continue;
        etho_key_map_free(&world->allocator, &each->summaries);
        etho_arena_free(&each->summary_storage);
    }
}

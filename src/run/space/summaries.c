/* A query with no reach gives every asker the same, but for the asker's own part. So the crowd is summed up once for
 * each freeze and thread, and each asker takes itself out. */
#include "kernels/wide_copies.h"
#include "run/space/searches.h"

/* Askers may differ in a few small arguments, such as a team. There is then a summary for each set of them. */
enum { KEY_BITS = 8, NO_KEY = 1 << KEY_BITS };
enum { SKIPPED_AT_ONCE = 32 };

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

static bool ranks_follow(const uint32_t *ranks, size_t count) {
    uint32_t gaps = 0;
    for (size_t i = 1; i < count; i++) gaps |= ranks[i] - ranks[i - 1] - 1;
    return !gaps;
}

/* Runs the search's code for the members `with->ranks`, each as the asker at the same place in `rows` sees it. */
static void appraise(const inquiry *it, searcher *with, const uint16_t *rows, size_t row_step, uint32_t count) {
    const bulk_code *code = &it->site->search->code;
    const bool is_straight = count && ranks_follow(with->ranks, count);
    for (uint32_t i = 0, argument = 0; i < code->input_count; i++) {
        uint32_t *to = bulk_column(with, BULK_INPUTS + i);
        if (code->inputs[i].sort == BULK_ARGUMENT) {
            const uint32_t *given = space_at(it->worker, it->site->arguments[SEARCH_ARGUMENTS + argument++].at).words;
            for (size_t k = 0; k < count; k++) to[k] = given[rows[k * row_step]];
            continue;
        }
        const uint32_t *listed = listed_column(&it->census->crowd, crowd_column_of(code->inputs[i]));
        if (is_straight)
            memcpy(to, listed + with->ranks[0], count * sizeof *to);
        else
            for (size_t k = 0; k < count; k++) to[k] = listed[with->ranks[k]];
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

static inline bool any_reaches(tally_sort sort, const uint32_t *values, double needed) {
    uint32_t found = 0;
    for (size_t i = 0; i < SKIPPED_AT_ONCE; i++) found |= merit_of(sort, values[i]) >= needed;
    return found;
}

static void add_extremes(summary *to, const crowd *among, tally_sort sort, tally_columns from, const uint32_t *ranks,
                         uint32_t count) {
    double needed = to->second.rank == NO_RANK ? -INFINITY : to->second.merit;
    for (uint32_t i = 0; i < count; i++) {
        if (i % SKIPPED_AT_ONCE == 0 && i + SKIPPED_AT_ONCE <= count && !any_reaches(sort, from.values + i, needed)) {
            i += SKIPPED_AT_ONCE - 1;
            continue;
        }
        double merit = merit_of(sort, from.values[i]);
        if (!(merit >= needed) || !from.test[i]) continue;
        leader next = {merit, ranks[i], from.values[i]};
        if (!outranks(among, next, to->second)) continue;
        bool leads = outranks(among, next, to->first);
        to->second = leads ? to->first : next;
        if (leads) to->first = next;
        if (to->second.rank != NO_RANK) needed = to->second.merit;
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

/* Makes them if need be, one for each tally, and gives 1 + the place of the first. 0, with the world broken, when
 * memory is refused. */
static size_t summaries_for(const inquiry *it, searcher *with, uint16_t row, uint32_t key) {
    const search_plan *search = it->site->search;
    const etho_allocator *allocator = &it->worker->world->allocator;
    const uint64_t name = (uint64_t)search->index << KEY_BITS | key;
    const size_t known = (uintptr_t)key_get(&with->summary_places, name), first = with->summaries.count;
    if (known) return known;
    void *number = (void *)(uintptr_t)(first + 1); /* NOLINT(performance-no-int-to-ptr): only a number */
    if (!granted(it->worker->world, RESERVE(allocator, with->summaries, first + search->tally_count) &&
                                        etho_key_put(allocator, &with->summary_places, name, number)))
        return 0;
    with->summaries.count += search->tally_count;
    sum_up(it, with, row, with->summaries.items + first);
    return first + 1;
}

/* Askers that use the same summaries, and their own places in the crowd. */
typedef struct audience {
    const uint16_t *rows;
    const uint32_t *ranks;
    uint32_t first, count; /* Among the rows that were appraised. */
    bool are_consecutive;
} audience;

static uint64_t outcome_of(const inquiry *it, const tally_plan *of, leader found) {
    if (!is_choice(of)) return found.word;
    return found.rank == NO_RANK ? 0 : it->census->crowd.agents.items[found.rank];
}

static void answer_tally(const inquiry *it, audience all, const tally_plan *of, tally_columns own, summary total,
                         space result) {
    const uint32_t *ranks = all.ranks, *values = own.values + all.first, *test = own.test + all.first;
    uint32_t *restrict to = result.words;
    if (of->sort == TALLY_SUM_FLOAT) {
        EACH_ROW(all.rows, all.count, false,
                 to[row] = floats_without(&total, ranks[i],
                                          float_from_bits(values[i] & (0 - (test[i] & (ranks[i] != NO_RANK))))));
    } else if (is_sum(of)) {
        EACH_ROW(all.rows, all.count, all.are_consecutive,
                 to[row] = total.whole - (values[i] & (0 - (test[i] & (ranks[i] != NO_RANK)))));
    } else {
        const uint64_t first = outcome_of(it, of, total.first), second = outcome_of(it, of, total.second);
        for (uint32_t word = 0; word < tally_words(of); word++, to += result.stride) {
            const uint32_t usual = (uint32_t)(first >> 32 * word), for_leader = (uint32_t)(second >> 32 * word);
            EACH_ROW(all.rows, all.count, all.are_consecutive,
                     to[row] = ranks[i] == total.first.rank ? for_leader : usual);
        }
    }
}

static void answer_audience(const inquiry *it, const searcher *with, audience all, const summary *totals) {
    const search_plan *search = it->site->search;
    space result = space_at(it->worker, it->site->result);
    uint32_t *ok = it->ok;
    all.are_consecutive = are_consecutive(all.rows, all.count);
    EACH_ROW(all.rows, all.count, all.are_consecutive, ok[row] = true);
    for (const tally_plan *each = search->tallies; each < search->tallies + search->tally_count; each++) {
        answer_tally(it, all, each, columns_of_tally(with, each), *totals++, result);
        result.words += tally_words(each) * result.stride;
    }
}

/* Memory was refused, so the rows fail. None is left to answer. */
static uint32_t broken_answers(const inquiry *it, const uint16_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) it->ok[rows[i]] = false;
    return 0;
}

/* Sorts the rows by key, and leaves where those of each key end. */
static void sort_by_key(const inquiry *it, const uint16_t *rows, uint32_t count, uint16_t *sorted, uint16_t *ends) {
    uint16_t keys[BULK_ROWS], sizes[NO_KEY + 1] = {0};
    for (uint32_t i = 0; i < count; i++) sizes[keys[i] = (uint16_t)key_of(it, rows[i])]++;
    ends[0] = 0;
    for (uint32_t key = 0; key < NO_KEY; key++) ends[key + 1] = (uint16_t)(ends[key] + sizes[key]);
    for (uint32_t i = 0; i < count; i++) sorted[ends[keys[i]]++] = rows[i];
}

static uint32_t summarise(const inquiry *it, searcher *with, const uint16_t *rows, uint32_t count, uint16_t *rest) {
    uint16_t sorted[BULK_ROWS], ends[NO_KEY + 1];
    uint32_t ranks[BULK_ROWS], keys = argument_count(it) ? NO_KEY : 1;
    size_t places[NO_KEY];
    ends[0] = (uint16_t)count;
    if (keys > 1) {
        sort_by_key(it, rows, count, sorted, ends);
        rows = sorted;
    }
    const uint32_t answered = ends[keys - 1];
    for (uint32_t key = 0, first = 0; first < answered; first = ends[key++]) {
        if (first == ends[key]) continue;
        places[key] = summaries_for(it, with, rows[first], key);
        if (!places[key]) return broken_answers(it, rows, count);
    }
    etho_find_ranks(it, rows, answered, ranks);
    for (size_t i = 0; i < answered; i++) with->ranks[i] = ranks[i] == NO_RANK ? 0 : ranks[i];
    appraise(it, with, rows, 1, answered);
    for (uint32_t key = 0, first = 0; first < answered; first = ends[key++]) {
        if (first < ends[key])
            answer_audience(it, with, (audience){rows + first, ranks + first, first, ends[key] - first, false},
                            with->summaries.items + places[key] - 1);
    }
    memcpy(rest, rows + answered, (count - answered) * sizeof *rest);
    return count - answered;
}

WIDE_COPY static uint32_t summarise_widely(const inquiry *it, searcher *with, const uint16_t *rows, uint32_t count,
                                           uint16_t *rest) {
    return summarise(it, with, rows, count, rest);
}

uint32_t etho_summarise(const inquiry *it, searcher *with, const uint16_t *rows, uint32_t count, uint16_t *rest) {
    return (runs_widely(&with->runner, count) ? summarise_widely : summarise)(it, with, rows, count, rest);
}

void etho_forget_summaries(etho_world *world) {
    for (uint32_t i = 0; i < world->worker_count; i++) {
        searcher *each = world->workers[i].searcher;
        if (!each) continue;
        etho_key_map_clear(&world->allocator, &each->summary_places);
        each->summaries.count = 0;
    }
}

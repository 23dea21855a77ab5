/* Searches that give tallies. The neighbours of many askers are laid end to end, each asker's from the start of a
 * block; bulk code runs over them all; and the blocks are added to their askers' partial sums. So a sum's order follows
 * from the cells alone, and not from who else is in the batch. */
#include "base/prefetch.h"
#include "run/debugger/hooks.h"
#include "run/space/searches.h"

enum {
    PIECE = BULK_ROWS / 2,
    MOST_AHEAD = 4096, /* Candidates. A larger search waits until someone has the budget for it. */
    ASKERS_A_TASK = 2048,
    CACHED_CROWD = 16384,
    INSTRUCTIONS_A_WEIGHT = 16
};

typedef struct tallying {
    searcher *with;
    const search_plan *search;
    sieve sieve;
    uint32_t askers, pairs;
    uint32_t argument_count, arguments[MAX_BULK_INPUTS]; /* Of the newest asker. */
    uint32_t *argument_columns[MAX_BULK_INPUTS];
    uint32_t ends[MAX_ASKERS];
    uint8_t block_askers[BULK_ROOM / SIFT_LANES + SIFT_LANES];
} tallying;

static void add_column(sieve *to, uint32_t column, uint32_t *into) {
    to->from[to->column_count] = sorted_column(to->crowd, column);
    to->to[to->column_count++] = into;
}

static void open_tallying(tallying *it, searcher *with, const search_plan *search, const crowd *among) {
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

static void begin_batch(tallying *it, uint32_t askers) {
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

/* Tallies the whole blocks. What is left belongs to an asker that is not done. */
static void flush(tallying *it) {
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

static inline void add_pairs(tallying *it, const probe *asker, const stretch *stretches, uint32_t count,
                             uint32_t most) {
    if (it->pairs + most > BULK_ROWS) flush(it);
    uint32_t first = it->pairs, end = it->with->sift->within(&it->sieve, asker, stretches, count, first);
    for (uint32_t i = 0; i < it->argument_count; i++)
        spread_word(it->argument_columns[i] + first, it->arguments[i], end - first);
    uint32_t block = first / SIFT_LANES;
    do {
        memset(it->block_askers + block, (int)it->askers, SIFT_LANES);
        block += SIFT_LANES;
    } while (block * SIFT_LANES < end);
    it->pairs = it->ends[it->askers] = end;
}

static inline uint32_t look_around(const tallying *it, probe *asker, float range) {
    const crowd *among = it->sieve.crowd;
    candidates *found = &it->with->candidates;
    find_candidates(among->levels, among->extent, asker->figure.x, asker->figure.y, range, range, found);
    asker->cross_edge = found->cross_edge;
    return found->count;
}

/* Takes the candidates that look_around has left. */
static inline void add_neighbours(tallying *it, const probe *asker) {
    candidates *all = &it->with->candidates;
    if (all->count <= PIECE) add_pairs(it, asker, all->stretches, all->stretch_count, all->count);
    for (uint32_t i = 0; all->count > PIECE && i < all->stretch_count; i++) {
        while (all->stretches[i].first < all->stretches[i].end) {
            stretch piece = take_piece(&all->stretches[i], PIECE);
            add_pairs(it, asker, &piece, 1, PIECE);
        }
    }
    it->pairs = (it->pairs + SIFT_LANES - 1) / SIFT_LANES * SIFT_LANES;
}

static void end_batch(tallying *it) {
    searcher *with = it->with;
    flush(it);
    for (uint32_t i = 0, word = 0; i < it->search->tally_count; word += tally_words(&it->search->tallies[i++])) {
        const tally_plan *each = &it->search->tallies[i];
        if (is_sum(each))
            with->sift->total[each->sort == TALLY_SUM_FLOAT ? ADD_FLOATS : ADD_INTS](with->results[word], with->sums[i],
                                                                                     it->askers);
    }
}

typedef struct ahead_task {
    etho_world *world;
    const search_plan *search;
    const crowd *among;
    uint32_t *words;
} ahead_task;

static void answer_batch(tallying *it, uint32_t *words, uint32_t first, uint32_t count) {
    const crowd *among = it->sieve.crowd;
    const uint32_t *ranks = sorted_column(among, CROWD_RANK) + first, result_words = it->search->result_words;
    uint32_t sizes[MAX_ASKERS] = {0};
    probe asker = {.figure.radius = squared_range(it->search->range)};
    windows seen;
    it->with->sift->frame(among, 0, first, count, it->search->range, &seen);
    for (begin_batch(it, count); it->askers < count; it->askers++) {
        asker.figure.x = sorted_float(among, CROWD_X, first + it->askers);
        asker.figure.y = sorted_float(among, CROWD_Y, first + it->askers);
        asker.tag = sorted_column(among, CROWD_TAG)[first + it->askers];
        asker.cross_edge = false;
        bool is_plain = find_in_frame(among->levels, &seen, it->askers, &it->with->candidates);
        sizes[it->askers] = is_plain ? it->with->candidates.count : look_around(it, &asker, it->search->range);
        if (sizes[it->askers] <= MOST_AHEAD) add_neighbours(it, &asker);
    }
    end_batch(it);
    size_t starts[MAX_ASKERS];
    for (uint32_t i = 0; i < count; i++) starts[i] = (size_t)ranks[i] * (1 + result_words);
    for (uint32_t word = 0; word <= result_words; word++) {
        const uint32_t *from = word ? it->with->results[word - 1] : sizes;
        for (uint32_t i = 0; i < count; i++) words[starts[i] + word] = from[i];
    }
}

static void answer_ahead(void *context, size_t index, uint32_t worker_index) {
    const ahead_task *task = context;
    searcher *with = etho_searcher(&task->world->workers[worker_index], task->world->base);
    if (!with) return;
    etho_debugger_start_clock(&task->world->workers[worker_index]);
    tallying it;
    open_tallying(&it, with, task->search, task->among);
    uint32_t first = (uint32_t)index * ASKERS_A_TASK, end = MIN(first + ASKERS_A_TASK, task->among->count);
    for (; first < end; first += MAX_ASKERS) answer_batch(&it, task->words, first, MIN(end - first, MAX_ASKERS));
    etho_debugger_charge_search(&task->world->workers[worker_index], task->search);
}

/* Not for addons, whose work must stay within their limits. */
void etho_search_ahead(etho_world *world) {
    unit_space *known = etho_unit_space(world, world->base);
    for (size_t i = 0; known && i < known->search_count && !is_broken(world); i++) {
        const search_plan *search = world->base->program->searches.items[i];
        const crowd *among = &known->crowds[search->crowd].crowd;
        answers *ahead = &known->ahead[i];
        bool is_wanted = search->is_fixed && search->range >= 0 && among->count > MAX_ASKERS &&
                         counter_get(&ahead->asked) > (int64_t)among->count * 3 / 5;
        counter_set(&ahead->asked, 0);
        if (!is_wanted || !granted(world, RESERVE(&world->allocator, ahead->words,
                                                  (size_t)among->count * (1 + search->result_words))))
            continue;
        ahead_task task = {world, search, among, ahead->words.items};
        size_t tasks = (among->count - 1) / ASKERS_A_TASK + 1;
        if (world->tasks && tasks > 1)
            etho_tasks_run(world->tasks, tasks, answer_ahead, &task);
        else
            for (size_t k = 0; k < tasks; k++) answer_ahead(&task, k, 0);
        ahead->fresh = !is_broken(world);
    }
}

/* The first rank of the part whose row is not before that one. Rows mostly come in order, so `guess` is tried first. */
static uint32_t rank_from(const census *in, stretch ranks, uint32_t row, uint32_t guess) {
    if (guess >= ranks.first && guess < ranks.end && in->rows.items[guess] == row) return guess;
    while (ranks.first < ranks.end) {
        uint32_t middle = ranks.first + (ranks.end - ranks.first) / 2;
        if (in->rows.items[middle] < row)
            ranks.first = middle + 1;
        else
            ranks.end = middle;
    }
    return ranks.first;
}

/* Hands out what was answered ahead, and returns how many rows it has left in `rest`. */
static uint32_t hand_out(inquiry *it, const uint16_t *rows, uint32_t count, uint16_t *rest) {
    const worker *with = it->worker;
    const search_plan *search = it->site->search;
    bool is_this_tick = it->census && search->is_fixed && with->world->stepping;
    const crowd_part *part = is_this_tick ? part_for(it->census, with->table) : NULL;
    answers *ahead = part ? &etho_unit_space(with->world, with->unit)->ahead[search->index] : NULL;
    if (ahead) counter_add(&ahead->asked, count);
    if (!ahead || !ahead->fresh) {
        memcpy(rest, rows, count * sizeof *rows);
        return count;
    }
    space result = space_at(with, it->site->result);
    uint32_t left = 0, rank = part->ranks.first, last_row = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = with->first + rows[i];
        rank = rank_from(it->census, part->ranks, row, rank + row - last_row);
        last_row = row;
        const uint32_t *words = ahead->words.items + (size_t)rank * (1 + search->result_words);
        if (rank == part->ranks.end || it->census->rows.items[rank] != row || words[0] > MOST_AHEAD)
            rest[left++] = rows[i];
        else if (pay_for(it, rows[i], words[0]))
            copy_words(result.words + rows[i], result.stride, words + 1, 1, search->result_words);
    }
    return left;
}

/* Where a batch of askers looks. */
typedef struct outlook {
    probe probes[MAX_ASKERS];
    float ranges[MAX_ASKERS];
    bool can_find[MAX_ASKERS];
    windows seen;
} outlook;

/* Askers come in no order of place. Asking for all their memory first lets the cache misses overlap. */
static void prefetch_windows(const sieve *through, const windows *seen, uint32_t count) {
    const crowd *among = through->crowd;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t row = seen->top[i]; seen->is_plain[i] && row <= seen->bottom[i]; row++) {
            uint32_t first = among->levels->starts.items[place_of_cell(among->levels, row, seen->left[i])];
            for (uint32_t column = CROWD_X; column <= CROWD_TAG; column++)
                prefetch_bytes(sorted_column(among, column) + first, 1);
            for (uint32_t column = 0; column < through->column_count; column++)
                prefetch_bytes(through->from[column] + first, 1);
        }
    }
}

static void aim_batch(const inquiry *asked, const tallying *it, const uint16_t *rows, uint32_t count, outlook *to) {
    uint32_t x[MAX_ASKERS], y[MAX_ASKERS];
    double reach[MAX_ASKERS];
    for (uint32_t i = 0; i < count; i++) {
        bool can_find = to->can_find[i] = etho_aim_probe(asked, rows[i], &to->probes[i], &to->ranges[i]);
        x[i] = can_find ? float_bits(to->probes[i].figure.x) : 0;
        y[i] = can_find ? float_bits(to->probes[i].figure.y) : 0;
        reach[i] = can_find ? to->ranges[i] : 0;
    }
    it->with->sift->frame_points(it->sieve.crowd, 0, x, y, reach, reach, count, &to->seen);
    if (it->sieve.crowd->count > CACHED_CROWD) prefetch_windows(&it->sieve, &to->seen, count);
}

static void tally_rows(inquiry *asked, tallying *it, const uint16_t *rows, uint32_t count) {
    const worker *with = asked->worker;
    candidates *found = &it->with->candidates;
    float last_range = NAN, last_squared = 0; /* Most askers have the same. */
    outlook all;
    aim_batch(asked, it, rows, count, &all);
    for (begin_batch(it, count); it->askers < count; it->askers++) {
        uint32_t row = rows[it->askers];
        asked->ok[row] = true;
        if (!all.can_find[it->askers]) continue;
        probe asker = all.probes[it->askers];
        float range = all.ranges[it->askers];
        if (!find_in_frame(it->sieve.crowd->levels, &all.seen, it->askers, found)) look_around(it, &asker, range);
        if (!pay_for(asked, row, found->count)) continue;
        if (range != last_range) last_squared = squared_range(last_range = range);
        asker.figure.radius = last_squared;
        for (uint32_t i = 0; i < it->argument_count; i++)
            it->arguments[i] = space_at(with, asked->site->arguments[SEARCH_ARGUMENTS + i].at).words[row];
        add_neighbours(it, &asker);
    }
    end_batch(it);
    space result = space_at(with, asked->site->result);
    for (uint32_t word = 0; word < it->search->result_words; word++)
        for (uint32_t i = 0; i < count; i++) result.words[word * result.stride + rows[i]] = it->with->results[word][i];
}

/* Counting everyone, or asking of nobody, looks at no candidate. */
static bool answer_at_once(const inquiry *it, const uint16_t *rows, uint32_t count) {
    const search_plan *search = it->site->search;
    bool counts_all = it->plan->reach == REACH_ALL && search->tally_count == 1 &&
                      search->tallies->sort == TALLY_COUNT && search->tallies->test == NO_TEST;
    if (it->census && !counts_all) return false;
    space result = space_at(it->worker, it->site->result);
    for (uint32_t done = 0; done < count; done += BULK_ROWS) {
        uint32_t ranks[BULK_ROWS], taken = MIN(count - done, BULK_ROWS);
        if (it->census) etho_find_ranks(it, rows + done, taken, ranks);
        for (uint32_t i = 0; i < taken; i++) {
            uint32_t row = rows[done + i], others = it->census ? it->census->crowd.count - (ranks[i] != NO_RANK) : 0;
            for (uint32_t word = 0; word < search->result_words; word++)
                result.words[word * result.stride + row] = others;
            it->ok[row] = true;
        }
    }
    return true;
}

void etho_serve_tally(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const routine *code = at->search->code.routine;
    /* An addon pays for the size of its code too, and for the longest that its sight lines can be. */
    inquiry asked = etho_open_inquiry(
        with, at,
        with->unit->base ? INSTRUCTIONS_A_WEIGHT + (code ? code->length : 0) + at->search->code.sight_cells : 1);
    searcher *helper = etho_searcher(with, with->unit);
    if (!helper) asked.census = NULL;
    if (answer_at_once(&asked, rows, count) || !helper) return;
    tallying it;
    open_tallying(&it, helper, at->search, &asked.census->crowd);
    for (uint32_t done = 0; done < count; done += BULK_ROWS) {
        uint16_t rest[BULK_ROWS];
        uint32_t taken = MIN(count - done, BULK_ROWS);
        uint32_t left = etho_can_summarise(&asked) ? etho_summarise(&asked, helper, rows + done, taken, rest)
                                                   : hand_out(&asked, rows + done, taken, rest);
        for (uint32_t first = 0; first < left; first += MAX_ASKERS)
            tally_rows(&asked, &it, rest + first, MIN(left - first, MAX_ASKERS));
    }
    etho_close_inquiry(&asked);
}

/* Serves the searches that give tallies, for askers in any order. */
#include "base/prefetch.h"
#include "run/space/tallying.h"

enum { CACHED_CROWD = 16384, INSTRUCTIONS_A_WEIGHT = 16 };

static bool has_found_all(const tallying *it) {
    for (uint32_t i = 0; i < it->search->tally_count; i++) {
        uint32_t found = 0;
        for (uint32_t lane = 0; lane < SIFT_LANES; lane++) found |= it->with->sums[i][it->askers * SIFT_LANES + lane];
        if (!found) return false;
    }
    return true;
}

static void seek_neighbour(inquiry *asked, tallying *it, uint32_t row, const probe *asker) {
    seeking at = {0};
    for (stretch piece; !has_found_all(it) && seek_further(asked, row, &it->with->candidates, &at, &piece);) {
        add_pairs(it, asker, &piece, 1, PIECE);
        end_asker(it);
        etho_flush_tallies(it);
    }
    pay_for(asked, row, at.seen);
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
    for (etho_begin_tallies(it, count); it->askers < count; it->askers++) {
        uint32_t row = rows[it->askers];
        asked->ok[row] = true;
        if (!all.can_find[it->askers]) continue;
        probe asker = all.probes[it->askers];
        float range = all.ranges[it->askers];
        if (!find_in_frame(it->sieve.crowd->levels, &all.seen, it->askers, found)) look_around(it, &asker, range);
        bool seeks = it->search->wants_one && found->count > PIECE;
        if (!seeks && !pay_for(asked, row, found->count)) continue;
        if (range != last_range) last_squared = squared_range(last_range = range);
        asker.figure.radius = last_squared;
        for (uint32_t i = 0; i < it->argument_count; i++)
            it->arguments[i] = space_at(with, asked->site->arguments[SEARCH_ARGUMENTS + i].at).words[row];
        if (seeks)
            seek_neighbour(asked, it, row, &asker);
        else
            add_neighbours(it, &asker);
    }
    etho_end_tallies(it);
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
    if (etho_refuse_unlisted(with, at, rows, count)) return;
    const routine *code = at->search->code.routine;
    /* An addon pays for the size of its code too, and for the longest that its sight lines can be. */
    inquiry asked = etho_open_inquiry(
        with, at,
        with->unit->base ? INSTRUCTIONS_A_WEIGHT + (code ? code->length : 0) + at->search->code.sight_cells : 1);
    searcher *helper = etho_searcher(with, with->unit);
    if (!helper) asked.census = NULL;
    if (answer_at_once(&asked, rows, count) || !helper) return;
    tallying it;
    etho_open_tallying(&it, helper, at->search, &asked.census->crowd);
    for (uint32_t done = 0; done < count; done += BULK_ROWS) {
        uint16_t rest[BULK_ROWS];
        uint32_t taken = MIN(count - done, BULK_ROWS);
        uint32_t left = etho_can_summarise(&asked) ? etho_summarise(&asked, helper, rows + done, taken, rest)
                                                   : etho_hand_out(&asked, rows + done, taken, rest);
        for (uint32_t first = 0; first < left; first += MAX_ASKERS)
            tally_rows(&asked, &it, rest + first, MIN(left - first, MAX_ASKERS));
    }
    etho_close_inquiry(&asked);
}

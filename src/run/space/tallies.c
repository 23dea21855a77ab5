/* Serves the searches that give tallies. */
#include "run/space/tallying.h"

enum { INSTRUCTIONS_A_WEIGHT = 16 };

static void tally_rows(inquiry *asked, tallying *it, const uint16_t *rows, uint32_t count) {
    etho_ask_batch(asked, it, rows, count);
    space result = space_at(asked->worker, asked->site->result);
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

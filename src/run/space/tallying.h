/* Searches that give tallies. The neighbours of many askers are laid end to end, each asker's from the start of a
 * block; bulk code runs over them all; and the blocks are added to their askers' partial sums. So a sum's order follows
 * from the cells alone, and not from who else is in the batch. */
#ifndef ETHO_RUN_TALLYING_H
#define ETHO_RUN_TALLYING_H

#include "run/space/searches.h"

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

void etho_open_tallying(tallying *it, searcher *with, const search_plan *search, const crowd *among);
void etho_begin_tallies(tallying *it, uint32_t askers);
/* Tallies the whole blocks. What is left belongs to an asker that is not done. */
void etho_flush_tallies(tallying *it);
/* Leaves each asker's totals in the searcher's `results`. */
void etho_end_tallies(tallying *it);

static inline void add_pairs(tallying *it, const probe *asker, const stretch *stretches, uint32_t count,
                             uint32_t most) {
    if (it->pairs + most > BULK_ROWS) etho_flush_tallies(it);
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

static inline void end_asker(tallying *it) { it->pairs = (it->pairs + SIFT_LANES - 1) / SIFT_LANES * SIFT_LANES; }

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
    end_asker(it);
}

/* ahead.c */

/* Hands out what was answered ahead, and returns how many rows it has left in `rest`. */
uint32_t etho_hand_out(inquiry *it, const uint16_t *rows, uint32_t count, uint16_t *rest);

#endif

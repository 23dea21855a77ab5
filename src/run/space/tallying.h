/* Searches by range. The neighbours of many askers are laid end to end, each asker's from the start of a block; bulk
 * code runs over them all; and the blocks are added to their askers' partial sums. So a sum's order follows from the
 * cells alone, and not from who else is in the batch. A search with no tallies lists the neighbours instead. */
#ifndef ETHO_RUN_TALLYING_H
#define ETHO_RUN_TALLYING_H

#include "run/space/searches.h"

typedef struct tallying {
    searcher *with;
    const search_plan *search;
    worker *lister; /* Whose `found` gets the neighbours, with their count as the result. NULL for tallies. */
    sieve sieve;
    uint32_t first, asker, end; /* The first whose candidates are waiting, the one at hand, and the batch's size. */
    uint32_t tried;             /* What try_window gave for the one at hand. */
    uint32_t argument_count;
    uint32_t *argument_columns[MAX_BULK_INPUTS];
    uint32_t block_ends[MAX_ASKERS];
} tallying;

void etho_open_tallying(tallying *it, searcher *with, const search_plan *search, const crowd *among);
void etho_open_listing(tallying *it, worker *lister, const search_plan *search, const crowd *among);
void etho_begin_tallies(tallying *it, uint32_t askers);
/* Brings the searcher's `results` up to date with the candidates so far. */
void etho_flush_tallies(tallying *it);
/* Of the asker at hand. It uses the stretches up. */
void etho_add_candidates(tallying *it, stretch *stretches, uint32_t count);

static inline void next_asker(tallying *it) { it->block_ends[it->asker++] = it->with->sifting.count; }

static inline void aim_asker(const tallying *it, float x, float y, float limit, uint32_t tag) {
    sifting *batch = &it->with->sifting;
    batch->x[it->asker] = x;
    batch->y[it->asker] = y;
    batch->limits[it->asker] = limit;
    batch->tags[it->asker] = tag;
}

/* Leaves the candidates of the asker at hand with the searcher, and counts them. */
uint32_t etho_list_candidates(const tallying *it, const windows *seen, float range);

/* Counts the candidates of the asker at hand. */
static inline uint32_t look_around(tallying *it, const windows *seen, float range) {
    uint32_t found;
    it->tried = try_window(it->sieve.crowd->levels, seen, it->asker, &it->with->sifting, &found);
    return it->tried ? found : etho_list_candidates(it, seen, range);
}

/* Takes those that look_around has counted. */
static inline void add_neighbours(tallying *it) {
    if (it->tried)
        it->with->sifting.count = it->tried;
    else
        etho_add_candidates(it, it->with->candidates.stretches, it->with->candidates.stretch_count);
}

/* asking.c */

/* Where a batch of askers looks. */
typedef struct outlook {
    uint32_t x[MAX_ASKERS], y[MAX_ASKERS], tags[MAX_ASKERS]; /* The places are floats. */
    double reach_x[MAX_ASKERS], reach_y[MAX_ASKERS];
    bool can_find[MAX_ASKERS];
    windows seen;
} outlook;

void etho_aim_batch(const inquiry *it, const uint16_t *rows, uint32_t count, outlook *to);
/* Finds their windows in the crowd's first grid, and asks for the memory of what they hold: the crowd's first
 * `columns`, and those of the sieve unless it is NULL. */
void etho_frame_batch(const searcher *with, const crowd *among, uint32_t columns, const sieve *through, uint32_t count,
                      outlook *it);
/* Pays for the searches of up to MAX_ASKERS rows, and leaves their results with the searcher. */
void etho_ask_batch(inquiry *asked, tallying *it, const uint16_t *rows, uint32_t count);

/* ahead.c */

/* Hands out what was answered ahead, and returns how many rows it has left in `rest`. */
uint32_t etho_hand_out(inquiry *it, const uint16_t *rows, uint32_t count, uint16_t *rest);

#endif

/* Each shape meets those after it in the crowd. With a few candidates to a row, every loop over rows or candidates
 * would be a wrong guess for the processor; so a batch first lists its meetings, without branches, and then tests them
 * all. */
#include "space/pairs.h"

#include "base/bits.h"

enum { MOST_MEETINGS = MAX_ASKERS * NEAR_ROWS + MAX_STRETCHES };

typedef struct pairing {
    pair_search search;
    pair_list *pairs;
    etho_status status;
    uint64_t looked_at;
    uint32_t meeting_count;
    meeting meetings[MOST_MEETINGS];
} pairing;

static void keep_touching_boxes(const crowd *in, touches *it) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < it->count; i++) {
        shape one = crowd_shape(in, it->askers[i]), other = crowd_shape(in, it->others[i]);
        it->askers[kept] = it->askers[i];
        it->others[kept] = it->others[i];
        kept += etho_shapes_touch(&one, &other, in->extent);
    }
    it->count = kept;
}

static etho_status add_pairs(const pair_search *search, const touches *found, pair_list *to) {
    if (to->count + found->count > search->most_pairs) return ETHO_ERR_LIMIT;
    if (!RESERVE(search->allocator, *to, to->count + found->count)) return ETHO_ERR_MEMORY;
    etho_pair *restrict added = to->items + to->count;
    for (size_t i = 0; i < found->count; i++) {
        uint64_t one = crowd_agent(search->crowd, found->askers[i]),
                 other = crowd_agent(search->crowd, found->others[i]), low = MIN(one, other);
        added[i] = (etho_pair){{low}, {one ^ other ^ low}};
    }
    to->count += found->count;
    return ETHO_OK;
}

static void hold_meetings(pairing *it) {
    const crowd *in = it->search.crowd;
    if (it->looked_at > it->search.most_candidates) it->status = ETHO_ERR_LIMIT;
    for (uint32_t done = 0; done < it->meeting_count && !it->status;) {
        touches found;
        done += it->search.sift->meet(in, it->meetings + done, it->meeting_count - done, &found);
        if (in->boxes.count) keep_touching_boxes(in, &found);
        if (found.count) it->status = add_pairs(&it->search, &found, it->pairs);
    }
    it->meeting_count = 0;
}

static void list_any_window(pairing *it, const grid *cells, uint32_t asker) {
    figure own = crowd_outline(it->search.crowd, asker);
    candidates near;
    find_near_figure(cells, it->search.crowd->extent, &own, &near);
    if (it->meeting_count + near.stretch_count > MAX_STRETCHES) hold_meetings(it);
    for (uint32_t i = 0; i < near.stretch_count; i++) {
        stretch later = {MAX(near.stretches[i].first, asker + 1), near.stretches[i].end};
        if (later.first >= later.end) continue;
        it->meetings[it->meeting_count++] = (meeting){asker, later};
        it->looked_at += later.end - later.first;
    }
}

static void pair_batch(pairing *it, uint32_t level, uint32_t first, uint32_t count) {
    const grid *cells = &it->search.crowd->levels[level];
    windows seen;
    near_rows rows;
    it->search.sift->frame(it->search.crowd, level, first, count, 0, &seen);
    it->looked_at += it->search.sift->later_rows(cells, &seen, first, count, &rows);
    for (uint64_t left = rows.unlisted; left; left &= left - 1) list_any_window(it, cells, first + lowest_bit(left));
    meeting *next = it->meetings + it->meeting_count;
    for (uint32_t row = 0; row < NEAR_ROWS; row++) {
        for (uint64_t left = rows.held[row]; left; left &= left - 1) {
            uint32_t i = lowest_bit(left);
            *next++ = (meeting){first + i, {rows.first[row][i], rows.end[row][i]}};
        }
    }
    it->meeting_count = (uint32_t)(next - it->meetings);
    hold_meetings(it);
}

etho_status etho_crowd_pairs(const pair_search *search, pair_list *to) {
    pairing it = {.search = *search, .pairs = to};
    for (uint32_t level = 0; level < search->crowd->level_count; level++) {
        uint32_t end = search->crowd->levels[level].points.end;
        for (uint32_t first = 0; first < end && !it.status; first += MAX_ASKERS)
            pair_batch(&it, level, first, MIN(end - first, MAX_ASKERS));
    }
    return it.status;
}

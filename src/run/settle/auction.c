/* Requests to take or claim from a number that many agents share. */
#include "base/hash.h"
#include "run/settle/amounts.h"
#include "run/space/fields.h"

enum { BIDS_AT_ONCE = 64, COUNTERS_A_BID = 8 };

/* NULL if the one who asked is gone, or has moved on. The ticket follows the amount in the payload. */
static uint32_t *open_ticket(const etho_world *world, const record *request, const uint32_t *payload) {
    location asker = locate_living(world, as_target(request->agent));
    const segment *in = asker.table ? find_segment(asker.table, request->link->owner) : NULL;
    if (!in || !bit_at(in->rows, asker.row)) return NULL;
    uint32_t *ticket = segment_column(in, request->link->site->result.word) + asker.row;
    return *ticket == payload[request->link->words] ? ticket : NULL;
}

/* False if the request has lapsed. */
static bool find_bid(etho_world *world, uint32_t message, bid *found) {
    const record *request = &world->settling.messages.records.items[message];
    const uint32_t *payload = payload_of(&world->settling.messages, request);
    const variable *wanted = request->link->site->variable;
    location source = locate_living(world, request->other);
    const segment *home = source.table ? find_segment(source.table, request->link->home) : NULL;
    uint32_t *ticket = open_ticket(world, request, payload);
    if (!home || !has_variables(home, source.row) || (!ticket && request->link->service == SERVE_CLAIM)) return false;
    uint32_t *words = wanted->field ? cell_to_change(&world->fields[wanted->field->index], payload[1])
                                    : segment_column(home, wanted->word) + source.row;
    *found = (bid){words, ticket, message, request->at, (uint32_t)home->stride, wanted->type.sort};
    return words != NULL;
}

static inline bool can_grant(const settling *round, const bid *it) {
    double amount = read_number(it->sort, round->messages.words.items + it->payload, 1);
    return (amount >= 0) & (amount <= read_number(it->sort, it->words, it->stride));
}

static void grant(const settling *round, const bid *it) {
    if (!can_grant(round, it)) return;
    change_number(it->sort, CHANGE_SUBTRACT, it->words, it->stride, round->messages.words.items + it->payload);
    if (it->ticket) *it->ticket |= 1;
}

/* Grants only ever lower a number, so a request that it cannot meet now is dropped. */
static size_t list_bids(etho_world *world) {
    const settling *round = &world->settling;
    size_t kept = 0;
    for (size_t first = 0; first < round->requests.count; first += BIDS_AT_ONCE) {
        bid found[BIDS_AT_ONCE];
        size_t count = 0;
        uint64_t possible = 0;
        for (size_t i = first, end = MIN(first + BIDS_AT_ONCE, round->requests.count); i < end; i++)
            if (find_bid(world, round->requests.items[i], &found[count])) count++;
        for (size_t i = 0; i < count; i++) possible |= (uint64_t)can_grant(round, &found[i]) << i;
        for (; possible; possible &= possible - 1) round->auction.bids.items[kept++] = found[lowest_bit(possible)];
    }
    return kept;
}

/* From the high word of a hash to one of that many places. */
static inline size_t place_among(uint64_t hash, uint32_t places) { return (size_t)((hash >> 32) * places >> 32); }

static inline size_t rivalry_of(const bid *it, uint32_t places) {
    return place_among((uint64_t)(uintptr_t)it->words * 0x9E3779B97F4A7C15u, places);
}

/* Order matters only among bids for the same number; those that share a counter by chance just wait needlessly. Each
 * that waits gets a turn: its agent's drawn number, and below that its own place. Returns how many wait. */
static uint32_t grant_unrivalled(const etho_world *world, uint32_t count, uint32_t places) {
    const settling *round = &world->settling;
    const bid *bids = round->auction.bids.items;
    uint8_t *rivals = memset(round->auction.rivals.items, 0, places);
    uint64_t salt = hash_add(world->seed, world->tick);
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *seen = &rivals[rivalry_of(&bids[i], places)];
        *seen += *seen < 2;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (rivals[rivalry_of(&bids[i], places)] == 1) {
            grant(round, &bids[i]);
            continue;
        }
        uint64_t drawn = hash_add(salt, round->messages.records.items[bids[i].message].agent - 1);
        round->auction.turns.items[waiting++] = drawn >> 32 << 32 | i;
    }
    return waiting;
}

/* Drawn numbers are spread evenly, so one pass of counting leaves each turn close to its place. */
static void sort_turns(const uint64_t *turns, uint32_t count, uint32_t *starts, uint64_t *sorted) {
    memset(starts, 0, ((size_t)count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[place_among(turns[i], count) + 1]++;
    for (uint32_t i = 0; i < count; i++) starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++) sorted[starts[place_among(turns[i], count)]++] = turns[i];
    for (uint32_t i = 1; i < count; i++) {
        uint64_t moved = sorted[i];
        uint32_t at = i;
        for (; at && sorted[at - 1] > moved; at--) sorted[at] = sorted[at - 1];
        sorted[at] = moved;
    }
}

static bool hold_auction(etho_world *world) {
    const etho_allocator *allocator = &world->allocator;
    auction *room = &world->settling.auction;
    if (!RESERVE(allocator, room->bids, world->settling.requests.count)) return false;
    size_t count = list_bids(world), places = (size_t)MIN((uint64_t)count * COUNTERS_A_BID, UINT32_MAX);
    if (!count) return true;
    if (!RESERVE(allocator, room->rivals, places) || !RESERVE(allocator, room->turns, 2 * count) ||
        !RESERVE(allocator, room->starts, count + 1))
        return false;
    uint32_t waiting = grant_unrivalled(world, (uint32_t)count, (uint32_t)places);
    uint64_t *sorted = room->turns.items + waiting;
    sort_turns(room->turns.items, waiting, room->starts.items, sorted);
    for (uint32_t i = 0; i < waiting; i++) grant(&world->settling, &room->bids.items[(uint32_t)sorted[i]]);
    return true;
}

void etho_grant_requests(etho_world *world) {
    granted(world, hold_auction(world));
    world->settling.requests.count = 0;
}

void etho_auction_free(const etho_allocator *allocator, auction *it) {
    ARRAY_FREE(allocator, it->bids);
    ARRAY_FREE(allocator, it->rivals);
    ARRAY_FREE(allocator, it->turns);
    ARRAY_FREE(allocator, it->starts);
}

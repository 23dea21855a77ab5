/* Numbers that many agents share: changes to the world's variables, and requests to take or claim. */
#include "base/float_bits.h"
#include "base/hash.h"
#include "run/space/fields.h"

enum { BIDS_AT_ONCE = 64, COUNTERS_A_BID = 8 };

/* A double holds every int and float exactly, and the sum of two floats rounds to the same through it. */
static double read_number(etho_sort sort, const uint32_t *words, size_t stride) {
    if (sort == ETHO_INT) return (int32_t)words[0];
    return sort == ETHO_DOUBLE ? double_from_bits(read_wide(words, stride)) : float_from_bits(words[0]);
}

static inline void change_number(etho_sort sort, change_way way, uint32_t *words, size_t stride, const uint32_t *by) {
    double old = read_number(sort, words, stride), amount = read_number(sort, by, 1);
    if (way == CHANGE_MAX || way == CHANGE_MIN) {
        if (!(way == CHANGE_MAX ? old > amount : old < amount)) copy_words(words, stride, by, 1, sort_words(sort));
    } else if (sort == ETHO_INT) {
        words[0] += way == CHANGE_ADD ? by[0] : 0 - by[0];
    } else if (sort == ETHO_DOUBLE) {
        write_wide(words, stride, double_bits(way == CHANGE_ADD ? old + amount : old - amount));
    } else {
        words[0] = float_bits((float)(way == CHANGE_ADD ? old + amount : old - amount));
    }
}

/* The variable always shows the total so far. Once anything else has changed it, a new total begins. */
static void add_to_sum(const settling *round, uint32_t part, running_sum *sum, uint32_t *word, double sign,
                       const letter *letters, uint32_t count) {
    bool goes_on = sum->round == round->round && float_bits((float)sum->total) == *word;
    double total = goes_on ? sum->total : float_from_bits(*word);
    for (uint32_t i = 0; i < count; i++)
        total += sign * float_from_bits(round->messages.words.items[letters[i].payload + part]);
    *sum = (running_sum){total, round->round};
    *word = float_bits((float)total);
}

static inline void change_value(value_type type, change_way way, uint32_t *words, size_t stride, const uint32_t *by) {
    if (way == CHANGE_SET) {
        copy_words(words, stride, by, 1, type_words(type));
    } else if (type.sort == ETHO_VEC2 || type.sort == ETHO_VEC3) {
        for (uint32_t i = 0; i < sort_words(type.sort); i++)
            change_number(ETHO_FLOAT, way, words + i * stride, stride, by + i);
    } else {
        change_number(type.sort, way, words, stride, by);
    }
}

static inline void change_cell(field_state *in, change_way way, const uint32_t *payload) {
    uint32_t *word = cell_to_change(in, payload[1]);
    if (word) change_value(in->of->variable.type, way, word, 1, payload);
}

/* As add_to_sum. A cell's spare word says where its total is, and counts only if that total names the cell in turn. So
 * nothing has to be cleared, and a `fill` may overwrite it. */
static void add_to_cells(etho_world *world, field_state *in, double sign, const letter *letters, uint32_t count) {
    settling *round = &world->settling;
    if (!granted(world, RESERVE(&world->allocator, round->cell_sums, round->cell_sums.count + count))) return;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *payload = round->messages.words.items + letters[i].payload;
        uint32_t *word = cell_to_change(in, payload[1]);
        if (!word) continue;
        uint32_t *at = &in->spare[payload[1]];
        if (*at >= round->cell_sums.count || round->cell_sums.items[*at].cell != word) {
            *at = (uint32_t)round->cell_sums.count++;
            round->cell_sums.items[*at] = (cell_sum){float_from_bits(*word), word};
        }
        double *total = &round->cell_sums.items[*at].total;
        if (float_bits((float)*total) != *word) *total = float_from_bits(*word);
        *total += sign * float_from_bits(payload[0]);
        *word = float_bits((float)*total);
    }
}

void etho_change_cell(etho_world *world, const site *asked, const uint32_t *payload) {
    change_cell(&world->fields[asked->variable->field->index], (change_way)asked->number, payload);
}

void etho_carry_out_changes(worker *with, const site_link *link, const letter *letters, uint32_t count) {
    const settling *round = &with->world->settling;
    const uint32_t *payloads = round->messages.words.items;
    const variable *changed = link->site->variable;
    change_way way = (change_way)link->site->number;
    int sign = (way == CHANGE_ADD) - (way == CHANGE_SUBTRACT);
    if (changed->field) {
        field_state *in = &with->world->fields[changed->field->index];
        if (sign && changed->type.sort == ETHO_FLOAT)
            add_to_cells(with->world, in, sign, letters, count);
        else
            for (uint32_t i = 0; i < count; i++) change_cell(in, way, payloads + letters[i].payload);
        return;
    }
    const segment *home = find_segment(with->table, link->home);
    if (!home) return;
    uint32_t *words = segment_column(home, changed->word) + with->first;
    etho_sort sort = changed->type.sort;
    if (changed->owner->sort == OWNER_WORLD && (sort == ETHO_FLOAT || sort == ETHO_VEC2 || sort == ETHO_VEC3)) {
        for (uint32_t part = 0; part < sort_words(sort); part++) {
            running_sum *sum = &round->sums[changed->word + part];
            if (sign)
                add_to_sum(round, part, sum, words + part * home->stride, sign, letters, count);
            else
                sum->round = 0;
        }
        if (sign) return;
    }
    if (changed->owner->sort == OWNER_WORLD && changed->type.sort == ETHO_INT && way == CHANGE_ADD) {
        uint32_t total = *words;
        for (uint32_t i = 0; i < count; i++) total += payloads[letters[i].payload];
        *words = total;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        change_value(changed->type, way, words + letters[i].row, home->stride, payloads + letters[i].payload);
}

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

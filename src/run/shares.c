/* Numbers that many agents share: changes to the world's variables, and requests to take or claim. */
#include "base/float_bits.h"
#include "run/fields.h"

/* A double holds every int and float exactly, and the sum of two floats rounds to the same through it. */
static double read_number(etho_sort sort, const uint32_t *words, size_t stride) {
    if (sort == ETHO_INT) return (int32_t)words[0];
    return sort == ETHO_DOUBLE ? double_from_bits(read_wide(words, stride)) : float_from_bits(words[0]);
}

static void change_number(etho_sort sort, change_way way, uint32_t *words, size_t stride, const uint32_t *by) {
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
static void add_to_sum(running_sum *sum, uint64_t round, uint32_t *word, double amount) {
    if (sum->round != round || float_bits((float)sum->total) != *word)
        *sum = (running_sum){float_from_bits(*word), round};
    sum->total += amount;
    *word = float_bits((float)sum->total);
}

static void change_value(value_type type, change_way way, uint32_t *words, size_t stride, const uint32_t *by) {
    if (way == CHANGE_SET) {
        copy_words(words, stride, by, 1, type_words(type));
    } else if (type.sort == ETHO_VEC2 || type.sort == ETHO_VEC3) {
        for (uint32_t i = 0; i < sort_words(type.sort); i++)
            change_number(ETHO_FLOAT, way, words + i * stride, stride, by + i);
    } else {
        change_number(type.sort, way, words, stride, by);
    }
}

void etho_change_cell(etho_world *world, const site *asked, const uint32_t *payload) {
    uint32_t *word = etho_cell_to_change(world, asked->variable->field, payload[1]);
    if (word) change_value(asked->variable->type, (change_way)asked->number, word, 1, payload);
}

void etho_carry_out_change(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    const settling *round = &with->world->settling;
    const segment *home = find_segment(with->table, link->home);
    const variable *changed = link->site->variable;
    change_way way = (change_way)link->site->number;
    for (uint32_t i = 0; changed->field && i < count; i++)
        etho_change_cell(with->world, link->site, payload_of(&round->messages, with->notes.record[rows[i]]));
    if (!home || changed->field) return;
    bool is_summed = changed->owner->sort == OWNER_WORLD && changed->type.sort == ETHO_FLOAT;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *by = payload_of(&round->messages, with->notes.record[rows[i]]);
        uint32_t *words = segment_column(home, changed->word) + with->first + rows[i];
        if (is_summed && (way == CHANGE_ADD || way == CHANGE_SUBTRACT)) {
            double amount = float_from_bits(by[0]);
            add_to_sum(&round->sums[changed->word], round->round, words, way == CHANGE_ADD ? amount : -amount);
            continue;
        }
        if (is_summed) round->sums[changed->word].round = 0;
        change_value(changed->type, way, words, home->stride, by);
    }
}

/* NULL if the one who asked is gone, or has moved on. The ticket follows the amount in the payload. */
static uint32_t *open_ticket(const etho_world *world, const record *request, const uint32_t *payload) {
    location asker = locate_living(world, as_target(request->agent));
    const segment *in = asker.table ? find_segment(asker.table, request->link->owner) : NULL;
    if (!in || !bit_at(in->rows, asker.row)) return NULL;
    uint32_t *ticket = segment_column(in, request->link->site->result.word) + asker.row;
    return *ticket == payload[request->link->words] ? ticket : NULL;
}

static void grant(etho_world *world, const record *request) {
    const uint32_t *payload = payload_of(&world->settling.messages, request);
    const variable *wanted = request->link->site->variable;
    location source = locate_living(world, request->other);
    const segment *home = source.table ? find_segment(source.table, request->link->home) : NULL;
    uint32_t *ticket = open_ticket(world, request, payload);
    if (!home || !has_variables(home, source.row) || (!ticket && request->link->service == SERVE_CLAIM)) return;
    uint32_t *words = wanted->field ? etho_cell_to_change(world, wanted->field, payload[1])
                                    : segment_column(home, wanted->word) + source.row;
    if (!words) return;
    double amount = read_number(wanted->type.sort, payload, 1);
    if (!(amount >= 0 && amount <= read_number(wanted->type.sort, words, home->stride))) return;
    change_number(wanted->type.sort, CHANGE_SUBTRACT, words, home->stride, payload);
    if (ticket) *ticket |= 1;
}

void etho_grant_requests(etho_world *world) {
    settling *round = &world->settling;
    if (!granted(world, etho_box_sort(&world->allocator, &round->requests, &world->workers->spare))) return;
    for (size_t i = 0; i < round->requests.records.count; i++) {
        grant(world, &round->messages.records.items[round->requests.records.items[i].other]);
    }
    box_clear(&round->requests);
}

/* Hashing agents a column at a time. Each word is multiplied by an odd number that stands for its place, and added to
 * its row's sum. So no step waits for another, and no change to one word is lost. The sums are then mixed. */
#include "base/hash.h"
#include "run/api/values.h"
#include "run/storage/hash.h"

enum { HASHED_ROWS = 512 };

/* Up to HASHED_ROWS rows, and a sum for each. */
typedef struct hashed_rows {
    etho_world *world;
    uint64_t *restrict sums;
    size_t count, stride;
} hashed_rows;

static uint64_t factor_for(uint64_t key, uint32_t word) { return hash_add(key, word) | 1; }

static void sum_words(hashed_rows to, uint64_t factor, const uint32_t *words, bool are_floats) {
    for (size_t i = 0; !are_floats && i < to.count; i++) to.sums[i] += factor * words[i];
    for (size_t i = 0; are_floats && i < to.count; i++) to.sums[i] += factor * plain_float_bits(words[i]);
}

static void sum_wide(hashed_rows to, uint64_t key, etho_sort sort, const uint32_t *words) {
    uint64_t low = factor_for(key, 0), high = factor_for(key, 1);
    for (size_t i = 0; i < to.count; i++) {
        uint64_t bits = read_wide(words + i, to.stride);
        if (!bits || (sort == ETHO_AGENT && !locate_living(to.world, bits).table)) continue;
        if (sort == ETHO_DOUBLE) bits = plain_double_bits(bits);
        to.sums[i] += low * (uint32_t)bits + high * (bits >> 32);
    }
}

static void sum_texts(hashed_rows to, uint64_t factor, const uint32_t *words) {
    uint64_t term = 0;
    for (size_t i = 0; i < to.count; i++) {
        if (!i || words[i] != words[i - 1]) term = factor * etho_text_hash(to.world, words[i]);
        to.sums[i] += term;
    }
}

static void sum_items(hashed_rows to, uint64_t key, etho_sort sort, const uint32_t *words) {
    if (sort == ETHO_TEXT) {
        sum_texts(to, factor_for(key, 0), words);
    } else if (sort == ETHO_AGENT || sort == ETHO_DOUBLE) {
        sum_wide(to, key, sort, words);
    } else {
        for (uint32_t word = 0; word < sort_words(sort); word++)
            sum_words(to, factor_for(key, word), words + word * to.stride, is_of_floats(sort));
    }
}

/* What lies past the end of a list is stale. */
static void sum_lists(hashed_rows to, uint64_t key, value_type type, const uint32_t *words) {
    uint64_t terms[HASHED_ROWS], factor = factor_for(key, 0);
    hashed_rows items = {to.world, terms, to.count, to.stride};
    uint32_t longest = 0;
    for (size_t i = 0; i < to.count; i++) {
        longest = MAX(longest, item_count(type, words + i));
        to.sums[i] += factor * item_count(type, words + i);
    }
    for (uint32_t index = 0; index < longest; index++) {
        memset(terms, 0, to.count * sizeof *terms);
        sum_items(items, hash_add(key, index + 1), type.sort, item_words(type, words, to.stride, index));
        for (size_t i = 0; i < to.count; i++) to.sums[i] += index < words[i] ? terms[i] : 0;
    }
}

static void sum_values(hashed_rows to, uint64_t key, value_type type, const uint32_t *words) {
    if (type.capacity)
        sum_lists(to, key, type, words);
    else
        sum_items(to, key, type.sort, words);
}

uint64_t etho_hash_value(etho_world *world, value_type type, const uint32_t *words, size_t stride) {
    uint64_t sum = 0;
    sum_values((hashed_rows){world, &sum, 1, stride}, 0, type, words);
    return hash_mix(sum);
}

/* Which slots are live differs from row to row, so this takes a single one. */
static void sum_strand(hashed_rows one, uint64_t key, const strand *of, const uint32_t *words) {
    uint32_t index = words[of->word * one.stride];
    if (!index) return;
    const position *at = index <= of->position_count ? &of->positions[index - 1] : NULL;
    *one.sums += hash_add(key, at ? at->key : 0);
    for (const slot *live = at ? at->innermost : NULL; live; live = live->outer) {
        if (live->strand)
            sum_strand(one, live->key, live->strand, words);
        else
            sum_values(one, live->key, live->type, words + live->word * one.stride);
    }
}

static void sum_running(hashed_rows to, const segment *in, uint32_t first) {
    const owner *of = in->link->owner;
    for (const kept_slot *each = of->kept; each < of->kept + of->kept_count; each++)
        sum_values(to, each->key, each->type, segment_column(in, each->word) + first);
    for (uint32_t i = 0; i < to.count; i++) {
        hashed_rows one = {to.world, to.sums + i, 1, to.stride};
        if (!bit_at(in->rows, first + i)) {
            to.sums[i] = 0;
            continue;
        }
        to.sums[i]++;
        for (uint32_t k = 0; k < of->strand_count; k++) sum_strand(one, k, &of->strands[k], in->words + first + i);
    }
}

static void sum_variables(hashed_rows to, const segment *in, uint32_t first) {
    const owner *of = in->link->owner;
    for (uint32_t i = 0; i < of->variable_count; i++)
        sum_values(to, hash_mix(i), of->variables[i].type, segment_column(in, of->variables[i].word) + first);
}

static bool has_state(const owner_link *it) { return it->unit && it->owner != it->unit->program->budget; }

bool etho_holds_state(const segment *in, uint32_t row) {
    if (!has_state(in->link)) return false;
    if (in->link->owner->sort != OWNER_SHARED) return has_variables(in, row);
    for (uint32_t word = 0; word < in->link->owner->words; word++) {
        if (segment_column(in, word)[row]) return true;
    }
    return false;
}

static bool any_attached(const segment *in, size_t first, size_t end) {
    uint64_t any = 0;
    for (size_t word = first / 64; word < bit_words(end); word++) any |= in->rows[word];
    return any != 0;
}

static void add_segment(hashed_rows to, const segment *in, uint32_t first) {
    const owner *of = in->link->owner;
    bool is_shared = of->sort == OWNER_SHARED;
    if (!is_shared && !in->in_kind && !any_attached(in, first, first + to.count)) return;
    uint64_t sums[HASHED_ROWS];
    hashed_rows own = {to.world, memset(sums, 0, to.count * sizeof *sums), to.count, in->stride};
    if (is_shared) {
        for (uint32_t word = 0; word < of->words; word++)
            sum_words(own, factor_for(0, word), segment_column(in, word) + first, false);
    } else {
        sum_running(own, in, first);
        sum_variables(own, in, first);
    }
    for (uint32_t i = 0; i < to.count; i++) {
        bool counts = is_shared ? sums[i] != 0 : has_variables(in, first + i);
        to.sums[i] += counts ? hash_mix(sums[i] + in->link->name_hash) : 0;
    }
}

uint64_t etho_hash_agents(etho_world *world, const table *in, uint32_t first, uint32_t end) {
    uint64_t total = 0, sums[HASHED_ROWS];
    for (; first < end; first += HASHED_ROWS) {
        size_t count = MIN(end - first, HASHED_ROWS);
        hashed_rows rows = {.world = world, .sums = memset(sums, 0, count * sizeof *sums), .count = count};
        for (size_t i = 0; i < in->segments.count; i++) {
            if (has_state(in->segments.items[i]->link)) add_segment(rows, in->segments.items[i], first);
        }
        for (uint32_t i = 0; i < count; i++)
            total += is_alive(in, first + i) ? hash_add(sums[i], agent_at(in, first + i)) : 0;
    }
    return total;
}

/* Closing the holes that the destroyed leave. Rows keep their order, so nothing can tell when it happened. */
#include "run/world.h"

enum { ROWS_AT_ONCE = 1024 };

static uint64_t gather_bits(uint64_t bits, uint64_t keep) {
    if ((bits & keep) == keep) return low_bits(bit_count(keep));
    uint64_t gathered = 0;
    for (bits &= keep; bits; bits &= bits - 1) gathered |= (uint64_t)1 << bit_count(keep & ~bits & (bits - 1));
    return gathered;
}

/* `bits` may be `keep`. */
static void compact_bits(uint64_t *bits, const uint64_t *keep, size_t words) {
    size_t kept = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t gathered = gather_bits(bits[word], keep[word]);
        uint32_t count = bit_count(keep[word]), shift = kept % 64;
        bits[word] = 0;
        bits[kept / 64] |= gathered << shift;
        if (shift + count > 64) bits[kept / 64 + 1] |= gathered >> (64 - shift);
        kept += count;
    }
}

static void move_columns(segment *in, const uint32_t *from, uint32_t count, uint32_t to) {
    for (uint32_t word = 0; word < in->columns; word++) {
        uint32_t *column = segment_column(in, word);
        for (uint32_t i = 0; i < count; i++) column[to + i] = column[from[i]];
    }
}

static void move_rows(etho_world *world, table *in, const uint32_t *from, uint32_t count, uint32_t to) {
    move_columns(&in->ids, from, count, to);
    for (size_t i = 0; i < in->segments.count; i++) move_columns(in->segments.items[i], from, count, to);
    directory_page *page = NULL;
    uint64_t page_number = 0;
    for (uint32_t row = to; row < to + count; row++) {
        uint64_t agent = agent_at(in, row);
        if (!page || agent / PAGE_IDS != page_number) {
            page_number = agent / PAGE_IDS;
            page = page_of(&world->directory, agent);
        }
        page->entries[agent % PAGE_IDS] = entry_for(in->slot, row);
    }
}

static void compact(etho_world *world, table *it) {
    const uint64_t *keep = it->ids.rows;
    size_t words = bit_words(it->count), word = 0;
    while (word < words && keep[word] == UINT64_MAX) word++;
    uint32_t from[ROWS_AT_ONCE], gathered = 0, kept = (uint32_t)word * 64;
    for (; word < words; word++) {
        for (uint64_t bits = keep[word]; bits; bits &= bits - 1) {
            from[gathered++] = (uint32_t)word * 64 + lowest_bit(bits);
        }
        if (gathered + 64 <= ROWS_AT_ONCE && word + 1 < words) continue;
        move_rows(world, it, from, gathered, kept);
        kept += gathered;
        gathered = 0;
    }
    for (size_t i = 0; i < it->members.count; i++) {
        compact_bits(it->members.items[i]->rows, keep, words);
        compact_bits(it->members.items[i]->frozen_rows, keep, words);
    }
    compact_bits(it->ids.rows, keep, words);
    it->count = kept;
}

void etho_table_reap(etho_world *world, table *it) {
    if (!it->has_destroyed) return;
    it->has_destroyed = false;
    for (size_t word = 0; word < bit_words(it->count); word++) {
        for (uint64_t bits = it->ids.rows[word] & ~it->own->rows[word]; bits; bits &= bits - 1) {
            directory_remove(&world->directory, agent_at(it, (uint32_t)word * 64 + lowest_bit(bits)));
        }
        it->ids.rows[word] = it->own->rows[word];
    }
    uint32_t living = segment_row_count(it->own);
    counter_set(&it->ids.row_count, living);
    if (it->count - living > it->count / 4) compact(world, it);
}

static bool is_packed(const table *it) {
    uint32_t living = segment_row_count(it->own);
    for (size_t word = 0; living < it->count && word < bit_words(living); word++) {
        if (it->own->rows[word] != range_bits(word, 0, living)) return false;
    }
    return true;
}

static void move_to_end(etho_world *world, table *in, uint32_t row) {
    uint32_t to = in->count++;
    move_rows(world, in, &row, 1, to);
    bit_clear(in->ids.rows, row);
    bit_set(in->ids.rows, to);
    for (size_t i = 0; i < in->members.count; i++) {
        if (bit_at(in->members.items[i]->frozen_rows, row)) bit_set(in->members.items[i]->frozen_rows, to);
    }
}

/* The destroyed must stay readable until the next tick, but their order means nothing. */
bool etho_table_pack(etho_world *world, table *it) {
    if (is_packed(it)) return true;
    uint32_t end = it->count, destroyed = segment_row_count(&it->ids) - segment_row_count(it->own);
    if (!etho_table_resize(world, it, end + destroyed)) return false;
    for (uint32_t row = 0; destroyed && row < end; row++) {
        if (bit_at(it->ids.rows, row) && !is_alive(it, row)) move_to_end(world, it, row);
    }
    compact(world, it);
    return true;
}

/* Closing the holes that the destroyed leave. Rows keep their order, so nothing can tell when it happened. */
#include "kernels/kernels.h"
#include "run/storage/holds.h"

enum { GROUPS_AT_ONCE = 16 };

/* Some of the rows from `first` on. */
typedef struct row_list {
    uint32_t first, count;
    uint16_t rows[GROUPS_AT_ONCE * ROW_GROUP + LIST_SLACK];
} row_list;

static void list_rows(const etho_world *world, const uint64_t *bits, size_t groups, row_list *to) {
    const kernel_set *kernels = world->workers->runner.kernels;
    to->count = kernels->count_rows(bits, groups);
    if (to->count) kernels->list_rows(bits, groups, to->count, to->rows);
}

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

static void move_columns(segment *in, const row_list *moved, uint32_t to) {
    for (uint32_t word = 0; word < in->columns; word++) {
        uint32_t *column = segment_column(in, word) + to;
        const uint32_t *from = segment_column(in, word) + moved->first;
        const uint16_t *rows = moved->rows;
        size_t i = 0, count = moved->count;
        for (; i + 4 <= count; i += 4) {
            uint32_t four[] = {from[rows[i]], from[rows[i + 1]], from[rows[i + 2]], from[rows[i + 3]]};
            memcpy(column + i, four, sizeof four);
        }
        for (; i < count; i++) column[i] = from[rows[i]];
    }
}

static void move_rows(etho_world *world, table *in, const row_list *moved, uint32_t to) {
    directory_disturb(&world->directory, in->slot);
    move_columns(&in->ids, moved, to);
    for (size_t i = 0; i < in->segments.count; i++) move_columns(in->segments.items[i], moved, to);
    const table at = *in;
    for (uint32_t row = to, end = to + moved->count; row < end;) {
        uint64_t agent = agent_at(&at, row), number = agent / PAGE_IDS;
        directory_page *page = page_of(&world->directory, agent);
        for (; row < end && (agent = agent_at(&at, row)) / PAGE_IDS == number; row++) {
            page->entries[agent % PAGE_IDS] = entry_for(at.slot, row);
        }
        etho_directory_review(page);
    }
}

static void compact(etho_world *world, table *it) {
    const uint64_t *keep = it->ids.rows;
    size_t words = bit_words(it->count), word = 0;
    while (word < words && keep[word] == UINT64_MAX) word++;
    uint32_t kept = (uint32_t)word * 64;
    row_list moved;
    for (; word < words; word += GROUPS_AT_ONCE) {
        moved.first = (uint32_t)word * 64;
        list_rows(world, keep + word, MIN(words - word, GROUPS_AT_ONCE), &moved);
        move_rows(world, it, &moved, kept);
        kept += moved.count;
    }
    for (size_t i = 0; i < it->members.count; i++) {
        compact_bits(it->members.items[i]->rows, keep, words);
        compact_bits(it->members.items[i]->frozen_rows, keep, words);
    }
    compact_bits(it->ids.frozen_rows, keep, words);
    compact_bits(it->ids.rows, keep, words);
    it->count = kept;
}

static void unlist_destroyed(etho_world *world, table *it, size_t word, size_t words) {
    uint64_t bits[GROUPS_AT_ONCE];
    for (size_t i = 0; i < words; i++) {
        bits[i] = it->ids.rows[word + i] & ~it->own->rows[word + i];
        it->ids.rows[word + i] = it->own->rows[word + i];
    }
    row_list destroyed;
    list_rows(world, bits, words, &destroyed);
    uint64_t agents[GROUPS_AT_ONCE * ROW_GROUP];
    for (size_t i = 0; i < destroyed.count; i++) agents[i] = agent_at(it, (uint32_t)word * 64 + destroyed.rows[i]);
    directory_disturb(&world->directory, it->slot);
    etho_directory_remove(&world->directory, agents, destroyed.count);
}

void etho_table_reap(etho_world *world, table *it) {
    if (!it->has_destroyed) return;
    it->has_destroyed = false;
    for (size_t word = 0, words = bit_words(it->count); word < words; word += GROUPS_AT_ONCE) {
        unlist_destroyed(world, it, word, MIN(words - word, GROUPS_AT_ONCE));
    }
    uint32_t living = segment_row_count(it->own);
    counter_set(&it->ids.row_count, living);
    if (it->count - living > it->count / 3 && granted(world, etho_holds_end_outdated(world, it))) compact(world, it);
}

static bool is_packed(const table *it) {
    uint32_t living = segment_row_count(it->own);
    for (size_t word = 0; living < it->count && word < bit_words(living); word++) {
        if (it->own->rows[word] != range_bits(word, 0, living)) return false;
    }
    return segment_row_count(&it->ids) == it->count;
}

static void move_bits(table *in, uint32_t row, uint32_t to) {
    bit_clear(in->ids.rows, row);
    bit_set(in->ids.rows, to);
    if (bit_at(in->ids.frozen_rows, row)) bit_set(in->ids.frozen_rows, to);
    for (size_t i = 0; i < in->members.count; i++) {
        if (bit_at(in->members.items[i]->frozen_rows, row)) bit_set(in->members.items[i]->frozen_rows, to);
    }
}

static void move_destroyed_to_end(etho_world *world, table *in) {
    uint32_t end = in->count;
    uint64_t bits[GROUPS_AT_ONCE];
    row_list moved;
    for (size_t word = 0, words = bit_words(end); word < words; word += GROUPS_AT_ONCE) {
        size_t groups = MIN(words - word, GROUPS_AT_ONCE);
        for (size_t i = 0; i < groups; i++)
            bits[i] = in->ids.rows[word + i] & ~in->own->rows[word + i] & range_bits(word + i, 0, end);
        moved.first = (uint32_t)word * 64;
        list_rows(world, bits, groups, &moved);
        move_rows(world, in, &moved, in->count);
        for (uint32_t i = 0; i < moved.count; i++) move_bits(in, moved.first + moved.rows[i], in->count++);
    }
}

/* The destroyed must stay readable until the next tick, but their order means nothing. The room that is left
 * must not depend on which rows are free, since a file does not tell that. */
bool etho_table_pack(etho_world *world, table *it) {
    if (etho_has_current_hold(world, it)) return true;
    if (!etho_holds_end_outdated(world, it)) return false;
    uint32_t end = it->count, destroyed = segment_row_count(&it->ids) - segment_row_count(it->own);
    if (!etho_table_resize(world, it, end + destroyed)) return false;
    if (is_packed(it)) return true;
    if (destroyed) move_destroyed_to_end(world, it);
    compact(world, it);
    return true;
}

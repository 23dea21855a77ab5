#include "run/settle/box.h"

/* Merging gives way to a radix sort after this many moves; starting on a run counts as some. */
enum { MOVES_A_RECORD = 2, RUN_COST = 16 };
enum { FEW_RECORDS = 48, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* The end of the sorted run that starts at `begin`. */
static size_t run_end(const record *records, size_t begin, size_t count) {
    size_t end = begin + 1;
    while (end < count && records[end - 1].agent <= records[end].agent) end++;
    return end;
}

static void insertion_sort(record *records, size_t count) {
    for (size_t i = 1; i < count; i++) {
        record moved = records[i];
        size_t at = i;
        for (; at && records[at - 1].agent > moved.agent; at--) records[at] = records[at - 1];
        records[at] = moved;
    }
}

static void sort_by_digit(const record *from, record *to, size_t count, uint64_t least, unsigned shift) {
    uint32_t next[DIGITS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) next[((from[i].agent - least) >> shift) % DIGITS]++;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        uint32_t here = next[digit];
        next[digit] = total;
        total += here;
    }
    for (size_t i = 0; i < count; i++) to[next[((from[i].agent - least) >> shift) % DIGITS]++] = from[i];
}

static void radix_sort(record *records, record *spare, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, records[i].agent);
        most = MAX(most, records[i].agent);
    }
    record *from = records, *to = spare;
    for (unsigned shift = 0; shift < 64 && (most - least) >> shift; shift += DIGIT_BITS) {
        sort_by_digit(from, to, count, least, shift);
        record *filled = to;
        to = from;
        from = filled;
    }
    if (from != records) memcpy(records, from, count * sizeof(record));
}

/* How many of the sorted records sort before one of `agent` that came after them. */
static size_t rank_of(const record *records, size_t count, uint64_t agent) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (records[middle].agent <= agent)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void merge(record *records, size_t begin, size_t middle, size_t end, record *spare) {
    memcpy(spare, records + begin, (middle - begin) * sizeof(record));
    const record *left = spare, *left_end = spare + (middle - begin), *right = records + middle;
    record *to = records + begin;
    while (left < left_end && right < records + end) {
        bool right_first = right->agent < left->agent;
        *to++ = *(right_first ? right : left);
        right += right_first;
        left += !right_first;
    }
    memcpy(to, left, (size_t)(left_end - left) * sizeof(record));
}

/* Usually each window has queued a few sorted runs, and merging moves only the records of that window. */
bool etho_box_sort(const etho_allocator *allocator, box *it, box *spare) {
    record *records = it->records.items;
    size_t count = it->records.count, moves = 0;
    if (it->in_order == count) return true;
    if (count <= FEW_RECORDS) {
        insertion_sort(records, count);
        return true;
    }
    for (size_t sorted = run_end(records, MAX(it->in_order, 1) - 1, count); sorted < count;) {
        size_t begin = rank_of(records, sorted, records[sorted].agent), end = run_end(records, sorted, count);
        moves += sorted - begin + RUN_COST;
        bool merges = moves <= MOVES_A_RECORD * count;
        if (!RESERVE(allocator, spare->records, merges ? sorted - begin + 1 : count)) return false;
        if (merges)
            merge(records, begin, sorted, end, spare->records.items);
        else
            radix_sort(records, spare->records.items, count);
        sorted = merges ? end : count;
    }
    return true;
}

bool etho_box_filter(const etho_allocator *allocator, box *it, box *spare, record_test *keeps, void *context) {
    size_t count = it->records.count, words = 0;
    if (!count) return true;
    if (!RESERVE(allocator, spare->words, it->words.count + 1)) return false;
    it->records.count = it->in_order = 0;
    it->text_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        record kept = it->records.items[i];
        const uint32_t *payload = payload_of(it, &kept);
        if (!keeps(context, &kept, payload)) continue;
        if (is_line(kept.link)) it->text_bytes += payload[kept.link->words + LINE_TEXT_BYTES];
        copy_words(spare->words.items + words, 1, payload, 1, kept.words);
        kept.at = (uint32_t)words;
        words += kept.words;
        it->records.items[it->records.count++] = kept;
    }
    memcpy(it->words.items, spare->words.items, words * sizeof(uint32_t));
    it->words.count = words;
    return true;
}

bool etho_box_append(const etho_allocator *allocator, box *to, box *from) {
    if (!from->records.count) return true;
    if (!box_reserve(allocator, to, from->records.count, from->words.count)) return false;
    for (size_t i = 0; i < from->records.count; i++) {
        record moved = from->records.items[i];
        moved.at += (uint32_t)to->words.count;
        to->records.items[to->records.count++] = moved;
    }
    memcpy(to->words.items + to->words.count, from->words.items, from->words.count * sizeof(uint32_t));
    to->words.count += from->words.count;
    to->text_bytes += from->text_bytes;
    box_clear(from);
    return true;
}

void etho_box_free(const etho_allocator *allocator, box *it) {
    ARRAY_FREE(allocator, it->records);
    ARRAY_FREE(allocator, it->words);
}

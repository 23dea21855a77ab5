#include "run/box.h"

enum { FEW_RECORDS = 48, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static bool is_sorted(const record *records, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (records[i].agent < records[i - 1].agent) return false;
    }
    return true;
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

/* A loop of sends leaves a sorted run for each of its rounds, so merging runs would take many more passes. */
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

bool etho_box_sort(const etho_allocator *allocator, box *it, box *spare) {
    size_t count = it->records.count;
    if (count <= FEW_RECORDS) {
        insertion_sort(it->records.items, count);
    } else if (!is_sorted(it->records.items, count)) {
        if (!RESERVE(allocator, spare->records, count)) return false;
        radix_sort(it->records.items, spare->records.items, count);
    }
    return true;
}

bool etho_box_filter(const etho_allocator *allocator, box *it, box *spare, record_test *keeps, void *context) {
    size_t count = it->records.count, words = 0;
    if (!count) return true;
    if (!RESERVE(allocator, spare->words, it->words.count + 1)) return false;
    it->records.count = 0;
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

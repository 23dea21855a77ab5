#include "run/settle/letters.h"

#include "base/prefetch.h"

static bool add_chunk(const etho_allocator *allocator, mail *in, job *bucket) {
    size_t first = in->letters.count, end = first + CHUNK_LETTERS;
    if (end > UINT32_MAX || !RESERVE(allocator, in->letters, end) || !PUSH(allocator, in->chunk_after, 0)) return false;
    if (bucket->end)
        in->chunk_after.items[bucket->end / CHUNK_LETTERS - 1] = (uint32_t)first;
    else
        bucket->begin = (uint32_t)first;
    bucket->end = (uint32_t)first;
    in->letters.count = end;
    prefetch_bytes(in->letters.items + first, CHUNK_LETTERS * sizeof(letter));
    return true;
}

static inline bool take_place(const etho_allocator *allocator, mail *in, job *bucket, uint32_t *taken) {
    if (bucket->end % CHUNK_LETTERS == 0 && !add_chunk(allocator, in, bucket)) return false;
    *taken = bucket->end++;
    return true;
}

bool etho_mail_add_one(const etho_allocator *allocator, mail *to, uint32_t bucket, letter added) {
    uint32_t at;
    if (!take_place(allocator, to, &to->buckets.items[bucket], &at)) return false;
    to->letters.items[at] = added;
    return true;
}

/* Finding all places first gives new chunks time to reach the cache. */
bool etho_mail_add(const etho_allocator *allocator, mail *to, const tray *added) {
    uint32_t places[TRAY_LETTERS];
    job *buckets = to->buckets.items;
    size_t count = added->count;
    for (size_t i = 0; i < count; i++) {
        if (!take_place(allocator, to, &buckets[added->buckets[i]], &places[i])) return false;
    }
    letter *letters = to->letters.items;
    for (size_t i = 0; i < count; i++) letters[places[i]] = added->letters[i];
    return true;
}

void etho_mail_free(const etho_allocator *allocator, mail *it) {
    ARRAY_FREE(allocator, it->buckets);
    ARRAY_FREE(allocator, it->letters);
    ARRAY_FREE(allocator, it->chunk_after);
}

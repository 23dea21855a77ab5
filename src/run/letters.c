#include "run/letters.h"

bool etho_mail_add_chunk(const etho_allocator *allocator, mail *in, job *bucket) {
    size_t first = in->letters.count, end = first + CHUNK_LETTERS;
    if (end > UINT32_MAX || !RESERVE(allocator, in->letters, end) || !PUSH(allocator, in->chunk_after, 0)) return false;
    if (bucket->end)
        in->chunk_after.items[bucket->end / CHUNK_LETTERS - 1] = (uint32_t)first;
    else
        bucket->begin = (uint32_t)first;
    bucket->end = (uint32_t)first;
    in->letters.count = end;
    return true;
}

void etho_mail_free(const etho_allocator *allocator, mail *it) {
    ARRAY_FREE(allocator, it->buckets);
    ARRAY_FREE(allocator, it->letters);
    ARRAY_FREE(allocator, it->chunk_after);
}

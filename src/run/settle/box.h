/* A growing list of records with their payloads: messages, lines of output, or events that were heard. */
#ifndef ETHO_RUN_BOX_H
#define ETHO_RUN_BOX_H

#include "run/links.h"

#include <string.h>

/* `agent` is the sender or writer, by which records are sorted. `other` is the target; for `all` and a clone, the
 * handle of an owner; for a spawn, the count; for a line, whether a step wrote it. In what was heard, the two agents
 * change places. */
typedef struct record {
    uint64_t agent, other;
    const site_link *link;
    uint32_t at, words;
} record;

typedef struct box {
    ARRAY(record) records;
    ARRAY(uint32_t) words;
    size_t in_order;       /* So many of the first records are known to be sorted. */
    uint64_t text_bytes;   /* That its lines will print. */
    uint64_t kept_bytes;   /* Its size after it was last trimmed. */
    uint64_t refuses_from; /* If not 0: 1 + the first agent whose further records are sure to pass the limit. */
} box;

/* A clone's payload goes on after its arguments, with this and the variables for each owner that it copies. */
enum { COPY_OWNER = 0, COPY_ATTACHED = 2, COPY_WORDS, COPY_VARIABLES };
/* A line's goes on with the bytes of text in it, and pointers to the names of kinds: its writer's, then one for each
 * reference that it can hold. */
enum { LINE_TEXT_BYTES = 0, LINE_KINDS, KIND_NAME_WORDS = 2 };

static inline uint32_t *payload_of(const box *in, const record *of) { return in->words.items + of->at; }
static inline bool is_line(const site_link *link) { return link->service == SERVE_LOG || link->aim == AIM_HOST; }

static inline uint64_t box_bytes(const box *of) {
    return of->records.count * sizeof(record) + of->words.count * sizeof(uint32_t) + of->text_bytes;
}

static inline void box_clear(box *it) {
    it->records.count = it->words.count = it->in_order = 0;
    it->text_bytes = it->kept_bytes = it->refuses_from = 0;
}

static inline void box_swap(box *one, box *other) {
    box held = *one;
    *one = *other;
    *other = held;
}

/* Makes room for more. One word is spare, so that an empty payload has an address too. */
static inline bool box_reserve(const etho_allocator *allocator, box *in, size_t records, size_t words) {
    return in->words.count + words < UINT32_MAX && RESERVE(allocator, in->records, in->records.count + records) &&
           RESERVE(allocator, in->words, in->words.count + words + 1);
}

/* Adds a record where there is room, and returns its payload to be filled. */
static inline uint32_t *box_add(box *to, uint64_t agent, uint64_t other, const site_link *link, uint32_t words) {
    uint32_t at = (uint32_t)to->words.count;
    to->records.items[to->records.count++] = (record){agent, other, link, at, words};
    to->words.count += words;
    return to->words.items + at;
}

static inline uint64_t read_wide(const uint32_t *words, size_t stride) {
    return (uint64_t)words[stride] << 32 | words[0];
}

static inline void write_wide(uint32_t *words, size_t stride, uint64_t value) {
    words[0] = (uint32_t)value;
    words[stride] = (uint32_t)(value >> 32);
}

static inline void copy_words(uint32_t *to, size_t to_stride, const uint32_t *from, size_t from_stride, size_t count) {
    for (size_t i = 0; i < count; i++) to[i * to_stride] = from[i * from_stride];
}

static inline void spread_word(uint32_t *to, uint32_t word, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) to[i] = word;
}

typedef bool record_test(void *context, const record *tested, const uint32_t *payload);

/* `spare` is room to work in. All give false when memory is refused. */
bool etho_box_sort(const etho_allocator *allocator, box *it, box *spare);
bool etho_box_filter(const etho_allocator *allocator, box *it, box *spare, record_test *keeps, void *context);
/* Empties `from`. */
bool etho_box_append(const etho_allocator *allocator, box *to, box *from);
void etho_box_free(const etho_allocator *allocator, box *it);

#endif

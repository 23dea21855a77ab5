/* A round's messages as they are addressed. A bucket is a window of a table, as the round finds it; its letters lie in
 * a chain of chunks, in settling order. */
#ifndef ETHO_RUN_LETTERS_H
#define ETHO_RUN_LETTERS_H

#include "run/worker.h"

enum { CHUNK_LETTERS = 64, TRAY_LETTERS = 256 };

typedef struct mail {
    ARRAY(job) buckets; /* `begin` is the first letter, and `end` follows the last; both are 0 if it has none. */
    ARRAY(letter) letters;
    ARRAY(uint32_t) chunk_after; /* For each full chunk, the first letter of the next. */
} mail;

static inline void mail_clear(mail *it) { it->buckets.count = it->letters.count = it->chunk_after.count = 0; }

/* Letters on their way to buckets. */
typedef struct tray {
    letter letters[TRAY_LETTERS];
    uint32_t buckets[TRAY_LETTERS];
    size_t count;
} tray;

/* These give false when memory is refused. */
bool etho_mail_add_one(const etho_allocator *allocator, mail *to, uint32_t bucket, letter added);
bool etho_mail_add(const etho_allocator *allocator, mail *to, const tray *added);
void etho_mail_free(const etho_allocator *allocator, mail *it);

#endif

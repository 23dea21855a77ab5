/* Each text is kept once, so values are equal when their numbers are. Any thread may add or read one. */
#ifndef ETHO_RUN_TEXTS_H
#define ETHO_RUN_TEXTS_H

#include "run/links.h"

typedef struct text_table {
    etho_mutex lock;
    key_map by_content;
    ARRAY(struct text *) by_number; /* Text i + 1; NULL once collected. */
    size_t first_free;              /* None before it is free. */
    size_t literal_count;           /* The first ones, which are never collected. */
    uint64_t bytes, collect_at;
    uint64_t literal_bytes, longest; /* The second is of any that it has ever held. */
    bool has_made_any;               /* Beside the literals. */
} text_table;

/* These give false when memory is refused. The base program's literals come first, so that their numbers hold. */
bool etho_texts_start(etho_world *world);
bool etho_text_intern(etho_world *world, const char *bytes, size_t length, uint32_t *number);
/* Adds nothing. UINT32_MAX if there is no such text. */
uint32_t etho_text_number_of(etho_world *world, const char *bytes, size_t length);
/* It ends with a zero byte and lasts until the next collection. A number that is not in use gives "". */
text_literal etho_text_at(etho_world *world, uint32_t number);
/* Of its content; 0 for "". Only between runs of code. */
uint64_t etho_text_hash(const etho_world *world, uint32_t number);
/* At the start of a tick: collects if that is due, and finds the programs that hold too much to make more text. */
void etho_texts_review(etho_world *world);
/* Frees what no value holds. Only between runs of code. */
void etho_texts_collect(etho_world *world);
/* Gives a world of the same program the same texts, under the same numbers. */
bool etho_texts_copy(etho_world *to, const etho_world *from);
void etho_texts_free(etho_world *world);

#endif

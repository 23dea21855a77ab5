/* The state of reading one snapshot. Nothing that is read is trusted: it is checked against the compiled source. */
#ifndef ETHO_STORE_DECODE_H
#define ETHO_STORE_DECODE_H

#include "store/snapshot.h"

typedef struct decoder {
    reader *in;
    const etho_read_def *def; /* NULL for the default. */
    etho_world *world;
    arena scratch;
    catalogue titles;
    ARRAY(uint32_t) texts;  /* The world's number for each of the file's. */
    const char *owner_name; /* For messages. */
} decoder;

/* With only its sort and capacity. The sort is 0 for a strand. */
value_type etho_decode_type(decoder *with);
/* `words` is NULL to skip the value. */
void etho_decode_value(decoder *with, const char *name, value_type type, uint32_t *words, size_t stride);
/* The same for rows that follow each other. */
void etho_decode_rows(decoder *with, const char *name, value_type type, uint32_t *column, size_t stride,
                      uint32_t count);
/* NULL unless it has one of the roles from `first` to `last`; if it has another, the reader fails. */
const title *etho_decode_title(decoder *with, role first, role last);
void etho_decode_fields(decoder *with);
void etho_decode_table(decoder *with);
void etho_decode_messages(decoder *with);

static inline bool same_storage(value_type one, value_type other) {
    return one.sort == other.sort && one.capacity == other.capacity;
}

#endif

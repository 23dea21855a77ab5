/* The state of writing one snapshot. */
#ifndef ETHO_STORE_ENCODE_H
#define ETHO_STORE_ENCODE_H

#include "store/snapshot.h"

typedef struct encoder {
    writer *to;
    etho_world *world;
    catalogue titles;
    /* Texts and positions are described where they first occur, and numbered from then on. */
    uint32_t *text_numbers, text_count;
    key_map position_numbers;
} encoder;

void etho_encode_type(encoder *with, value_type type);
void etho_encode_value(encoder *with, value_type type, const uint32_t *words, size_t stride);
/* The values of rows that follow each other. */
void etho_encode_rows(encoder *with, value_type type, const uint32_t *column, size_t stride, uint32_t count);
void etho_encode_fields(encoder *with);
void etho_encode_table(encoder *with, const table *of);

#endif

/* Which rows of a segment a part of its state exists for. */
#ifndef ETHO_STORE_ROWS_H
#define ETHO_STORE_ROWS_H

#include "run/storage/table.h"

static inline const uint64_t *rows_with_variables(const segment *of) {
    return of->in_kind ? of->table->own->rows : of->rows;
}

/* Whose frozen variables can be read. */
static inline const uint64_t *rows_frozen(const segment *of) {
    return of->in_kind ? of->table->ids.rows : of->frozen_rows;
}

/* The first row from `row` on whose bit is set, or the table's count. */
static inline uint32_t next_row(const table *in, const uint64_t *bits, uint32_t row) {
    while (row < in->count && !bit_at(bits, row)) row++;
    return row;
}
#define FOR_ROWS(row, in, bits) \
    for (uint32_t row = next_row(in, bits, 0); (row) < (in)->count; (row) = next_row(in, bits, (row) + 1))

/* The first row from `row` on whose bit is clear in either set, or the table's count. */
static inline uint32_t stretch_end(const table *in, const uint64_t *bits, const uint64_t *more_bits, uint32_t row) {
    for (size_t word = row / 64; word < bit_words(in->count); word++) {
        uint64_t clear = ~(bits[word] & more_bits[word]) & range_bits(word, row, in->count);
        if (clear) return (uint32_t)word * 64 + lowest_bit(clear);
    }
    return in->count;
}

#endif

/* Sets of rows, one bit each. */
#ifndef ETHO_BASE_BITS_H
#define ETHO_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bit_words(size_t rows) { return (rows + 63) / 64; }
static inline bool bit_at(const uint64_t *bits, size_t row) { return bits[row / 64] >> row % 64 & 1; }
static inline void bit_set(uint64_t *bits, size_t row) { bits[row / 64] |= (uint64_t)1 << row % 64; }
static inline void bit_clear(uint64_t *bits, size_t row) { bits[row / 64] &= ~((uint64_t)1 << row % 64); }
static inline uint64_t low_bits(size_t count) { return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1; }

/* The part of the rows from `first` up to `end` that lies in a word which they reach. */
static inline uint64_t range_bits(size_t word, size_t first, size_t end) {
    return low_bits(end - word * 64) & ~(first > word * 64 ? low_bits(first - word * 64) : 0);
}

static inline void bits_set_range(uint64_t *bits, size_t first, size_t end) {
    for (size_t word = first / 64; word < bit_words(end); word++) bits[word] |= range_bits(word, first, end);
}

static inline uint32_t bit_count(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static inline uint32_t bits_count(const uint64_t *bits, size_t rows) {
    uint32_t count = 0;
    for (size_t word = 0; word < bit_words(rows); word++) count += bit_count(bits[word]);
    return count;
}

/* The word must not be 0. */
static inline uint32_t lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(word);
#else
    return bit_count(~word & (word - 1));
#endif
}

#endif

/* Mixing for keys, tables and the state hash. Random draws depend on these bits, so they never change. */
#ifndef ETHO_BASE_HASH_H
#define ETHO_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The constants are SplitMix64's. */
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9u;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBu;
    return x ^ (x >> 31);
}

static inline uint64_t hash_add(uint64_t hash, uint64_t more) {
    return hash_mix(hash * 0x2545F4914F6CDD1Du + more + 0x9E3779B97F4A7C15u);
}

static inline uint64_t hash_text(uint64_t hash, const char *text, size_t length) {
    uint64_t word = 0;
    for (size_t i = 0; i < length; i++) {
        word = word << 8 | (unsigned char)text[i];
        if (i % 8 == 7) hash = hash_add(hash, word);
    }
    return hash_add(hash_add(hash, word), length);
}

#endif

/* The parts of a world's hash, and the one form that equal values share. */
#ifndef ETHO_RUN_HASH_H
#define ETHO_RUN_HASH_H

#include "run/world.h"

static inline bool is_of_floats(etho_sort sort) { return sort == ETHO_FLOAT || sort == ETHO_VEC2 || sort == ETHO_VEC3; }

/* Machines make different NaNs, and no program can tell them apart. */
static inline uint32_t plain_float_bits(uint32_t bits) { return bits << 1 > 0xFF000000u ? 0x7FC00000u : bits; }
static inline uint64_t plain_double_bits(uint64_t bits) {
    return bits << 1 > 0xFFE0000000000000u ? 0x7FF8000000000000u : bits;
}

/* Sorts what threads have queued, and reads back the host's columns. It comes before the functions below. */
etho_status etho_put_in_order(etho_world *world);

/* A shared segment that holds only zeros is the same as none. */
bool etho_holds_state(const segment *in, uint32_t row);
uint64_t etho_hash_value(etho_world *world, value_type type, const uint32_t *words, size_t stride);
/* The sum of the hashes of the living in those rows. */
uint64_t etho_hash_agents(etho_world *world, const table *in, uint32_t first, uint32_t end);
uint64_t etho_hash_messages(etho_world *world, uint64_t hash);

#endif

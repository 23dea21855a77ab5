/* The functions of seeds.etho, and the references that the host hands out. */
#ifndef BENCH_SEEDS_H
#define BENCH_SEEDS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static inline uint32_t mix(uint32_t h) { return (h ^ (uint32_t)((int32_t)h >> 15)) * 739982445u + 12345u; }
static inline int32_t middle_bits(uint32_t h) { return (int32_t)(h >> 12 & 65535); }
static inline float seeded(uint32_t id, uint32_t which) { return (float)middle_bits(mix(mix(id * 8 + which))) / 65536; }
static inline int32_t span(uint32_t h) { return 1 + middle_bits(h) % 19; }
static inline float fract(float x) { return x - floorf(x); }

enum { FRIENDS = 4 };

/* A random agent other than `id`; in a funnel, always the first agent. */
static inline uint32_t friend_of(uint32_t id, uint32_t slot, uint32_t agents, bool funnel) {
    uint32_t draw = mix(mix(mix(id * FRIENDS + slot)));
    return funnel ? 0 : (id + 1 + (uint32_t)((uint64_t)draw * (agents - 1) >> 32)) % agents;
}

#endif

/* The meaning of the operations that C leaves undefined or lacks. None branches, so loops over them vectorise, and
 * none traps, so they may run on rows that take no part. */
#ifndef ETHO_PROGRAM_ARITHMETIC_H
#define ETHO_PROGRAM_ARITHMETIC_H

#include "base/maths.h"

#include <math.h>

MATHS_INLINE uint32_t pick_word(bool condition, uint32_t yes, uint32_t no) {
    uint32_t mask = 0u - (uint32_t)condition;
    return (yes & mask) | (no & ~mask);
}

MATHS_INLINE float round_float(float x) {
    float whole = truncf(x);
    return maths_pick(fabsf(x - whole) >= 0.5f, whole + copysignf(1.0f, x), whole);
}

/* The power of two that brings the larger of two numbers to where a float holds its square. */
MATHS_INLINE float safe_scale(float a, float b) {
    float size = fabsf(a) + fabsf(b);
    return maths_pick(size < 0x1p-40f, 0x1p90f, maths_pick(size > 0x1p40f, 0x1p-90f, 1.0f));
}

MATHS_INLINE double round_double(double x) {
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1.0, x) : whole;
}

MATHS_INLINE uint32_t saturate_float(float x) {
    const float limit = 2147483648.0f;
    uint32_t inside = (uint32_t)(int32_t)maths_pick(fabsf(x) < limit, x, 0.0f);
    return pick_word(x >= limit, INT32_MAX, pick_word(x <= -limit, (uint32_t)INT32_MIN, inside));
}

MATHS_INLINE uint32_t saturate_double(double x) {
    double below = x > INT32_MAX ? INT32_MAX : x;
    return (uint32_t)(int32_t)(below >= INT32_MIN ? below : below < 0 ? INT32_MIN : 0);
}

/* A double holds the quotient well enough, and there are vector instructions for it. Gives a for b = 0. */
MATHS_INLINE uint32_t floor_divide(uint32_t a, uint32_t b) {
    int32_t divisor = (int32_t)pick_word(b + 1 <= 1, 1, b); /* Dividing by -1 could overflow. */
    uint32_t quotient = (uint32_t)(int32_t)floor((double)(int32_t)a / (double)divisor);
    return pick_word(b == UINT32_MAX, 0u - a, quotient);
}

/* The constants are from Chris Wellons's search for unbiased 32-bit mixers. Random draws depend on them. */
MATHS_INLINE uint32_t mix_word(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7FEB352Du;
    x = (x ^ (x >> 15)) * 0x846CA68Bu;
    return x ^ (x >> 16);
}

MATHS_INLINE float unit_float(uint32_t bits) { return (float)(int32_t)(bits >> 8) * (1.0f / 16777216.0f); }

/* A draw from 0 to `span` - 1, where a span of 0 stands for 2^32. */
MATHS_INLINE uint32_t scale_bits(uint32_t bits, uint32_t span) {
    return pick_word(span == 0, bits, (uint32_t)((uint64_t)bits * span >> 32));
}

MATHS_INLINE uint32_t whole_ticks(double ticks) {
    return saturate_double(ticks > 0 && ticks < 1 ? 1 : round_double(ticks));
}

#endif

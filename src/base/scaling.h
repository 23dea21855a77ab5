/* Exact products of a whole number, a power of two and a power of ten: the step that printing and parsing share. */
#ifndef ETHO_BASE_SCALING_H
#define ETHO_BASE_SCALING_H

#include <stdint.h>

/* Holds the 2,700 bits that parsing a double can need. */
#define BIG_NUMBER_LIMBS 96

/* Least significant limb first. A count of 0 is the number 0. */
typedef struct big_number {
    int count;
    uint32_t limbs[BIG_NUMBER_LIMBS];
} big_number;

void etho_big_multiply_add(big_number *number, uint32_t factor, uint32_t addend);
int etho_big_bit_length(const big_number *number);

/* number * 2^twos * 10^tens, which must be at least 1 and below 2^64, rounded to odd: rounded down, with the lowest
 * bit set if anything was lost. That compares with any even number as the exact product does. */
uint64_t etho_scale(uint64_t number, int twos, int tens);
/* The same, using up the number. */
uint64_t etho_big_scale(big_number *number, int twos, int tens);

static inline int bit_length(uint64_t number) {
    int length = 0;
    for (int step = 32; step > 0; step /= 2) {
        if (number >> length >> step) length += step;
    }
    return length + (number != 0);
}

/* An IEEE 754 layout. A finite value is significand * 2^exponent, and denormals have the least exponent. */
typedef struct float_layout {
    int fraction_bits, least_exponent;
    uint64_t infinity, sign;
} float_layout;

static const float_layout FLOAT_LAYOUT = {23, -149, 0x7F800000u, 0x80000000u};
static const float_layout DOUBLE_LAYOUT = {52, -1074, 0x7FF0000000000000u, 0x8000000000000000u};

#endif

#include "base/scaling.h"

#include "base/memory.h"

enum { FIVES_IN_LIMB = 13, FIVES_IN_WORD = 2 * FIVES_IN_LIMB };

static const uint32_t POWERS_OF_FIVE[FIVES_IN_LIMB + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};

void etho_big_multiply_add(big_number *number, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < number->count; i++) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) number->limbs[number->count++] = (uint32_t)carry;
}

int etho_big_bit_length(const big_number *number) {
    return number->count ? 32 * (number->count - 1) + bit_length(number->limbs[number->count - 1]) : 0;
}

/* Returns whether there was a remainder. The divisor is constant so that the compiler can multiply instead. */
static bool divide_by_limb_of_fives(big_number *number) {
    const uint64_t divisor = POWERS_OF_FIVE[FIVES_IN_LIMB];
    uint64_t rest = 0;
    for (int i = number->count - 1; i >= 0; i--) {
        rest = rest << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    if (number->count && number->limbs[number->count - 1] == 0) number->count--;
    return rest != 0;
}

static uint64_t limb_at(const big_number *number, int index) {
    return index < number->count ? number->limbs[index] : 0;
}

static void shift_left(big_number *number, int bits) {
    int limbs = bits / 32;
    etho_big_multiply_add(number, 1u << bits % 32, 0);
    number->count += limbs;
    for (int i = number->count - 1; i >= 0; i--) number->limbs[i] = i >= limbs ? number->limbs[i - limbs] : 0;
}

/* (high * 2^64 + low) / 2^bits, rounded to odd. */
static uint64_t shift_pair_right(uint64_t high, uint64_t low, int bits) {
    if (bits >= 64) return shift_pair_right(0, high, bits - 64) | (low != 0);
    if (bits == 0) return low;
    return high << (64 - bits) | low >> bits | (low << (64 - bits) != 0);
}

static uint64_t shift_right(const big_number *number, int bits) {
    int first = bits / 32;
    bool lost = false;
    for (int i = 0; i < first; i++) lost |= limb_at(number, i) != 0;
    uint64_t low = limb_at(number, first + 1) << 32 | limb_at(number, first);
    return shift_pair_right(limb_at(number, first + 2), low, bits % 32) | lost;
}

uint64_t etho_big_scale(big_number *number, int twos, int tens) {
    int divisions = tens < 0 ? (FIVES_IN_LIMB - 1 - tens) / FIVES_IN_LIMB : 0;
    for (int fives = tens + divisions * FIVES_IN_LIMB; fives > 0; fives -= FIVES_IN_LIMB) {
        etho_big_multiply_add(number, POWERS_OF_FIVE[MIN(fives, FIVES_IN_LIMB)], 0);
    }
    int shift = twos + tens;
    if (shift > 0) shift_left(number, shift);
    bool lost = false;
    for (int i = 0; i < divisions; i++) lost |= divide_by_limb_of_fives(number);
    return shift_right(number, MAX(-shift, 0)) | lost;
}

static uint64_t high_half_of_product(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
}

uint64_t etho_scale(uint64_t number, int twos, int tens) {
    int shift = twos + tens;
    /* Values of everyday size need only one product of 128 bits. */
    if (tens >= 0 && tens <= FIVES_IN_WORD && shift <= 0) {
        uint64_t fives = (uint64_t)POWERS_OF_FIVE[tens / 2] * POWERS_OF_FIVE[tens - tens / 2];
        return shift_pair_right(high_half_of_product(number, fives), number * fives, -shift);
    }
    big_number big;
    for (big.count = 0; number; number >>= 32) big.limbs[big.count++] = (uint32_t)number;
    return etho_big_scale(&big, twos, tens);
}

/* Etho's own transcendental functions, within 2 ulp. They use only operations that IEEE 754 fixes, so under
 * -ffp-contract=off and in float mode they give the same bits everywhere, apart from the sign and payload of a NaN.
 * Angles are in degrees. Special cases are C's: sin and cos give the zeros of sinpi and cospi. */
#ifndef ETHO_BASE_MATHS_H
#define ETHO_BASE_MATHS_H

#include "base/float_bits.h"

#include <stdbool.h>

double etho_sin(double degrees);
double etho_cos(double degrees);
double etho_atan2(double y, double x);
double etho_exp(double x);
double etho_ln(double x);
double etho_pow(double x, double y);

/* The float functions have no branches, tables or calls, so that a loop over one is vectorised. Their polynomials are
 * Chebyshev fits over the ranges stated. */

#define MATHS_SIGN 0x80000000u
#define MATHS_INFINITY 0x7F800000u
#define MATHS_NAN 0x7FC00000u

/* Adding one of these rounds a small number to a whole one, which the low bits of the sum then hold. */
#define MATHS_FLOAT_ROUNDER 12582912.0f
#define MATHS_DOUBLE_ROUNDER 6755399441055744.0

/* ln 2 in two parts. The first is short, so its product with an exponent is exact. */
#define MATHS_LN2_HIGH 0.693145751953125f
#define MATHS_LN2_LOW 1.42860682e-6f

/* A compiler may turn ?: into a jump, but not a mask. */
MATHS_INLINE float maths_pick(bool condition, float yes, float no) {
    uint32_t mask = 0u - (uint32_t)condition;
    return float_from_bits((float_bits(yes) & mask) | (float_bits(no) & ~mask));
}

MATHS_INLINE float maths_magnitude(float x) { return float_from_bits(float_bits(x) & ~MATHS_SIGN); }

/* Negates x if the top bit of `sign` is set. */
MATHS_INLINE float maths_flip(float x, uint32_t sign) { return float_from_bits(float_bits(x) ^ (sign & MATHS_SIGN)); }

/* An angle below 2^20 in size that differs from `size` by whole turns, exactly. NaN for infinity. */
MATHS_INLINE float maths_drop_turns(float size) {
    /* 45 divides 2^12 - 1, so a multiple of 8 keeps its angle when its exponent drops by 12. Floats from 2^26 are
     * such multiples. Times 43 / 512 divides by 12. */
    int32_t spare = (int32_t)(float_bits(size) >> 23) - (127 + 26);
    uint32_t dozens = (uint32_t)(spare > 0 ? spare : 0) * 43 >> 9;
    float below_2_38 = float_from_bits(float_bits(size) - dozens * (12u << 23));
    const float turns = 360.0f * 4096.0f;
    float count = below_2_38 * (1.0f / turns) + MATHS_FLOAT_ROUNDER - MATHS_FLOAT_ROUNDER;
    return below_2_38 - count * turns + (size - size);
}

/* The sine of size + 90 * quarters_ahead, for a size that is not negative. A zero comes out as +0. */
MATHS_INLINE float maths_wave(float size, uint32_t quarters_ahead) {
    float angle = maths_drop_turns(size);
    float rounded = angle * (1.0f / 90.0f) + MATHS_FLOAT_ROUNDER;
    uint32_t quarters = float_bits(rounded) + quarters_ahead;
    float r = angle - (rounded - MATHS_FLOAT_ROUNDER) * 90.0f, z = r * r; /* |r| <= 45.2 */
    /* r / 64 is exact and is most of the sine, so the rounding errors of the rest hardly count. */
    float sine_rest = ((-9.62047978e-17f * z + 1.3493877e-11f) * z - 8.86095279e-7f) * z + 0.0018282925f;
    float cosine_rest = ((2.10615138e-19f * z - 3.92545798e-14f) * z + 3.86632237e-9f) * z - 0.000152308712f;
    float value = maths_pick(quarters & 1, 1.0f + z * cosine_rest, r * (1.0f / 64.0f) + r * sine_rest);
    return maths_flip(value, quarters << 30) + 0.0f;
}

MATHS_INLINE float maths_sin(float degrees) {
    return maths_flip(maths_wave(maths_magnitude(degrees), 0), float_bits(degrees));
}

MATHS_INLINE float maths_cos(float degrees) { return maths_wave(maths_magnitude(degrees), 1); }

/* The arctangent of rise / run, for 0 <= rise <= run. */
MATHS_INLINE float maths_octant_angle(float rise, float run) {
    /* 64 times the slope is most of the angle. Scaling before dividing keeps the bits of a denormal slope. */
    bool large = run > 1.0f;
    float rough = (rise * maths_pick(large, 1.0f, 64.0f)) / (run * maths_pick(large, 1.0f / 64.0f, 1.0f));
    float z = rough * rough * (1.0f / 4096.0f); /* 0 <= z <= 1 */
    float rest = (((-0.00152296666f * z + 0.00938903168f) * z - 0.0271724015f) * z + 0.0511092283f) * z;
    rest = (((rest - 0.0747506246f) * z + 0.0978714079f) * z - 0.127662301f) * z;
    rest = ((rest + 0.179032087f) * z - 0.298415005f) * z - 0.10475345f;
    return maths_pick(rise == run, maths_pick(run == 0.0f, 0.0f, 45.0f), rough + rough * rest);
}

MATHS_INLINE float maths_atan2(float y, float x) {
    float height = maths_magnitude(y), width = maths_magnitude(x);
    bool steep = height > width, left = float_bits(x) >> 31;
    float angle = maths_octant_angle(maths_pick(steep, width, height), maths_pick(steep, height, width));
    float axis = maths_pick(steep, 90.0f, maths_pick(left, 180.0f, 0.0f));
    return maths_flip(axis + maths_flip(angle, float_bits(x) ^ (uint32_t)steep << 31), float_bits(y));
}

MATHS_INLINE float maths_exp(float x) {
    x = maths_pick(x > 89.0f, 89.0f, maths_pick(x < -104.0f, -104.0f, x));
    float rounded = x * 1.44269504f + MATHS_FLOAT_ROUNDER, twos = rounded - MATHS_FLOAT_ROUNDER;
    float r = x - twos * MATHS_LN2_HIGH - twos * MATHS_LN2_LOW; /* |r| <= 0.347 */
    float rest = (((0.00139267766f * r + 0.0083632553f) * r + 0.0416665487f) * r + 0.166665763f) * r + 0.5f;
    /* 2^twos may be out of range, so it comes as two factors, each with half of a doubly biased exponent. */
    uint32_t biased = float_bits(rounded) - float_bits(MATHS_FLOAT_ROUNDER) + 2 * 127, half = biased >> 1;
    return (1.0f + (r + r * r * rest)) * float_from_bits(half << 23) * float_from_bits((biased - half) << 23);
}

/* Splits a size into mantissa * 2^twos, with the mantissa within a factor of sqrt 2 of 1. The mantissa is always
 * finite: `twos` is what becomes infinite or NaN when the logarithm does. */
MATHS_INLINE float maths_mantissa(float size, float *twos) {
    const uint32_t root_half = 0x3F3504F3u, one = 0x3F800000u;
    const float infinity = float_from_bits(MATHS_INFINITY);
    bool denormal = size < 1.17549435e-38f;
    uint32_t shifted = float_bits(size * maths_pick(denormal, 8388608.0f, 1.0f)) + (one - root_half);
    float exponent = (float)(int32_t)(shifted >> 23) - maths_pick(denormal, 127.0f + 23.0f, 127.0f);
    *twos = maths_pick(size == 0.0f, -infinity, maths_pick(size < infinity, exponent, size));
    return float_from_bits((shifted & 0x007FFFFFu) + root_half);
}

MATHS_INLINE float maths_ln(float x) {
    float twos, f = maths_mantissa(x, &twos) - 1.0f;
    /* ln(1 + f) is 2 atanh(s), and 2s is f - s * f, which leaves the exact f as the main term. */
    float s = f / (2.0f + f), z = s * s; /* z <= 0.02944 */
    float rest = ((0.295800447f * z + 0.39988777f) * z + 0.666666865f) * z;
    float result = twos * MATHS_LN2_HIGH + (f - (s * (f - rest) - twos * MATHS_LN2_LOW));
    return maths_pick(x < 0.0f, float_from_bits(MATHS_NAN), result);
}

/* size^y. The power multiplies the error of the logarithm by up to 150, hence doubles. They leave an error far below
 * half an ulp, so a result that a float can hold is exact. */
MATHS_INLINE float maths_positive_pow(float size, float y) {
    float twos;
    double mantissa = maths_mantissa(size, &twos);
    double s = (mantissa - 1.0) / (mantissa + 1.0), z = s * s; /* z <= 0.02944 */
    double series = (0.3407139976906581 * z + 0.41167366555365853) * z + 0.5770835675908139;
    series = (series * z + 0.9617966734437802) * z + 2.8853900817899927;
    double power = (double)y * ((double)twos + s * series);

    double rounded = power + MATHS_DOUBLE_ROUNDER, r = power - (rounded - MATHS_DOUBLE_ROUNDER); /* |r| <= 0.5 */
    double rest = ((1.529737104708718e-5 * r + 0.0001546144590337623) * r + 0.0013333502238967467) * r;
    rest = (((rest + 0.009618056675512809) * r + 0.055504108840193675) * r + 0.24022650922302874) * r;
    double scale = double_from_bits((double_bits(rounded) + 1023) << 52);
    float result = (float)((1.0 + r * (rest + 0.693147180559934)) * scale), rough_power = (float)power;
    result = maths_pick(rough_power < -200.0f, 0.0f, result);
    return maths_pick(rough_power > 200.0f, float_from_bits(MATHS_INFINITY), result);
}

MATHS_INLINE float maths_pow(float x, float y) {
    float size = maths_magnitude(x), y_size = maths_magnitude(y);
    const float infinity = float_from_bits(MATHS_INFINITY);
    float small_y = maths_pick(y_size < 16777216.0f, y_size, 0.0f); /* Larger floats are all even. */
    int32_t whole_y = (int32_t)small_y;
    bool fractional = (float)whole_y != small_y;

    float result = maths_pick((size == 1.0f) & (y_size == infinity), 1.0f, maths_positive_pow(size, y));
    result = maths_pick(fractional, result, maths_flip(result, float_bits(x) & (uint32_t)whole_y << 31));
    result = maths_pick(fractional & (x < 0.0f) & (size < infinity), float_from_bits(MATHS_NAN), result);
    return maths_pick((y == 0.0f) | (x == 1.0f), 1.0f, result);
}

#endif

/* Floats and doubles as their bits, and back. */
#ifndef ETHO_BASE_FLOAT_BITS_H
#define ETHO_BASE_FLOAT_BITS_H

#include <stdint.h>
#include <string.h>

/* A call left in a loop would keep it from being vectorised. */
#ifdef _MSC_VER
#define MATHS_INLINE static __forceinline
#elif defined(__GNUC__)
#define MATHS_INLINE static inline __attribute__((always_inline))
#else
#define MATHS_INLINE static inline
#endif

MATHS_INLINE uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

MATHS_INLINE float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

MATHS_INLINE uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

MATHS_INLINE double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif

#include "kernels/kernels.h"

#ifdef ETHO_X86_KERNELS
#include "kernels/target.h"

#include <immintrin.h>

TARGET_BEGIN("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt")

#define LANES 16
typedef __m512i native_vector;

MATHS_INLINE uint64_t mask_bits(native_vector a, native_vector b, native_vector c, native_vector d) {
    return (uint64_t)_mm512_movepi32_mask(a) | (uint64_t)_mm512_movepi32_mask(b) << 16 |
           (uint64_t)_mm512_movepi32_mask(c) << 32 | (uint64_t)_mm512_movepi32_mask(d) << 48;
}

#define KERNEL_SET etho_kernels_avx512
#define KERNEL_NAME "avx512"
#include "kernels/kernels.inc"

TARGET_END
#endif

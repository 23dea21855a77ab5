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

MATHS_INLINE uint32_t lane_bits(native_vector of) { return _mm512_movepi32_mask(of); }

MATHS_INLINE native_vector gather(const uint32_t *column, const uint16_t *rows) {
    return _mm512_i32gather_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)rows)), column, 4);
}

#define SHUFFLE_BYTES(bytes, order) _mm_shuffle_epi8((__m128i)(bytes), (__m128i)(order))
#define KERNEL_SET etho_kernels_avx512
#define KERNEL_NAME "avx512"
#include "kernels/kernels.inc"

TARGET_END
#endif

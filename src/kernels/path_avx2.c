#include "kernels/kernels.h"

#ifdef ETHO_X86_KERNELS
#include "kernels/target.h"

#include <immintrin.h>

TARGET_BEGIN("avx2,bmi,bmi2,popcnt")

#define LANES 8
typedef __m256i native_vector;

MATHS_INLINE uint64_t mask_bits(native_vector a, native_vector b, native_vector c, native_vector d) {
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    /* Packing works within each half of a vector. */
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

MATHS_INLINE uint32_t lane_bits(native_vector of) { return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(of)); }

#define SHUFFLE_BYTES(bytes, order) _mm_shuffle_epi8((__m128i)(bytes), (__m128i)(order))
#define KERNEL_SET etho_kernels_avx2
#define KERNEL_NAME "avx2"
#include "kernels/kernels.inc"

TARGET_END
#endif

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

#define KERNEL_SET etho_kernels_avx2
#define KERNEL_NAME "avx2"
#include "kernels/kernels.inc"

TARGET_END
#endif

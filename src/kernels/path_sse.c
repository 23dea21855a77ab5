#include "kernels/kernels.h"

#ifdef ETHO_X86_KERNELS
#include "kernels/target.h"

#include <immintrin.h>

TARGET_BEGIN("sse4.2,popcnt")

#define LANES 4
typedef __m128i native_vector;

MATHS_INLINE uint64_t mask_bits(native_vector a, native_vector b, native_vector c, native_vector d) {
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d)));
}

MATHS_INLINE uint32_t lane_bits(native_vector of) { return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(of)); }

#define SHUFFLE_BYTES(bytes, order) _mm_shuffle_epi8((__m128i)(bytes), (__m128i)(order))
#define KERNEL_SET etho_kernels_sse
#define KERNEL_NAME "sse"
#include "kernels/kernels.inc"

TARGET_END
#endif

#include "kernels/kernels.h"

#ifdef ETHO_X86_KERNELS
#include "kernels/target.h"

#include <immintrin.h>

TARGET_BEGIN("avx512f,avx512vl,avx512bw,avx512dq,avx512vbmi2,bmi,bmi2,popcnt")

#define LANES 16
typedef __m512i native_vector;

MATHS_INLINE uint64_t mask_bits(native_vector a, native_vector b, native_vector c, native_vector d) {
    __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
    /* Packing works within each quarter of a vector. */
    return _mm512_movepi8_mask(
        _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), bytes));
}

/* A list's words are loaded one by one, so half a vector at a time is enough. */
#define LIST_LANES 8
#define LIST_VECTOR __m256i
MATHS_INLINE uint32_t lane_bits(LIST_VECTOR of) { return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(of)); }

#define HAS_MASKS

MATHS_INLINE void store_masked(uint32_t *to, const uint32_t *words, uint32_t bits) {
    _mm512_mask_storeu_epi32(to, (__mmask16)bits, _mm512_loadu_si512(words));
    _mm512_mask_storeu_epi32(to + LANES, (__mmask16)(bits >> LANES), _mm512_loadu_si512(words + LANES));
}

MATHS_INLINE void list_group(uint64_t bits, size_t first, uint16_t *rows) {
#define EIGHT_LANES(from) (long long)(0x0706050403020100 + (from)*0x0101010101010101)
    const __m512i lanes = _mm512_setr_epi64(EIGHT_LANES(0), EIGHT_LANES(8), EIGHT_LANES(16), EIGHT_LANES(24),
                                            EIGHT_LANES(32), EIGHT_LANES(40), EIGHT_LANES(48), EIGHT_LANES(56));
    const __m512i chosen = _mm512_mask_compress_epi8(lanes, bits, lanes), base = _mm512_set1_epi16((short)first);
    _mm512_storeu_si512(rows, _mm512_add_epi16(base, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(chosen))));
    if (__builtin_popcountll(bits) > 32)
        _mm512_storeu_si512(rows + 32,
                            _mm512_add_epi16(base, _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(chosen, 1))));
}

#define SHUFFLE_BYTES(bytes, order) _mm_shuffle_epi8((__m128i)(bytes), (__m128i)(order))
#define KERNEL_SET etho_kernels_avx512
#define KERNEL_NAME "avx512"
#include "kernels/kernels.inc"

TARGET_END
#endif

#include "kernels/kernels.h"

#ifdef ETHO_NEON_KERNELS
#include <arm_neon.h>

#define LANES 4
typedef uint32x4_t native_vector;

MATHS_INLINE uint64_t mask_bits(native_vector a, native_vector b, native_vector c, native_vector d) {
    const uint16x8_t weights = {1, 2, 4, 8, 16, 32, 64, 128};
    uint16x8_t low = vandq_u16(vcombine_u16(vmovn_u32(a), vmovn_u32(b)), weights);
    uint16x8_t high = vandq_u16(vcombine_u16(vmovn_u32(c), vmovn_u32(d)), weights);
    return vaddvq_u16(vorrq_u16(low, vshlq_n_u16(high, 8)));
}

MATHS_INLINE uint32_t lane_bits(native_vector of) { return vaddvq_u32(vandq_u32(of, (native_vector){1, 2, 4, 8})); }

#define SHUFFLE_BYTES(bytes, order) vqtbl1q_u8((uint8x16_t)(bytes), (uint8x16_t)(order))
#define KERNEL_SET etho_kernels_neon
#define KERNEL_NAME "neon"
#include "kernels/kernels.inc"
#endif

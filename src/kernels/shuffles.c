/* For each set of eight bits, the byte shuffle that brings those of eight 16-bit rows to the front. */
#include "kernels/kernels.h"

#if defined(ETHO_X86_KERNELS) || defined(ETHO_NEON_KERNELS)
#define COUNT(bits) ((0x08040201u * (uint64_t)(bits) >> 3 & 0x11111111u) % 15)
#define PLACE(bits, row) COUNT((bits) & ((1u << (row)) - 1))
#define ROW(bits, half, row)                                  \
    (((bits) >> (row)&1) * (PLACE(bits, row) / 4 == (half)) * \
     ((uint64_t)(0x0100 + 0x0202 * (row)) << PLACE(bits, row) % 4 * 16))
#define FOUR_ROWS(bits, half, row) \
    (ROW(bits, half, row) + ROW(bits, half, (row) + 1) + ROW(bits, half, (row) + 2) + ROW(bits, half, (row) + 3))
#define SHUFFLE(bits) \
    { FOUR_ROWS(bits, 0, 0) + FOUR_ROWS(bits, 0, 4), FOUR_ROWS(bits, 1, 4) }
#define SHUFFLES_4(bits) SHUFFLE(bits), SHUFFLE((bits) + 1), SHUFFLE((bits) + 2), SHUFFLE((bits) + 3)
#define SHUFFLES_16(bits) SHUFFLES_4(bits), SHUFFLES_4((bits) + 4), SHUFFLES_4((bits) + 8), SHUFFLES_4((bits) + 12)
#define SHUFFLES_64(bits) \
    SHUFFLES_16(bits), SHUFFLES_16((bits) + 16), SHUFFLES_16((bits) + 32), SHUFFLES_16((bits) + 48)

_Alignas(16) const uint64_t etho_row_shuffles[256][2] = {SHUFFLES_64(0), SHUFFLES_64(64), SHUFFLES_64(128),
                                                         SHUFFLES_64(192)};
#endif

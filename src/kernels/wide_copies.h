/* Services are compiled for any processor. One whose loops gain from wider vectors has a second copy for AVX2: a
 * function marked WIDE_COPY that only calls the first. */
#ifndef ETHO_KERNELS_WIDE_COPIES_H
#define ETHO_KERNELS_WIDE_COPIES_H

#include "kernels/kernels.h"

#ifdef ETHO_X86_KERNELS
#define WIDE_COPY __attribute__((target("avx2,bmi,bmi2,popcnt"), flatten))
#else
#define WIDE_COPY
#endif

/* Whether to call that copy, for so many items. */
static inline bool runs_widely(const runner *in, size_t count) {
#ifdef ETHO_X86_KERNELS
    return count > FEW_ROWS && (in->kernels == &etho_kernels_avx2 || in->kernels == &etho_kernels_avx512);
#else
    (void)in, (void)count;
    return false;
#endif
}

#endif

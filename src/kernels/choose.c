/* Chooses a code path by what the processor has. */
#include "kernels/kernels.h"

#include <string.h>

enum { MAX_PATHS = 4 };

/* Best first. */
static size_t available_paths(const kernel_set *paths[MAX_PATHS]) {
    size_t count = 0;
#if defined(ETHO_X86_KERNELS)
    bool sse = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    bool avx2 =
        sse && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    /* Processors that have AVX-512 without VBMI2 lower their clock for it. */
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vbmi2");
    if (avx512) paths[count++] = &etho_kernels_avx512;
    if (avx2) paths[count++] = &etho_kernels_avx2;
    if (sse) paths[count++] = &etho_kernels_sse;
#elif defined(ETHO_NEON_KERNELS)
    paths[count++] = &etho_kernels_neon;
#endif
    paths[count++] = &etho_kernels_scalar;
    return count;
}

const kernel_set *etho_kernels_find(const char *name) {
    const kernel_set *paths[MAX_PATHS];
    size_t count = available_paths(paths);
    for (size_t i = 0; i < count; i++)
        if (!name || strcmp(paths[i]->name, name) == 0) return paths[i];
    return NULL;
}

const char *etho_kernels_name(const kernel_set *kernels) { return kernels->name; }

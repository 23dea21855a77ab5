/* Compile this file as C11 or later, with etho.h beside it. It needs no flags, but use -O2 or -O3 for speed. */

#if (defined(__linux__) || defined(__wasi__)) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

/* A fused multiply-add rounds once, so contraction would make results depend on the compiler and the CPU. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off", "no-math-errno", "no-trapping-math")
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic")
#endif
#elif defined(_MSC_VER)
#pragma float_control(precise, on)
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif

/* On Windows, gcc may spill AVX registers with aligned moves to a stack that is not aligned for them. */
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__) && !defined(ETHO_SCALAR_ONLY)
#define ETHO_SCALAR_ONLY
#endif

/* Compilers overlook a header's unused inline functions only while it is a file of its own. */
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#endif

#include "etho.h"

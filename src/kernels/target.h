/* Compiles the rest of a file for an instruction set, so that the library needs no flags of its own for each file. */
#ifndef ETHO_KERNELS_TARGET_H
#define ETHO_KERNELS_TARGET_H

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

#ifdef __clang__
#define TARGET_BEGIN(features) PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TARGET_END PRAGMA(clang attribute pop)
#else
#define TARGET_BEGIN(features) PRAGMA(GCC push_options) PRAGMA(GCC target features)
#define TARGET_END PRAGMA(GCC pop_options)
#endif

#endif

/* Rounding, flushing and traps belong to a thread, and hosts change them. Arithmetic goes between an enter and a
 * leave, where it rounds to nearest, keeps denormals and never traps. A compiler may move arithmetic on locals past
 * either, so keep the work in a function that reads and writes memory. */
#ifndef ETHO_BASE_FLOAT_MODE_H
#define ETHO_BASE_FLOAT_MODE_H

#include <float.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Etho needs IEEE arithmetic: build it without fast-math"
#endif
#if (defined(__i386__) && !defined(__SSE2_MATH__)) || (defined(_M_IX86_FP) && _M_IX86_FP < 2) || FLT_EVAL_METHOD == 2
#error "x87 arithmetic rounds twice: build Etho with -msse2 -mfpmath=sse or /arch:SSE2"
#endif

typedef uint64_t float_mode;

/* FLOAT_MODE_BITS are the bits of the control register that affect arithmetic, and FLOAT_MODE_IEEE is their value. */
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
#define FLOAT_MODE_BITS 0xFFC0u /* MXCSR without its sticky flags. */
#define FLOAT_MODE_IEEE 0x1F80u
static inline float_mode float_mode_read(void) { return _mm_getcsr(); }
static inline void float_mode_write(float_mode mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FLOAT_MODE_BITS 0x03C09F07u /* FPCR: default NaN, flushing, rounding, traps and alternate handling. */
#define FLOAT_MODE_IEEE 0u
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
static inline float_mode float_mode_read(void) { return (float_mode)_ReadStatusReg(ARM64_FPCR); }
static inline void float_mode_write(float_mode mode) { _WriteStatusReg(ARM64_FPCR, (__int64)mode); }
#else
static inline float_mode float_mode_read(void) {
    float_mode mode;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void float_mode_write(float_mode mode) { __asm__ __volatile__("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif
#else /* WebAssembly has one mode. Other processors are trusted to be in their default. */
#define FLOAT_MODE_BITS 0u
#define FLOAT_MODE_IEEE 0u
static inline float_mode float_mode_read(void) { return 0; }
static inline void float_mode_write(float_mode mode) { (void)mode; }
#endif

/* Returns the host's mode, for float_mode_leave. Writing the register is slow, so the usual mode is left alone. */
static inline float_mode float_mode_enter(void) {
    float_mode host = float_mode_read();
    if ((host & FLOAT_MODE_BITS) != FLOAT_MODE_IEEE) {
        float_mode_write((host & ~(float_mode)FLOAT_MODE_BITS) | FLOAT_MODE_IEEE);
    }
    return host;
}

static inline void float_mode_leave(float_mode host) {
    if ((host & FLOAT_MODE_BITS) != FLOAT_MODE_IEEE) float_mode_write(host);
}

#endif

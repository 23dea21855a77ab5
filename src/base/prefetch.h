/* A hint that memory will soon be used. It is never a read, so any address will do. */
#ifndef ETHO_BASE_PREFETCH_H
#define ETHO_BASE_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

static inline void prefetch_bytes(const void *start, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)start + at)); /* NOLINT(performance-no-int-to-ptr) */
#else
    (void)start;
    (void)bytes;
#endif
}

/* Into the outer caches only, from that far beyond `base`. */
static inline void prefetch_for_later(const void *base, size_t offset, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)base + offset + at), 0, 2); /* NOLINT(performance-no-int-to-ptr) */
#else
    (void)base;
    (void)offset;
    (void)bytes;
#endif
}

#endif

/* A hint that memory will soon be used. It is never a read, so any address will do. */
#ifndef ETHO_RUN_PREFETCH_H
#define ETHO_RUN_PREFETCH_H

#include <stddef.h>

static inline void prefetch_bytes(const void *start, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)start + at);
#else
    (void)start;
    (void)bytes;
#endif
}

#endif

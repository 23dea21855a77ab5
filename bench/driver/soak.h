/* A long run, with snapshots and reloads on the way. */
#ifndef BENCH_SOAK_H
#define BENCH_SOAK_H

#include "driver/session.h"

typedef struct soak_report {
    uint32_t ticks;
    double median, slow;            /* A tick's processor seconds; `slow` is the 99th percentile. */
    size_t early_bytes, late_bytes; /* The most held in the second quarter of the run, and in the last. */
} soak_report;

/* Ends at whichever comes first. */
soak_report soak(session *s, uint32_t most_ticks, double most_seconds);

#endif

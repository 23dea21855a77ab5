/* What the leaves give on both sides, from the agent's seed plus the tick, and how both sides are measured. */
#ifndef ETHO_BENCH_BTCPP_LEAVES_H
#define ETHO_BENCH_BTCPP_LEAVES_H

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { RATE = 30, WARM_UP = 40, REPEATS = 5 };

static inline bool always(uint32_t phase) { return (void)phase, true; }
static inline bool often(uint32_t phase) { return phase % 7 != 0; }
static inline bool rarely(uint32_t phase) { return phase % 53 == 0; }
static inline bool brief_ends(uint32_t phase) { return phase % 3 == 0; }
static inline bool long_ends(uint32_t phase) { return phase % 41 == 0; }
static inline bool action_succeeds(uint32_t phase) { return phase % 5 != 0; }

static inline size_t bytes_held(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

/* Prints the best processor time of a tick, the bytes held since `before`, and the calls of leaves. */
static inline void measure(void (*step)(void *), void *context, long ticks, size_t before, const uint64_t *calls) {
    for (int tick = 0; tick < WARM_UP; tick++) step(context);
    double best = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        clock_t start = clock();
        for (long tick = 0; tick < ticks; tick++) step(context);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC / (double)ticks;
        if (!repeat || seconds < best) best = seconds;
    }
    size_t held = bytes_held() - before;
    printf("%g %zu %llu\n", best, held, (unsigned long long)*calls);
}

#endif

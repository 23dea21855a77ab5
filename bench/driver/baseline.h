/* What the driver expects of a baseline: a shared library that does a workload's job in plain C. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include <stdint.h>

typedef struct baseline {
    void (*start)(uint32_t agents);
    void (*run)(int32_t first_tick, int32_t ticks);
    /* A living agent, or NULL past the last. It begins with the Etho kind's variables, less references and lists.
     * A baseline that finds touching pairs gives those instead, as two uint32_t ids with the lower first. */
    const void *(*agent)(uint32_t index);
} baseline;

/* The barrier makes each tick finish in memory, so the compiler cannot merge ticks or reorder the loops. */
#define EXPORT_BASELINE(start, step, agent)                                  \
    static void run_ticks(int32_t first_tick, int32_t ticks) {               \
        for (int32_t tick = first_tick; tick < first_tick + ticks; tick++) { \
            step(tick);                                                      \
            __asm__ volatile("" ::: "memory");                               \
        }                                                                    \
    }                                                                        \
    const baseline exported_baseline = {start, run_ticks, agent}

#endif

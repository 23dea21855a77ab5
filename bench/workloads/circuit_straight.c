/* Straight-line code for one circuit. The file STATEMENTS computes every block of `s`, and then stores them all. */
#include "driver/baseline.h"
#include "workloads/circuit.h"

static void step(int32_t tick) {
    (void)tick;
    for (board *b = boards, *end = boards + count; b < end; b++) {
        float *s = b->signals;
#include STATEMENTS
    }
}

EXPORT_BASELINE(start_boards, step, agent);

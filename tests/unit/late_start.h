#ifndef ETHO_TESTS_LATE_START_H
#define ETHO_TESTS_LATE_START_H

#include "etho/world.h"

/* Puts an empty world's clock forward, as if it had run for so many ticks. */
#ifdef __cplusplus
extern "C"
#endif
    void
    start_late(etho_world *world, uint64_t tick);

#endif

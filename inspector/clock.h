#ifndef ETHO_INSPECTOR_CLOCK_H
#define ETHO_INSPECTOR_CLOCK_H

#include <time.h>

/* Since some fixed moment. */
static inline double etho_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline struct timespec etho_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

#endif

/* How fast a run goes: the progress line, and `--stats`. A tick can cost less than reading the clock, so that is done
 * only every so many ticks. */
#ifndef ETHO_CLI_PACE_H
#define ETHO_CLI_PACE_H

#include "common/console.h"

#include <etho/etho.h>

typedef struct pace {
    uint64_t ticks, agent_ticks; /* The caller counts these. */
    uint64_t stride;             /* How many ticks to run before the next call of pace_show_progress. */
    bool is_exact;               /* Pauses are timed, and `step_seconds` is kept. */
    double step_seconds, started, resumed, last_read, last_refresh;
} pace;

void pace_start(pace *timing, bool is_exact);
/* What lies between these two, such as printing, does not count as time spent on ticks. */
void pace_pause(pace *timing);
void pace_resume(pace *timing);

/* A few times a second, writes out what has been printed, and on a long run shows how far it has come. */
void pace_show_progress(pace *timing, console *io, const etho_world *world, uint64_t last_tick);
void pace_print_stats(const pace *timing, text *to, const etho_world *world);

#endif

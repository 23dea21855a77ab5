/* How fast a run goes: the progress line, and `--stats`. */
#ifndef ETHO_CLI_PACE_H
#define ETHO_CLI_PACE_H

#include "options/run_options.h"

typedef struct pace {
    double step_seconds; /* Inside steps alone, without printing. */
    double agent_ticks;
    double last_step_end, last_refresh;
} pace;

/* Steps the world, and times it. */
etho_status pace_step(pace *timing, etho_world *world);
/* A few times a second, writes out what has been printed, and on a long run shows how far it has come. */
void pace_show_progress(pace *timing, console *io, const etho_world *world, const run_options *options);
void pace_print_stats(const pace *timing, text *to, const etho_world *world);

#endif

/* When ticks run: as fast as they can, or by the clock. */
#ifndef ETHO_CLI_DRIVERS_H
#define ETHO_CLI_DRIVERS_H

#include "run/simulation.h"

/* Without a window. */
exit_status drive_unseen(simulation *run);

/* Keeps ticks to the world's rate times `--speed`. Start it zeroed. */
typedef struct metronome {
    double next_beat;
} metronome;

/* Whether a tick is due, which it then counts as run. A run that has fallen far behind does not make up for it. */
bool metronome_beats(metronome *clock, const simulation *run);
/* Until the next tick is due, but not so long that keys or edits would wait. */
void metronome_sleep(const metronome *clock);

/* What a run that someone is watching does between ticks: reload on a save, and show new faults and all output. */
exit_status attend(simulation *run);

#endif

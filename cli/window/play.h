/* `etho play`: runs ticks by the clock, in a window. */
#ifndef ETHO_CLI_PLAY_H
#define ETHO_CLI_PLAY_H

#include "run/simulation.h"

exit_status drive_in_window(simulation *run);

#endif

/* One run of a program, from compiling it to its last table. */
#ifndef ETHO_CLI_SIMULATION_H
#define ETHO_CLI_SIMULATION_H

#include "common/problems.h"
#include "options/run_options.h"

typedef enum ending {
    RUN_FINISHED,     /* Perhaps with faults. */
    RUN_OUT_OF_TICKS, /* It was to go on until no agent was left, but used up `ticks` first. */
    RUN_NOT_COMPILED,
    RUN_BROKE_OFF, /* Memory ran out, or a limit refused what the options ask for. */
    RUN_WRONG_CALL
} ending;

ending simulate(console *io, const run_options *options, problems *found);

#endif

/* Finds the mistakes in the options that only the program can show, before a long run is spent on them. */
#ifndef ETHO_CLI_PREFLIGHT_H
#define ETHO_CLI_PREFLIGHT_H

#include "options/run_options.h"

/* Destroy `*world` whatever this returns. */
exit_status create_checked_world(console *io, const run_options *options, etho_program *program, etho_world **world);

#endif

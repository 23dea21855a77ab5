/* Finds the mistakes in the options that only the program or the disk can show, before a long run is spent on them. */
#ifndef ETHO_CLI_PREFLIGHT_H
#define ETHO_CLI_PREFLIGHT_H

#include "options/run_options.h"

exit_status check_output_paths(console *io, const run_options *options);
exit_status check_against_world(console *io, const run_options *options, etho_world *world);

#endif

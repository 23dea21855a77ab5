#ifndef ETHO_CLI_STUDIO_H
#define ETHO_CLI_STUDIO_H

#include "options/run_options.h"

/* Serves the page until Ctrl-C. */
exit_status run_studio(console *io, const run_options *options);

#endif

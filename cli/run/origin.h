/* Where the world of a run comes from: a program, a snapshot or a recording; and later an edit of the program. */
#ifndef ETHO_CLI_ORIGIN_H
#define ETHO_CLI_ORIGIN_H

#include "run/simulation.h"

/* With `--watch`, this also learns which files to watch. NULL if it does not compile. */
etho_program *compile_program(simulation *run, problems *found);
/* Sets `run->world`. `program` is NULL if the snapshot or recording is to supply it. */
exit_status open_world(simulation *run, etho_program *program);
/* An edit that is refused is reported, changes nothing, and is no failure. */
exit_status reload_edited_program(simulation *run);

#endif

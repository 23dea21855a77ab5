#ifndef ETHO_CLI_FIRST_AGENTS_H
#define ETHO_CLI_FIRST_AGENTS_H

#include "common/console.h"

#include <etho/etho.h>

/* So that an empty world has something to watch: spawns one agent of each kind that the program never spawns. */
exit_status spawn_first_agents(console *io, etho_world *world);

#endif

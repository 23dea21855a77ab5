/* Worlds that start with no agents. */
#ifndef ETHO_CLI_FIRST_AGENTS_H
#define ETHO_CLI_FIRST_AGENTS_H

#include "common/console.h"

#include <etho/etho.h>

/* So that an empty world has something to watch: spawns one agent of each kind that the program never spawns. */
exit_status spawn_first_agents(console *io, etho_world *world);
/* Tells the user of a new, empty world that nothing will fill. */
void note_if_nobody_comes(console *io, const etho_world *world);

#endif

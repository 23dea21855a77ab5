/* The tables that a run can end with. */
#ifndef ETHO_CLI_TABLES_H
#define ETHO_CLI_TABLES_H

#include "options/run_options.h"

/* `--dump`: the variables of all agents of a kind, as CSV. */
exit_status dump_print(console *io, etho_world *world, const char *kind_name);

/* `--count`: how many agents hold each value of a variable. The check tells before a run whether that will work. */
exit_status tally_check(console *io, etho_world *world, count_option wanted);
exit_status tally_print(console *io, etho_world *world, count_option wanted);

#endif

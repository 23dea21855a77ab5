/* Asking a world for things that the user has named, and putting its answers and refusals into words. */
#ifndef ETHO_CLI_LOOKUP_H
#define ETHO_CLI_LOOKUP_H

#include "common/console.h"

#include <etho/etho.h>

typedef LIST(etho_agent) agent_list;
typedef LIST(etho_kind) kind_list;
typedef LIST(etho_variable) variable_list;

/* Prints the world's reason, after `context`, unless `status` is ETHO_OK. */
exit_status report_status(console *io, const etho_world *world, etho_status status, const char *context);
/* The same for a call that makes a world. */
exit_status report_creation(console *io, etho_status status);
exit_status start_new_world(console *io, etho_program *program, etho_world_def def, etho_world **world);

/* Knows "world" too. */
etho_status find_kind_or_world(etho_world *world, const char *name, etho_kind *kind);
/* By id. */
agent_list list_agents(const etho_world *world, etho_kind kind);
kind_list list_kinds(const etho_world *world);
variable_list list_variables(const etho_world *world, etho_kind kind);

/* As `log` would print it. */
void text_add_value(text *to, etho_world *world, etho_value value);
/* `Guard#7`, or `world`. */
void text_add_agent(text *to, const char *kind, etho_agent agent);

#endif

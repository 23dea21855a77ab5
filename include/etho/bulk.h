/* For crowds, and bindings to array languages: columns that outlive a step, calls for many agents at once, and the
 * types of what is passed. */
#ifndef ETHO_BULK_H
#define ETHO_BULK_H

#include "etho/agent.h"

/* Keeps the memory of a column from being freed, even by the end of its world. */
typedef struct etho_column_hold etho_column_hold;

/* As etho_get_column, and it may move the columns that that gave. `*hold` is NULL if the kind has no agents. A number
 * that is written to a held enum, and is no member, is a fault. */
ETHO_API etho_status etho_hold_column(etho_world *world, etho_kind kind, etho_variable variable, etho_column *column,
                                      etho_column_hold **hold);
/* Call this after whatever ends a column of etho_get_column, and after starting a recording. ETHO_OK: the column is
 * valid again. ETHO_ERR_GONE: agents of the kind were born or destroyed, or their storage was replaced; the world will
 * not touch that memory again, and each item is an earlier value of the agent that it stood for. */
ETHO_API etho_status etho_hold_renew(etho_world *world, etho_column_hold *hold);
/* On any thread, at any time. Accepts NULL. */
ETHO_API void etho_hold_release(etho_column_hold *hold);
/* Where a living agent is in the columns of its kind, while one of them is valid. */
ETHO_API etho_status etho_column_index(etho_world *world, etho_agent agent, size_t *index);
/* The reverse. It may move the columns of etho_get_column, but not those that are held. */
ETHO_API etho_status etho_agent_at(etho_world *world, etho_kind kind, size_t index, etho_agent *agent);

/* A starting value for each newborn. Set one of the two arrays. */
typedef struct etho_series {
    const char *name;
    const void *items; /* As in a column of that variable, but with the parts of each vector side by side. */
    const etho_value *values;
} etho_series;

/* As etho_spawn. The handlers of the newborns see their values. */
ETHO_API etho_status etho_spawn_each(etho_world *world, etho_kind kind, uint32_t count, const etho_argument *arguments,
                                     uint32_t argument_count, const etho_series *series, uint32_t series_count,
                                     etho_agent *first);

/* Each of these four does what its namesake does, to each agent in turn, and passes over those that are gone. After an
 * error, the earlier agents stay changed. */
ETHO_API etho_status etho_destroy_each(etho_world *world, const etho_agent *agents, size_t count);
ETHO_API etho_status etho_attach_each(etho_world *world, const etho_agent *agents, size_t count,
                                      etho_behaviour behaviour, const etho_argument *arguments,
                                      uint32_t argument_count);
ETHO_API etho_status etho_detach_each(etho_world *world, const etho_agent *agents, size_t count,
                                      etho_behaviour behaviour);
ETHO_API etho_status etho_send_each(etho_world *world, const etho_agent *agents, size_t count, etho_event event,
                                    const etho_argument *arguments, uint32_t argument_count);

/* Fills `values` with one for each agent. For a list it gets the items, one list after another, and needs room for full
 * lists. `lengths` gets how many values each agent gave, and may be NULL. */
ETHO_API etho_status etho_get_each(etho_world *world, const etho_agent *agents, size_t count, etho_variable variable,
                                   etho_value *values, uint32_t *lengths);
/* Agent i gets values[i * step]. Nothing is written unless every agent is alive and has the variable. */
ETHO_API etho_status etho_set_each(etho_world *world, const etho_agent *agents, size_t count, etho_variable variable,
                                   const etho_value *values, size_t step);

/* The variable that a starting value of that name would set, when the behaviour is attached. */
ETHO_API etho_status etho_behaviour_variable(etho_world *world, etho_behaviour behaviour, const char *name,
                                             etho_variable *variable);
/* The names of the members, if the variable or its items are of an enum; else `*count` is 0. */
ETHO_API etho_status etho_variable_members(etho_world *world, etho_variable variable, const char *const **members,
                                           uint32_t *count);
/* Fills what fits and returns the whole count. The owner of a field is its event. */
ETHO_API size_t etho_event_fields(const etho_world *world, etho_event event, etho_variable_info *fields,
                                  size_t capacity);
ETHO_API uint64_t etho_world_seed(const etho_world *world);
/* Makes a program that was lent the host's to release. Returns it. */
ETHO_API etho_program *etho_program_keep(etho_program *program);

#endif

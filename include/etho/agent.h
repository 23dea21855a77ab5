/* Agents and their variables, between steps. Look names up once and keep the handles. */
#ifndef ETHO_AGENT_H
#define ETHO_AGENT_H

#include "etho/world.h"

/* Handles belong to one world, and are passed by value. Zeroed, they name nothing. */
typedef struct etho_kind {
    uint64_t bits;
} etho_kind;
typedef struct etho_behaviour {
    uint64_t bits;
} etho_behaviour;
typedef struct etho_event {
    uint64_t bits;
} etho_event;
typedef struct etho_variable {
    uint64_t owner;
    uint32_t index;
} etho_variable;

/* These search the world's own program, then the addons from the newest. */
ETHO_API etho_status etho_find_kind(etho_world *world, const char *name, etho_kind *kind);
ETHO_API etho_status etho_find_behaviour(etho_world *world, const char *name, etho_behaviour *behaviour);
ETHO_API etho_status etho_find_event(etho_world *world, const char *name, etho_event *event);
/* These search one program alone. */
ETHO_API etho_status etho_addon_kind(etho_world *world, etho_addon addon, const char *name, etho_kind *kind);
ETHO_API etho_status etho_addon_behaviour(etho_world *world, etho_addon addon, const char *name,
                                          etho_behaviour *behaviour);
/* `name` is what a member of that kind would write: `fuel`, or `Tank.fuel` for any behaviour. */
ETHO_API etho_status etho_find_variable(etho_world *world, etho_kind kind, const char *name, etho_variable *variable);

/* The kind whose one agent is etho_the_world(). */
ETHO_API etho_kind etho_world_kind(const etho_world *world);
/* These lists fill what fits and return the whole count. */
ETHO_API size_t etho_kinds(const etho_world *world, etho_kind *kinds, size_t capacity);
ETHO_API size_t etho_behaviours(const etho_world *world, etho_behaviour *behaviours, size_t capacity);
ETHO_API size_t etho_events(const etho_world *world, etho_event *events, size_t capacity);
/* By id. */
ETHO_API size_t etho_kind_agents(const etho_world *world, etho_kind kind, etho_agent *agents, size_t capacity);
/* Its own as declared, then those of the behaviours that it `has` and of what they need, in program order. */
ETHO_API size_t etho_kind_variables(const etho_world *world, etho_kind kind, etho_variable *variables, size_t capacity);
/* Its own, as declared. */
ETHO_API size_t etho_behaviour_variables(const etho_world *world, etho_behaviour behaviour, etho_variable *variables,
                                         size_t capacity);
/* Those attached now, in program order. */
ETHO_API size_t etho_agent_behaviours(const etho_world *world, etho_agent agent, etho_behaviour *behaviours,
                                      size_t capacity);

/* NULL for a handle that names nothing. */
ETHO_API const char *etho_kind_name(const etho_world *world, etho_kind kind);
ETHO_API const char *etho_behaviour_name(const etho_world *world, etho_behaviour behaviour);
ETHO_API const char *etho_event_name(const etho_world *world, etho_event event);

typedef struct etho_variable_info {
    const char *name, *owner;
    etho_sort sort;    /* Of the items, for a list. */
    uint32_t capacity; /* 0 unless it is a list. */
} etho_variable_info;
ETHO_API etho_status etho_describe(etho_world *world, etho_variable variable, etho_variable_info *info);

ETHO_API bool etho_alive(const etho_world *world, etho_agent agent);
ETHO_API etho_status etho_kind_of(etho_world *world, etho_agent agent, etho_kind *kind);

/* These four take effect now, with their handlers. What the handlers queue is settled before the next tick. */

/* The newborns have consecutive ids from `*first`, which may be NULL. All are born, or none. */
ETHO_API etho_status etho_spawn(etho_world *world, etho_kind kind, uint32_t count, const etho_argument *arguments,
                                uint32_t argument_count, etho_agent *first);
ETHO_API etho_status etho_destroy(etho_world *world, etho_agent agent);
/* `*is_new` is false, and nothing changes, if it was attached already. It may be NULL. */
ETHO_API etho_status etho_attach(etho_world *world, etho_agent agent, etho_behaviour behaviour,
                                 const etho_argument *arguments, uint32_t argument_count, bool *is_new);
ETHO_API etho_status etho_detach(etho_world *world, etho_agent agent, etho_behaviour behaviour);

/* These queue an event, to be settled at the start of the next tick. A field with no default needs one
 * argument. */
ETHO_API etho_status etho_send(etho_world *world, etho_agent to, etho_event event, const etho_argument *arguments,
                               uint32_t argument_count);
ETHO_API etho_status etho_send_all(etho_world *world, etho_kind to, etho_event event, const etho_argument *arguments,
                                   uint32_t argument_count);

ETHO_API etho_status etho_get(etho_world *world, etho_agent agent, etho_variable variable, etho_value *value);
ETHO_API etho_status etho_set(etho_world *world, etho_agent agent, etho_variable variable, etho_value value);
/* The one call that any thread may make at any time, also during a step. The value is copied, and set whole before
 * the next tick. If by then the agent is gone nothing happens; a value that does not fit is a fault. */
ETHO_API etho_status etho_post(etho_world *world, etho_agent agent, etho_variable variable, etho_value value);

/* A variable of all the agents of a kind, in id order, to read and write in place. It is valid until the next call
 * that steps, settles, or adds or removes anything. Items are int32_t (int, enum, and bool as 0 or 1), float, double
 * or uint64_t (handle). Text, references and lists have no column. */
typedef struct etho_column {
    void *parts[3]; /* One array, or one for each of x, y and z. */
    size_t count;
    etho_sort sort;
} etho_column;
ETHO_API etho_status etho_get_column(etho_world *world, etho_kind kind, etho_variable variable, etho_column *column);

#endif

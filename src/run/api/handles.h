/* From the host's handles and names to links. On failure these set the world's error. */
#ifndef ETHO_RUN_HANDLES_H
#define ETHO_RUN_HANDLES_H

#include "run/world.h"

/* Why a handle names nothing: its program was dropped, or it never did. */
etho_status etho_fail_handle(etho_world *world, uint64_t handle, const char *sort);

/* The world counts as a kind. NULL if the handle names no owner of that sort. */
static inline owner_link *owner_of_sort(const etho_world *world, uint64_t handle, owner_sort sort) {
    owner_link *link = world ? owner_by_handle(world, handle) : NULL;
    return link && (link->owner->sort == OWNER_WORLD ? OWNER_KIND : link->owner->sort) == sort ? link : NULL;
}

static inline const variable *variable_by_handle(const etho_world *world, etho_variable handle, owner_link **home) {
    *home = owner_by_handle(world, handle.owner);
    return *home && handle.index < (*home)->owner->variable_count ? &(*home)->owner->variables[handle.index] : NULL;
}

static inline etho_status find_agent(etho_world *world, etho_agent agent, location *at) {
    etho_status status = check_usable(world);
    if (status) return status;
    *at = locate_living(world, agent.bits);
    return at->table ? ETHO_OK : etho_fail_gone(world, agent.bits);
}

/* Every call for many agents starts with this. */
static inline etho_status check_agents(etho_world *world, const etho_agent *agents, size_t count) {
    etho_status status = check_usable(world);
    return status || agents || !count ? status : etho_fail_null(world);
}

/* What a member of `seen_from` would mean by `name`; with `any_behaviour`, `B.x` need not be one that it has. */
etho_status etho_resolve_variable(etho_world *world, owner_link *seen_from, const char *name, bool any_behaviour,
                                  etho_variable *found);

/* Carries out one message from the host now. `other` is as in a record. */
void etho_act_now(etho_world *world, const site_link *link, uint64_t other);
/* The same for each of the `others`, in one round and with one payload, from outside etho_enter. */
etho_status etho_act(etho_world *world, unit *in, const site *request, const uint64_t *others, size_t count);
/* Gives a site its arguments, and writes their values as the payload of the next message. */
etho_status etho_start_with(etho_world *world, owner_link *started, const etho_argument *arguments, uint32_t count,
                            site *request);
/* Stores a value in a living agent. */
etho_status etho_store_variable(etho_world *world, etho_agent agent, etho_variable variable, etho_value value);

static inline bool is_wide(etho_sort sort) { return sort == ETHO_DOUBLE || sort == ETHO_HANDLE; }
static inline bool has_column(value_type type) {
    return !type.capacity && type.sort != ETHO_TEXT && type.sort != ETHO_AGENT;
}
etho_status etho_fail_no_column(etho_world *world, const variable *of);

/* Keep a row of a column that the host holds the same as its variable, before it is read and after it is written. */
void etho_loan_read_row(etho_world *world, const segment *in, const variable *read, uint32_t row);
void etho_loan_write_row(etho_world *world, const segment *in, const variable *written, uint32_t row);

#endif

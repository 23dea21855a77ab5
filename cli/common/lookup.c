#include "common/lookup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

exit_status report_status(console *io, const etho_world *world, etho_status status, const char *context) {
    if (status == ETHO_OK) return EXIT_FINE;
    const char *reason = world ? etho_world_error(world) : NULL;
    if (!reason || !*reason) reason = etho_status_text(status);
    bool is_wrong_call = status == ETHO_ERR_NAME || status == ETHO_ERR_TYPE || status == ETHO_ERR_ARGUMENT;
    return console_error(io, is_wrong_call ? EXIT_WRONG_CALL : EXIT_FAILED, "%s: %s", context, reason);
}

exit_status report_creation(console *io, etho_status status) {
    const char *path = getenv("ETHO_SIMD");
    if (status == ETHO_ERR_ARGUMENT && path && *path)
        return console_error(io, EXIT_WRONG_CALL, "ETHO_SIMD=%s: this machine has no such code path", path);
    return report_status(io, NULL, status, "cannot create the world");
}

exit_status start_new_world(console *io, etho_program *program, etho_world_def def, etho_world **world) {
    etho_reason reason;
    def.reason = &reason;
    etho_status status = etho_world_create(program, &def, world);
    return status == ETHO_ERR_LIMIT ? console_error(io, EXIT_FAILED, "cannot create the world: %s", reason.text)
                                    : report_creation(io, status);
}

etho_status find_kind_or_world(etho_world *world, const char *name, etho_kind *kind) {
    if (strcmp(name, "world") != 0) return etho_find_kind(world, name, kind);
    *kind = etho_world_kind(world);
    return ETHO_OK;
}

agent_list list_agents(const etho_world *world, etho_kind kind) {
    agent_list agents = {0};
    RESERVE(agents, etho_kind_agents(world, kind, NULL, 0));
    agents.count = etho_kind_agents(world, kind, agents.items, agents.capacity);
    return agents;
}

kind_list list_kinds(const etho_world *world) {
    kind_list kinds = {0};
    RESERVE(kinds, etho_kinds(world, NULL, 0));
    kinds.count = etho_kinds(world, kinds.items, kinds.capacity);
    return kinds;
}

variable_list list_variables(const etho_world *world, etho_kind kind) {
    variable_list variables = {0};
    RESERVE(variables, etho_kind_variables(world, kind, NULL, 0));
    variables.count = etho_kind_variables(world, kind, variables.items, variables.capacity);
    return variables;
}

void text_add_value(text *to, etho_world *world, etho_value value) {
    enum { USUAL_LENGTH = 64 };
    RESERVE(*to, to->count + USUAL_LENGTH);
    size_t room = to->capacity - to->count;
    size_t length = etho_world_format(world, value, to->items + to->count, room);
    if (length >= room) {
        RESERVE(*to, to->count + length + 1);
        etho_world_format(world, value, to->items + to->count, length + 1);
    }
    to->count += length;
}

void text_add_agent(text *to, const char *kind, etho_agent agent) {
    if (agent.bits == etho_the_world().bits)
        text_add_string(to, "world");
    else
        text_print(to, "%s#%" PRIu64, kind, etho_agent_id(agent));
}

/* What a binding must know of a world that it did not make itself. */
#include "etho/bulk.h"
#include "run/api/handles.h"

etho_status etho_behaviour_variable(etho_world *world, etho_behaviour behaviour, const char *name,
                                    etho_variable *found) {
    if (!world) return ETHO_ERR_ARGUMENT;
    if (!name || !found) return etho_fail_null(world);
    owner_link *link = owner_of_sort(world, behaviour.bits, OWNER_BEHAVIOUR);
    if (!link) return etho_fail_handle(world, behaviour.bits, "behaviour");
    return etho_resolve_variable(world, link, name, false, found);
}

etho_status etho_variable_members(etho_world *world, etho_variable handle, const char *const **members,
                                  uint32_t *count) {
    if (!world) return ETHO_ERR_ARGUMENT;
    if (!members || !count) return etho_fail_null(world);
    owner_link *home;
    const variable *it = variable_by_handle(world, handle, &home);
    if (!it) return etho_fail_handle(world, handle.owner, "variable");
    *members = it->type.sort == ETHO_ENUM ? it->type.enumeration->members : NULL;
    *count = it->type.sort == ETHO_ENUM ? it->type.enumeration->count : 0;
    return ETHO_OK;
}

size_t etho_event_fields(const etho_world *world, etho_event handle, etho_variable_info *fields, size_t capacity) {
    const unit *in = world ? unit_by_handle(world, handle.bits) : NULL;
    uint64_t index = (handle.bits & HANDLE_INDEX_MASK) - 1;
    if (!in || index >= in->program->events.count) return 0;
    const event *it = in->program->events.items[index];
    for (size_t i = 0; fields && i < MIN(capacity, it->field_count); i++) {
        const event_field *each = &it->fields[i];
        fields[i] = (etho_variable_info){each->name, it->name, each->type.sort, each->type.capacity};
    }
    return it->field_count;
}

uint64_t etho_world_seed(const etho_world *world) { return world ? world->seed : 0; }

etho_program *etho_program_keep(etho_program *program) {
    if (program) etho_program_retain(program);
    return program;
}

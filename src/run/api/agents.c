/* Finding and spawning agents, for the host. */
#include "run/api/handles.h"
#include "run/api/series.h"
#include "run/api/values.h"

bool etho_alive(const etho_world *world, etho_agent agent) { return world && locate_living(world, agent.bits).table; }

etho_status etho_kind_of(etho_world *world, etho_agent agent, etho_kind *kind) {
    location at;
    etho_status status = find_agent(world, agent, &at);
    if (status) return status;
    if (!kind) return etho_fail_null(world);
    kind->bits = at.table->kind->handle;
    return ETHO_OK;
}

size_t etho_kind_agents(const etho_world *world, etho_kind kind, etho_agent *agents, size_t capacity) {
    const owner_link *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    const table *in = link ? link->table : NULL;
    if (!in || !in->count) return 0;
    size_t count = 0;
    for (uint32_t row = 0; agents && count < capacity && row < in->count; row++) {
        if (is_alive(in, row)) agents[count++].bits = as_target(agent_at(in, row));
    }
    return segment_row_count(in->own);
}

size_t etho_agent_behaviours(const etho_world *world, etho_agent agent, etho_behaviour *behaviours, size_t capacity) {
    location at = world ? locate_living(world, agent.bits) : (location){0};
    size_t count = 0;
    for (size_t i = 0; at.table && i + 1 < at.table->members.count; i++) {
        const segment *member = at.table->members.items[i];
        if (!bit_at(member->rows, at.row)) continue;
        if (behaviours && count < capacity) behaviours[count].bits = member->link->handle;
        count++;
    }
    return count;
}

static etho_status bear_asked(etho_world *world, owner_link *kind, const site *request, host_input call,
                              etho_agent *first) {
    etho_loans_end(world);
    etho_status status = etho_make_room(world, kind, call.number);
    if (status) return status;
    if (first) *first = etho_agent_from_id(world->next_id);
    return noted(world, etho_act(world, kind->unit, request, &(uint64_t){call.number}, 1), call);
}

static etho_status start_each_with(etho_world *world, owner_link *kind, const etho_series *series,
                                   uint32_t series_count, arena *scratch, host_input *call) {
    if (!series) return etho_fail_null(world);
    start_column *columns = ARENA_NEW(scratch, start_column, series_count);
    etho_status status = columns ? ETHO_OK : etho_fail_memory(world);
    for (uint32_t i = 0; !status && i < series_count; i++)
        status = etho_series_encode(world, kind, &series[i], call->number, scratch, &columns[i]);
    if (status || !call->number) return status;
    world->start_columns = columns;
    world->start_column_count = series_count;
    return !world->journal || etho_series_describe(world, series, scratch, call) ? ETHO_OK : etho_fail_memory(world);
}

etho_status etho_spawn_each(etho_world *world, etho_kind kind, uint32_t count, const etho_argument *arguments,
                            uint32_t argument_count, const etho_series *series, uint32_t series_count,
                            etho_agent *first) {
    if (first) first->bits = 0;
    etho_status status = check_usable(world);
    if (status) return status;
    owner_link *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    if (!link) return etho_fail_handle(world, kind.bits, "kind");
    if (!link->table->slot) return etho_fail(world, ETHO_ERR_ARGUMENT, "the world cannot be spawned");
    site request = {.service = SERVE_SPAWN, .owner = link->owner};
    host_input call = {HOST_SPAWNS, 0, kind.bits, 0, count, arguments, argument_count};
    arena scratch = {.allocator = world->allocator};
    status = etho_start_with(world, link, arguments, argument_count, &request);
    if (!status && series_count) status = start_each_with(world, link, series, series_count, &scratch, &call);
    if (!status && count) status = bear_asked(world, link, &request, call, first);
    world->start_column_count = 0;
    etho_arena_free(&scratch);
    return status;
}

etho_status etho_spawn(etho_world *world, etho_kind kind, uint32_t count, const etho_argument *arguments,
                       uint32_t argument_count, etho_agent *first) {
    return etho_spawn_each(world, kind, count, arguments, argument_count, NULL, 0, first);
}

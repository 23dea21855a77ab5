/* What the host does to agents. Each call becomes a message, and is carried out as any other. */
#include "run/api/handles.h"
#include "run/api/series.h"
#include "run/api/values.h"
#include "run/space/searches.h"

bool etho_alive(const etho_world *world, etho_agent agent) { return world && locate_living(world, agent.bits).table; }

static etho_status find_agent(etho_world *world, etho_agent agent, location *at) {
    etho_status status = check_usable(world);
    if (status) return status;
    *at = locate_living(world, agent.bits);
    return at->table ? ETHO_OK : etho_fail_gone(world, agent.bits);
}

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

/* The payload has been written where the message's will be. */
void etho_act_now(etho_world *world, const site_link *link, uint64_t other) {
    box *messages = &world->settling.messages;
    etho_recall_crowds(world);
    if (!granted(world, box_reserve(&world->allocator, messages, 1, link->words))) return;
    box_add(messages, 0, other, link, link->words);
    etho_run_round(world);
}

static etho_status act(etho_world *world, unit *in, const site *request, uint64_t other) {
    site_link link;
    etho_site_link(in, request, &link);
    float_mode host_mode = etho_enter(world);
    etho_act_now(world, &link, other);
    return etho_leave(world, host_mode);
}

/* Gives a site its arguments, and writes their values as the payload of the next message. */
static etho_status start_with(etho_world *world, owner_link *started, const etho_argument *arguments, uint32_t count,
                              site *request) {
    box *messages = &world->settling.messages;
    if (count && !arguments) return etho_fail_null(world);
    if (!RESERVE(&world->allocator, world->arguments, count)) return etho_fail_memory(world);
    request->arguments = world->arguments.items;
    request->argument_count = count;
    for (size_t i = 0, words = 0; i < count; i++) {
        etho_variable handle;
        owner_link *home;
        if (!arguments[i].name)
            return etho_fail(world, ETHO_ERR_ARGUMENT, "a starting value needs the name of its variable");
        etho_status status = etho_resolve_variable(world, started, arguments[i].name, false, &handle);
        if (status) return status;
        const variable *it = variable_by_handle(world, handle, &home);
        if (!box_reserve(&world->allocator, messages, 1, words + type_words(it->type))) return etho_fail_memory(world);
        status = etho_value_write(world, it->name, it->type, arguments[i].value, messages->words.items + words, 1);
        if (status) return status;
        world->arguments.items[i] = (site_argument){.type = it->type, .variable = it};
        words += type_words(it->type);
    }
    return ETHO_OK;
}

static etho_status bear_asked(etho_world *world, owner_link *kind, const site *request, host_input call,
                              etho_agent *first) {
    etho_loans_end(world);
    etho_status status = etho_make_room(world, kind, call.number);
    if (status) return status;
    if (first) *first = etho_agent_from_id(world->next_id);
    return noted(world, act(world, kind->unit, request, call.number), call);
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
    status = start_with(world, link, arguments, argument_count, &request);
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

etho_status etho_destroy(etho_world *world, etho_agent agent) {
    location at;
    etho_status status = find_agent(world, agent, &at);
    if (status) return status;
    if (!at.table->slot) return etho_fail(world, ETHO_ERR_ARGUMENT, "the world ends with etho_world_destroy");
    status = act(world, world->base, &(site){.service = SERVE_DESTROY, .aim = AIM_AGENT}, agent.bits);
    return noted(world, status, (host_input){.sort = HOST_DESTROYS, .agent = agent.bits});
}

etho_status etho_attach(etho_world *world, etho_agent agent, etho_behaviour behaviour, const etho_argument *arguments,
                        uint32_t argument_count, bool *is_new) {
    if (is_new) *is_new = false;
    location at;
    etho_status status = find_agent(world, agent, &at);
    if (status) return status;
    owner_link *link = owner_of_sort(world, behaviour.bits, OWNER_BEHAVIOUR);
    if (!link) return etho_fail_handle(world, behaviour.bits, "behaviour");
    site request = {.service = SERVE_ATTACH, .aim = AIM_AGENT, .owner = link->owner};
    status = start_with(world, link, arguments, argument_count, &request);
    if (status) return status;
    status = etho_table_prepare(world, at.table, link);
    if (status == ETHO_ERR_MEMORY) return etho_fail_memory(world);
    if (status) return etho_fail(world, status, "no room for '%s': the limit on memory is reached", link->owner->name);
    if (bit_at(find_segment(at.table, link)->rows, at.row)) return ETHO_OK;
    if (is_new) *is_new = true;
    return noted(world, act(world, link->unit, &request, agent.bits),
                 (host_input){HOST_ATTACHES, agent.bits, 0, behaviour.bits, 0, arguments, argument_count});
}

etho_status etho_detach(etho_world *world, etho_agent agent, etho_behaviour behaviour) {
    location at;
    etho_status status = find_agent(world, agent, &at);
    if (status) return status;
    const owner_link *link = owner_of_sort(world, behaviour.bits, OWNER_BEHAVIOUR);
    if (!link) return etho_fail_handle(world, behaviour.bits, "behaviour");
    site request = {.service = SERVE_DETACH, .aim = AIM_AGENT, .owner = link->owner};
    return noted(world, act(world, link->unit, &request, agent.bits),
                 (host_input){.sort = HOST_DETACHES, .agent = agent.bits, .declaration = behaviour.bits});
}

static etho_status check_field_names(etho_world *world, const event *sent, const etho_argument *arguments,
                                     uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t field = 0;
        while (arguments[i].name && field < sent->field_count &&
               strcmp(sent->fields[field].name, arguments[i].name) != 0)
            field++;
        if (!arguments[i].name || field < sent->field_count) continue;
        nearest search = etho_nearest_start(arguments[i].name);
        for (field = 0; field < sent->field_count; field++) etho_nearest_offer(&search, sent->fields[field].name);
        return etho_fail_name(world, "field", &search);
    }
    if (count <= sent->field_count) return ETHO_OK;
    return etho_fail(world, ETHO_ERR_ARGUMENT, "'%s' takes %u arguments, not %u", sent->name, sent->field_count, count);
}

static etho_status write_fields(etho_world *world, const event *sent, const etho_argument *arguments, uint32_t count,
                                uint32_t *payload) {
    etho_status status = check_field_names(world, sent, arguments, count);
    for (uint32_t i = 0; !status && i < sent->field_count; i++) {
        const event_field *field = &sent->fields[i];
        uint32_t given = 0;
        while (given < count && (arguments[given].name ? strcmp(arguments[given].name, field->name) != 0 : given != i))
            given++;
        if (given == count && !field->initial.sort)
            return etho_fail(world, ETHO_ERR_ARGUMENT, "'%s' needs its field '%s'", sent->name, field->name);
        etho_value value = given == count ? field->initial : arguments[given].value;
        status = etho_value_write(world, field->name, field->type, value, payload + field->word, 1);
    }
    return status;
}

static etho_status queue_event(etho_world *world, aim to, uint64_t other, etho_event handle,
                               const etho_argument *arguments, uint32_t count) {
    const unit *in = unit_by_handle(world, handle.bits);
    uint64_t index = (handle.bits & HANDLE_INDEX_MASK) - 1;
    if (!in || index >= in->program->events.count) return etho_fail_handle(world, handle.bits, "event");
    if (count && !arguments) return etho_fail_null(world);
    const event_link *sent = in->events[index];
    box *queue = &world->from_host;
    uint32_t words = sent->event->words;
    if (box_bytes(queue) + sizeof(record) + words * sizeof(uint32_t) > world->base->limits.queue_bytes) {
        return etho_fail(world, ETHO_ERR_LIMIT, "the limit on queued messages is reached");
    }
    if (!box_reserve(&world->allocator, queue, 1, words)) return etho_fail_memory(world);
    etho_status status = write_fields(world, in->program->events.items[index], arguments, count,
                                      queue->words.items + queue->words.count);
    if (!status) box_add(queue, 0, other, to == AIM_ALL ? &sent->to_all : &sent->to_one, words);
    return status;
}

etho_status etho_send(etho_world *world, etho_agent to, etho_event event, const etho_argument *arguments,
                      uint32_t argument_count) {
    location at;
    etho_status status = find_agent(world, to, &at);
    if (!status) status = queue_event(world, AIM_AGENT, to.bits, event, arguments, argument_count);
    return noted(world, status, (host_input){HOST_SENDS, to.bits, 0, event.bits, 0, arguments, argument_count});
}

etho_status etho_send_all(etho_world *world, etho_kind to, etho_event event, const etho_argument *arguments,
                          uint32_t argument_count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!owner_of_sort(world, to.bits, OWNER_KIND)) return etho_fail_handle(world, to.bits, "kind");
    status = queue_event(world, AIM_ALL, to.bits, event, arguments, argument_count);
    return noted(world, status, (host_input){HOST_SENDS_ALL, 0, to.bits, event.bits, 0, arguments, argument_count});
}

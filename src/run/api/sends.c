/* Events from the host, which wait for the next tick. */
#include "etho/bulk.h"
#include "run/api/handles.h"
#include "run/api/journal.h"
#include "run/api/values.h"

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

static inline etho_status room_for_event(etho_world *world, uint32_t words) {
    box *queue = &world->from_host;
    if (box_bytes(queue) + sizeof(record) + words * sizeof(uint32_t) > world->base->limits.queue_bytes) {
        return etho_fail(world, ETHO_ERR_LIMIT, TOO_MANY_QUEUED);
    }
    return box_reserve(&world->allocator, queue, 1, words) ? ETHO_OK : etho_fail_memory(world);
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
    etho_status status = room_for_event(world, words);
    if (status) return status;
    status = write_fields(world, in->program->events.items[index], arguments, count,
                          queue->words.items + queue->words.count);
    if (!status) box_add(queue, 0, other, to == AIM_ALL ? &sent->to_all : &sent->to_one, words);
    return status;
}

/* Queues the last event for one more receiver. */
static etho_status queue_again(etho_world *world, uint64_t other) {
    box *queue = &world->from_host;
    const site_link *link = queue->records.items[queue->records.count - 1].link;
    uint32_t words = link->event->event->words;
    etho_status status = room_for_event(world, words);
    if (status) return status;
    uint32_t *payload = box_add(queue, 0, other, link, words);
    copy_words(payload, 1, payload - words, 1, words);
    return ETHO_OK;
}

etho_status etho_send_each(etho_world *world, const etho_agent *agents, size_t count, etho_event event,
                           const etho_argument *arguments, uint32_t argument_count) {
    etho_status status = check_agents(world, agents, count);
    for (size_t i = 0, sent = 0; !status && i < count; i++) {
        uint64_t to = agents[i].bits;
        if (!locate_living(world, to).table) continue;
        status = sent++ ? queue_again(world, to) : queue_event(world, AIM_AGENT, to, event, arguments, argument_count);
        if (world->journal)
            noted(world, status, (host_input){HOST_SENDS, to, 0, event.bits, 0, arguments, argument_count});
    }
    return status;
}

etho_status etho_send(etho_world *world, etho_agent to, etho_event event, const etho_argument *arguments,
                      uint32_t argument_count) {
    etho_status status = find_agent(world, to, &(location){0});
    return status ? status : etho_send_each(world, &to, 1, event, arguments, argument_count);
}

etho_status etho_send_all(etho_world *world, etho_kind to, etho_event event, const etho_argument *arguments,
                          uint32_t argument_count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!owner_of_sort(world, to.bits, OWNER_KIND)) return etho_fail_handle(world, to.bits, "kind");
    status = queue_event(world, AIM_ALL, to.bits, event, arguments, argument_count);
    return noted(world, status, (host_input){HOST_SENDS_ALL, 0, to.bits, event.bits, 0, arguments, argument_count});
}

/* Fits a message that was read from text to a world. */
#include "run/api/handles.h"
#include "run/api/message.h"

/* Sets `*found` to the agent, or to `none` if it is not alive. One of another kind is surely not the one meant. */
static etho_status find_mentioned(etho_world *world, const agent_mention *named, etho_agent *found) {
    etho_kind wanted, actual;
    *found = (etho_agent){0};
    etho_status status = etho_find_kind(world, named->kind, &wanted);
    if (status || etho_kind_of(world, named->agent, &actual)) return status;
    if (actual.bits != wanted.bits)
        return etho_fail(world, ETHO_ERR_TYPE, "agent %llu is of kind %s, not %s",
                         (unsigned long long)etho_agent_id(named->agent), etho_kind_name(world, actual), named->kind);
    *found = named->agent;
    return ETHO_OK;
}

etho_status etho_message_arguments(etho_message *message, etho_world *world, const etho_argument **arguments,
                                   uint32_t *count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!message || !arguments || !count) return etho_fail_null(world);
    for (size_t i = 0; !status && i < message->mentions.count; i++)
        status = find_mentioned(world, &message->mentions.items[i], &message->mentions.items[i].slot->as.agent);
    *arguments = message->arguments;
    *count = message->argument_count;
    return status;
}

etho_status etho_message_send(etho_message *message, etho_world *world) {
    const etho_argument *arguments = NULL;
    uint32_t count = 0;
    etho_event sent;
    etho_status status = etho_message_arguments(message, world, &arguments, &count);
    if (!status) status = etho_find_event(world, message->event, &sent);
    if (status) return status;
    const agent_mention *to = &message->receiver;
    if (!to->kind) return etho_send(world, etho_the_world(), sent, arguments, count);
    if (!to->agent.bits) {
        etho_kind kind;
        status = etho_find_kind(world, to->kind, &kind);
        return status ? status : etho_send_all(world, kind, sent, arguments, count);
    }
    etho_agent receiver;
    status = find_mentioned(world, to, &receiver);
    return status || !receiver.bits ? status : etho_send(world, receiver, sent, arguments, count);
}

etho_status etho_message_rehearse(const etho_message *message, etho_world *spare) {
    etho_event sent;
    etho_kind kind;
    etho_status status = etho_find_event(spare, message ? message->event : NULL, &sent);
    if (status || !message) return status;
    status = etho_send(spare, etho_the_world(), sent, message->arguments, message->argument_count);
    if (!status && message->receiver.kind) status = etho_find_kind(spare, message->receiver.kind, &kind);
    for (size_t i = 0; !status && i < message->mentions.count; i++)
        status = etho_find_kind(spare, message->mentions.items[i].kind, &kind);
    return status;
}

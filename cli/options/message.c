#include "options/message.h"

#include "common/lookup.h"
#include "common/words.h"

#include <inttypes.h>

static bool scan_receiver(scanner *in, message *parsed) {
    if (accept_word(in, "world")) {
        parsed->to = TO_WORLD;
        parsed->agent = etho_the_world();
        return true;
    }
    parsed->to = accept_word(in, "all") ? TO_ALL : TO_AGENT;
    parsed->kind = accept_name(in);
    if (parsed->to == TO_ALL) return parsed->kind || scan_fail(in, "a kind");
    if (!parsed->kind) return scan_fail(in, "'Kind#ID', 'all Kind' or 'world'");
    if (!accept_char(in, '#')) return scan_fail(in, "'#' and an id after the kind, or 'all' before it");
    return scan_agent_id(in, &parsed->agent);
}

static bool scan_message(scanner *in, message *parsed) {
    parsed->event = accept_name(in);
    if (!parsed->event) return scan_fail(in, "the name of an event");
    if (!scan_arguments(in, &parsed->arguments, &parsed->argument_count)) return false;
    if (!accept_word(in, "to")) return scan_fail(in, "'to' and a receiver");
    if (!scan_receiver(in, parsed)) return false;
    return *skip_blanks(in->at) == '\0' || scan_fail(in, "nothing more");
}

exit_status message_parse(console *io, const char *source, pool *memory, message *parsed) {
    scanner in = {.at = source, .memory = memory};
    *parsed = (message){.source = pool_string(memory, source)};
    bool understood = scan_message(&in, parsed);
    parsed->mentions = in.mentions;
    pool_adopt(memory, in.mentions.items);
    if (understood) return EXIT_FINE;
    if (*in.at == '\0') return console_error(io, EXIT_WRONG_CALL, "%s: expected %s at the end", source, in.expected);
    return console_error(io, EXIT_WRONG_CALL, "%s: expected %s at '%s'", source, in.expected, in.at);
}

static etho_status queue_for(etho_world *world, etho_agent receiver, const message *sent) {
    etho_event event;
    etho_status status = etho_find_event(world, sent->event, &event);
    return status != ETHO_OK ? status : etho_send(world, receiver, event, sent->arguments, sent->argument_count);
}

static etho_status queue_for_all(etho_world *world, const message *sent) {
    etho_event event;
    etho_kind kind;
    etho_status status = etho_find_event(world, sent->event, &event);
    if (status == ETHO_OK) status = etho_find_kind(world, sent->kind, &kind);
    return status != ETHO_OK ? status : etho_send_all(world, kind, event, sent->arguments, sent->argument_count);
}

exit_status message_rehearse(console *io, const message *sent, etho_world *spare) {
    etho_kind kind;
    etho_status status = queue_for(spare, etho_the_world(), sent);
    if (status == ETHO_OK && sent->kind) status = etho_find_kind(spare, sent->kind, &kind);
    for (size_t i = 0; status == ETHO_OK && i < sent->mentions.count; i++)
        status = etho_find_kind(spare, sent->mentions.items[i].kind, &kind);
    return report_status(io, spare, status, sent->source);
}

/* Sets `*found` to the agent, or to `none` if it is not alive. One of another kind is surely not the one meant. */
static exit_status find_agent(console *io, const message *sent, etho_world *world, mention named, etho_agent *found) {
    etho_kind wanted, actual;
    *found = (etho_agent){0};
    exit_status status = report_status(io, world, etho_find_kind(world, named.kind, &wanted), sent->source);
    if (status != EXIT_FINE || etho_kind_of(world, named.agent, &actual) != ETHO_OK) return status;
    if (actual.bits != wanted.bits)
        return console_error(io, EXIT_WRONG_CALL, "%s: agent %" PRIu64 " is of kind %s, not %s", sent->source,
                             etho_agent_id(named.agent), etho_kind_name(world, actual), named.kind);
    *found = named.agent;
    return EXIT_FINE;
}

exit_status message_send(console *io, const message *sent, etho_world *world) {
    for (size_t i = 0; i < sent->mentions.count; i++) {
        mention named = sent->mentions.items[i];
        exit_status status = find_agent(io, sent, world, named, &named.slot->as.agent);
        if (status != EXIT_FINE) return status;
    }
    if (sent->to == TO_ALL) return report_status(io, world, queue_for_all(world, sent), sent->source);
    etho_agent receiver = sent->agent;
    if (sent->to == TO_AGENT) {
        exit_status status = find_agent(io, sent, world, (mention){sent->kind, sent->agent, NULL}, &receiver);
        if (status != EXIT_FINE || receiver.bits == 0) return status;
    }
    return report_status(io, world, queue_for(world, receiver, sent), sent->source);
}

#include "options/message.h"

#include "common/lookup.h"

exit_status message_parse(console *io, const char *source, message *parsed) {
    etho_reason reason;
    parsed->source = source;
    if (etho_message_read(NULL, source, &parsed->read, &reason) == ETHO_OK) return EXIT_FINE;
    return console_error(io, EXIT_WRONG_CALL, "%s: %s", source, reason.text);
}

exit_status message_rehearse(console *io, const message *sent, etho_world *spare) {
    return report_status(io, spare, etho_message_rehearse(sent->read, spare), sent->source);
}

exit_status message_send(console *io, const message *sent, etho_world *world) {
    return report_status(io, world, etho_message_send(sent->read, world), sent->source);
}

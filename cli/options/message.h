/* An event from the user to a world, as in `Pick(2) to Hero#0`. */
#ifndef ETHO_CLI_MESSAGE_H
#define ETHO_CLI_MESSAGE_H

#include "common/console.h"

#include <etho/etho.h>
#include <etho/message.h>

typedef struct message {
    const char *source;
    etho_message *read; /* Free it with etho_message_free. */
} message;

/* `source` must outlast the message. */
exit_status message_parse(console *io, const char *source, message *parsed);
/* Checks names and types by queueing the event in `spare`, a world that will never be stepped. */
exit_status message_rehearse(console *io, const message *sent, etho_world *spare);
/* Queues it for the next tick. A receiver that is not alive gets nothing, and such an argument is `none`. */
exit_status message_send(console *io, const message *sent, etho_world *world);

#endif

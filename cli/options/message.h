/* An event from the user to a world, as in `Pick(2) to Hero#0`. */
#ifndef ETHO_CLI_MESSAGE_H
#define ETHO_CLI_MESSAGE_H

#include "common/console.h"
#include "options/literals.h"

typedef enum addressing { TO_AGENT, TO_WORLD, TO_ALL } addressing;

typedef struct message {
    const char *source, *event;
    const etho_argument *arguments;
    uint32_t argument_count;
    mention_list mentions;
    addressing to;
    const char *kind; /* NULL for the world. */
    etho_agent agent;
} message;

/* All that the message holds belongs to `memory`. */
exit_status message_parse(console *io, const char *source, pool *memory, message *parsed);
/* Checks names and types by queueing the event in `spare`, a world that will never be stepped. */
exit_status message_rehearse(console *io, const message *sent, etho_world *spare);
/* Queues it for the next tick. A receiver that is not alive gets nothing, and such an argument is `none`. */
exit_status message_send(console *io, const message *sent, etho_world *world);

#endif

/* Events and values as a user types them, for consoles and tools. A value is written as `log` prints it, but with text
 * in quotes: 3, 0.5, true, "Ann", (1, 2), angry, Guard#7, none, handle(9), [1, 2]. */
#ifndef ETHO_MESSAGE_H
#define ETHO_MESSAGE_H

#include "etho/snapshot.h"

typedef struct etho_message etho_message;

/* Reads `Pick(2, loud: true) to Hero#0`; the receiver may also be `all Hero` or `world`. ETHO_ERR_DATA: the reason says
 * what was expected where. `allocator` may be NULL. */
ETHO_API etho_status etho_message_read(const etho_allocator *allocator, const char *text, etho_message **message,
                                       etho_reason *reason);
/* Reads arguments alone, as in `2, loud: true`. Such a message cannot be sent. */
ETHO_API etho_status etho_message_read_arguments(const etho_allocator *allocator, const char *text,
                                                 etho_message **message, etho_reason *reason);
/* Accepts NULL. */
ETHO_API void etho_message_free(etho_message *message);

/* Looks up the agents that they name: one that is not alive is `none`, and one of another kind is ETHO_ERR_TYPE. They
 * last as long as the message. */
ETHO_API etho_status etho_message_arguments(etho_message *message, etho_world *world, const etho_argument **arguments,
                                            uint32_t *count);
/* As etho_send or etho_send_all. A receiver that is not alive gets nothing. */
ETHO_API etho_status etho_message_send(etho_message *message, etho_world *world);
/* Checks its names and types before its agents exist, by queueing it in a world that will never be stepped. */
ETHO_API etho_status etho_message_rehearse(const etho_message *message, etho_world *spare);

#endif

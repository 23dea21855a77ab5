/* A message that has been read from text. */
#ifndef ETHO_RUN_MESSAGE_H
#define ETHO_RUN_MESSAGE_H

#include "base/memory.h"
#include "etho/message.h"

/* `Kind#7`. Only a world can tell whether there is such an agent. */
typedef struct agent_mention {
    const char *kind;
    etho_agent agent;
    etho_value *slot; /* Where it stands among the arguments. */
} agent_mention;

struct etho_message {
    arena memory;
    const char *event;
    etho_argument *arguments;
    uint32_t argument_count;
    ARRAY(agent_mention) mentions;
    agent_mention receiver; /* With no kind it is the world, and with no agent all of that kind. */
};

#endif

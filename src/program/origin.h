/* What a program was compiled from, kept so that it can be saved and compiled again. */
#ifndef ETHO_PROGRAM_ORIGIN_H
#define ETHO_PROGRAM_ORIGIN_H

#include "base/memory.h"

typedef struct kept_file {
    const char *path, *text;
    size_t length;
} kept_file;

typedef struct origin {
    ARRAY(kept_file) files;
    ARRAY(const char *) grants;
    struct etho_registry *nodes; /* Retained; or NULL. */
    uint32_t max_source_bytes, max_nodes, max_agent_bytes;
    uint64_t fingerprint; /* Of the files' contents. */
    /* Its blocks have positions at which they start again. That slows resuming, so only a reload asks for it. */
    bool restartable;
    struct tracing *tracing; /* Only in the traced twin of a program. */
} origin;

#endif

/* Reads values as they are written in `--send`. */
#ifndef ETHO_CLI_LITERALS_H
#define ETHO_CLI_LITERALS_H

#include "common/containers.h"

#include <etho/etho.h>

/* `Kind#7` among the values. Only a world can tell whether there is such an agent, so `slot` holds `none` for now. */
typedef struct mention {
    const char *kind;
    etho_agent agent;
    etho_value *slot;
} mention;

typedef LIST(mention) mention_list;

typedef struct scanner {
    const char *at;
    const char *expected; /* After a failure: what should have stood at `at`. */
    pool *memory;
    mention_list mentions;
} scanner;

/* All of these skip blanks first. The `accept` ones consume nothing if what they look for is not there. */
bool accept_char(scanner *in, char wanted);
bool accept_word(scanner *in, const char *wanted);
const char *accept_name(scanner *in);

/* Records a failure, and returns false. */
bool scan_fail(scanner *in, const char *expected);
/* The number after `Kind#`. */
bool scan_agent_id(scanner *in, etho_agent *agent);
/* `(1, name: 2)`, or nothing at all. */
bool scan_arguments(scanner *in, const etho_argument **arguments, uint32_t *count);

#endif

/* An allocator that refuses to hold more than a limit while something is read. */
#ifndef ETHO_STORE_CAP_H
#define ETHO_STORE_CAP_H

#include "etho/snapshot.h"

/* Checks `def`, which may be NULL. The allocator lasts until it is lifted and its last block is released. */
etho_status etho_cap_open(const etho_read_def *def, etho_allocator *capped, etho_reason *reason);
/* Ends the limit. Passes the status on, as ETHO_ERR_LIMIT if memory ran out because of it. */
etho_status etho_cap_lift(const etho_allocator *capped, etho_status status, etho_reason *reason);

#endif

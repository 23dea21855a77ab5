/* A file brings the limits that it is compiled and run under. Unless it is trusted, they are held to the reader's. */
#ifndef ETHO_STORE_TRUST_H
#define ETHO_STORE_TRUST_H

#include "program/origin.h"
#include "store/bytes.h"

/* Fails the reader with ETHO_ERR_LIMIT, naming the first that is too high. `def` may be NULL. */
void etho_check_saved_limits(reader *in, const etho_read_def *def, const etho_limits *saved, const origin *source,
                             bool is_addon);

#endif

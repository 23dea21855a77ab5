#ifndef ETHO_TESTS_C_HOST_H
#define ETHO_TESTS_C_HOST_H

#include "etho/base.h"

/* What an agent has counted after that many ticks, or -1 if a call failed. */
ETHO_API int count_ticks_from_c(int ticks);

#endif

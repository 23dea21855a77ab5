/* The newest lines that a world has written. */
#ifndef ETHO_INSPECTOR_LOG_H
#define ETHO_INSPECTOR_LOG_H

#include "request.h"

typedef struct etho_log {
    json_t *lines;
    json_int_t serial; /* Of the last line. */
} etho_log;

void etho_log_add(etho_log *log, const etho_output *lines, size_t count);
void etho_log_cut(etho_log *log, uint64_t last_tick);
json_t *etho_log_after(const etho_log *log, json_int_t serial);

#endif

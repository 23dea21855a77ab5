/* The newest lines that a world has written. */
#ifndef ETHO_INSPECTOR_LOG_H
#define ETHO_INSPECTOR_LOG_H

#include "request.h"

enum { MOST_LOG_LINES = 200, LONGEST_LOG_LINE = 500 };

typedef struct etho_log_line {
    json_int_t serial;
    uint64_t tick;
    etho_agent writer;
    bool is_event;
    char kind[LONGEST_LOG_LINE + 1], text[LONGEST_LOG_LINE + 1];
} etho_log_line;

/* Most lines are pushed out before the page asks, so they become JSON only then. Zeroed, it is empty. */
typedef struct etho_log {
    etho_log_line ring[MOST_LOG_LINES];
    size_t oldest, count;
    json_int_t serial; /* Of the last line. */
} etho_log;

/* Adds the world's output, and leaves it to be taken. */
void etho_log_add(etho_log *log, etho_world *world);
void etho_log_clear(etho_log *log);
void etho_log_cut(etho_log *log, uint64_t last_tick);
json_t *etho_log_after(const etho_log *log, json_int_t serial);

#endif

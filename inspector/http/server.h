/* HTTP on the loopback address: the page itself, and its requests. */
#ifndef ETHO_INSPECTOR_SERVER_H
#define ETHO_INSPECTOR_SERVER_H

#include "http/guard.h"

#include <etho/inspector.h>

typedef struct etho_server {
    struct mg_context *context;
    etho_guard guard;
    int port;
    char address[96], invitation[96];
    atomic_bool is_stopped;
} etho_server;

/* The build makes these from studio/. The size is 0 if it could not. */
extern const unsigned char etho_page[];
extern const size_t etho_page_size;

etho_status etho_server_start(etho_inspector *inspector, etho_reason *reason);
/* Waits for the requests that are being answered. */
void etho_server_stop(etho_server *server);

#endif

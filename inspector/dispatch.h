/* For handlers that begin on a server's thread, and end on the host's. */
#ifndef ETHO_INSPECTOR_DISPATCH_H
#define ETHO_INSPECTOR_DISPATCH_H

#include "request.h"

/* Runs the handler on the host's thread, with `state` as the request's, but not before that time. */
json_t *etho_hand_to_host(etho_request *request, etho_handler *handle, void *state, double not_before);

#endif

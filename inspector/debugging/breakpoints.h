/* The page's breakpoints: an array of {id, file, line, column, lineText, condition, selectedOnly}. */
#ifndef ETHO_INSPECTOR_BREAKPOINTS_H
#define ETHO_INSPECTOR_BREAKPOINTS_H

#include "request.h"

/* False, with a refusal, if the list is malformed or too long. */
bool etho_check_breakpoints(etho_request *request, json_t *list);
/* Sets those of a checked list, or of NULL. One whose line reads otherwise in the running program is set nowhere:
 * an edit has moved it, and another node may stand there. */
etho_status etho_set_breakpoints(etho_world *world, json_t *list);

#endif

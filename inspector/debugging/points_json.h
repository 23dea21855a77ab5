/* A report of the debugger, as the page gets it. */
#ifndef ETHO_INSPECTOR_POINTS_JSON_H
#define ETHO_INSPECTOR_POINTS_JSON_H

#include "request.h"

/* An array of the points that the selected agent or the crowd has reached; see `Point` in the page's requests.ts. */
json_t *etho_json_points(etho_world *world, const etho_probe_report *report);

#endif

/* The requests for the running world. studio/src/api/world.ts has their types. */
#ifndef ETHO_INSPECTOR_WORLD_ROUTES_H
#define ETHO_INSPECTOR_WORLD_ROUTES_H

#include "inspector.h"

extern const etho_service etho_control_service, etho_reload_service, etho_change_service, etho_description_service,
    etho_frame_service, etho_plot_service;

static inline etho_playback *etho_playback_of(const etho_request *request) { return &request->inspector->playback; }

/* False, with a refusal, if the page may not edit or rewind. */
bool etho_may_replace_or_refuse(etho_request *request);

/* Knows the world as an agent too. */
etho_status etho_variable_of(etho_world *world, etho_agent agent, const char *name, etho_variable *variable);
/* Null if it is not alive. */
json_t *etho_describe_agent(etho_world *world, etho_agent agent);
json_t *etho_count_kinds(etho_world *world);

#endif

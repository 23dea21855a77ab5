/* The requests that change agents. In the past, one that succeeds forgets what came later. */
#include "world/routes.h"

#include <etho/message.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPAWNED = 1000000, LONGEST_VALUES = 1 << 16 };

typedef struct change {
    etho_world *world;
    const json_t *body;
    etho_agent agent;
    const etho_argument *arguments;
    uint32_t argument_count;
    json_t *reply;
} change;

typedef etho_status changer(change *it);

static const char *word(const change *it, const char *key) {
    const char *given = json_string_value(json_object_get(it->body, key));
    return given ? given : "";
}

static etho_status make_with_values(etho_request *request, changer *make, change *it, etho_message *values) {
    etho_status status = etho_message_arguments(values, it->world, &it->arguments, &it->argument_count);
    if (!status) status = make(it);
    if (!status) status = etho_playback_make_present(etho_playback_of(request));
    etho_playback_take_output(etho_playback_of(request));
    return status;
}

static json_t *carry_out(etho_request *request, changer *make, const char *typed) {
    etho_message *values;
    if (typed && strlen(typed) > LONGEST_VALUES) return etho_refuse(request, "the values are longer than 64 KiB");
    if (etho_message_read_arguments(NULL, typed ? typed : "", &values, &request->refusal)) return NULL;
    change it = {.world = request->world,
                 .body = request->body,
                 .agent = etho_agent_from_json(json_object_get(request->body, "agent")),
                 .reply = json_object()};
    etho_status status = make_with_values(request, make, &it, values);
    etho_message_free(values);
    if (!status) return it.reply;
    json_decref(it.reply);
    return etho_refuse_status(request, status);
}

static json_t *carry_out_with_values(etho_request *request, changer *make) {
    return carry_out(request, make, json_string_value(json_object_get(request->body, "values")));
}

static bool is_placed(const change *it, etho_kind kind, etho_value *place) {
    etho_variable position;
    double x, y;
    if (json_unpack(json_object_get(it->body, "at"), "[FF]", &x, &y) != 0) return false;
    *place = etho_vec2((float)x, (float)y);
    for (uint32_t i = 0; i < it->argument_count; i++)
        if (it->arguments[i].name && strcmp(it->arguments[i].name, "pos") == 0) return false;
    etho_variable_info info;
    return !etho_find_variable(it->world, kind, "pos", &position) && !etho_describe(it->world, position, &info) &&
           info.sort == ETHO_VEC2 && !info.capacity;
}

static etho_status make_spawn(change *it) {
    etho_kind kind;
    etho_status status = etho_find_kind(it->world, word(it, "kind"), &kind);
    if (status) return status;
    etho_argument *arguments = calloc(it->argument_count + 1, sizeof *arguments);
    if (!arguments) return ETHO_ERR_MEMORY;
    uint32_t count = it->argument_count;
    memcpy(arguments, it->arguments, count * sizeof *arguments);
    if (is_placed(it, kind, &arguments[count].value)) arguments[count++].name = "pos";
    const json_t *wanted = json_object_get(it->body, "count");
    etho_agent first = {0};
    status = etho_spawn(it->world, kind, wanted ? (uint32_t)json_integer_value(wanted) : 1, arguments, count, &first);
    free(arguments);
    json_object_set_new(it->reply, "first", etho_json_agent(first));
    return status;
}

static json_t *spawn(etho_request *request) {
    json_int_t count = 1;
    if (!etho_unpack(request, "{s?I}", "count", &count)) return NULL;
    if (count < 1 || count > MOST_SPAWNED) return etho_refuse(request, "spawn from 1 to 1,000,000 agents at a time");
    return carry_out_with_values(request, make_spawn);
}

static etho_status make_destroy(change *it) { return etho_destroy(it->world, it->agent); }

static json_t *destroy(etho_request *request) { return carry_out(request, make_destroy, NULL); }

static etho_status make_set(change *it) {
    etho_variable variable;
    etho_status status = etho_variable_of(it->world, it->agent, word(it, "variable"), &variable);
    if (status) return status;
    etho_value value = it->argument_count == 1 ? it->arguments->value : etho_text(word(it, "value"));
    return etho_set(it->world, it->agent, variable, value);
}

static json_t *set(etho_request *request) {
    const char *name, *typed;
    json_t *agent;
    etho_variable variable;
    etho_variable_info info;
    if (!etho_unpack(request, "{so ss ss}", "agent", &agent, "variable", &name, "value", &typed)) return NULL;
    etho_status status = etho_variable_of(request->world, etho_agent_from_json(agent), name, &variable);
    if (!status) status = etho_describe(request->world, variable, &info);
    if (status) return etho_refuse_status(request, status);
    return carry_out(request, make_set, info.sort == ETHO_TEXT && !info.capacity ? NULL : typed);
}

static etho_status make_attach(change *it) {
    etho_behaviour behaviour;
    etho_status status = etho_find_behaviour(it->world, word(it, "behaviour"), &behaviour);
    if (status) return status;
    return etho_attach(it->world, it->agent, behaviour, it->arguments, it->argument_count, NULL);
}

static json_t *attach(etho_request *request) { return carry_out_with_values(request, make_attach); }

static etho_status make_detach(change *it) {
    etho_behaviour behaviour;
    etho_status status = etho_find_behaviour(it->world, word(it, "behaviour"), &behaviour);
    return status ? status : etho_detach(it->world, it->agent, behaviour);
}

static json_t *detach(etho_request *request) { return carry_out(request, make_detach, NULL); }

static etho_status make_send(change *it) {
    const json_t *to = json_object_get(it->body, "to");
    etho_event event;
    etho_kind kind;
    etho_status status = etho_find_event(it->world, word(it, "event"), &event);
    if (!status && json_is_string(to)) status = etho_find_kind(it->world, json_string_value(to), &kind);
    if (status) return status;
    if (json_is_string(to)) return etho_send_all(it->world, kind, event, it->arguments, it->argument_count);
    return etho_send(it->world, etho_agent_from_json(to), event, it->arguments, it->argument_count);
}

static json_t *send_event(etho_request *request) { return carry_out_with_values(request, make_send); }

static const etho_route routes[] = {
    {"world/spawn", spawn, ETHO_NEEDS_WORLD},
    {"world/destroy", destroy, ETHO_NEEDS_WORLD},
    {"world/set", set, ETHO_NEEDS_WORLD},
    {"world/attach", attach, ETHO_NEEDS_WORLD},
    {"world/detach", detach, ETHO_NEEDS_WORLD},
    {"world/send", send_event, ETHO_NEEDS_WORLD},
    {0},
};

const etho_service etho_change_service = {.routes = routes};

/* What a program declares, and what an agent holds. */
#include "world/routes.h"

#include <etho/bulk.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Longer lists are cut, so that a frame stays small. */
enum { MOST_LISTED = 512, AGENTS_ON_A_PAGE = 200 };

static size_t listed(size_t count) { return count < MOST_LISTED ? count : MOST_LISTED; }

static etho_status kind_of(etho_world *world, etho_agent agent, etho_kind *kind) {
    *kind = etho_world_kind(world);
    return agent.bits == etho_the_world().bits ? ETHO_OK : etho_kind_of(world, agent, kind);
}

etho_status etho_variable_of(etho_world *world, etho_agent agent, const char *name, etho_variable *variable) {
    etho_kind kind;
    etho_status status = kind_of(world, agent, &kind);
    return status ? status : etho_find_variable(world, kind, name, variable);
}

static json_t *pack_variable(json_t *name, const etho_variable_info *info) {
    static const char *const sorts[] = {"",     "bool", "int",  "float", "double", "vec2",
                                        "vec3", "text", "enum", "agent", "handle"};
    return json_pack("{so ss sb}", "name", name, "sort", sorts[info->sort], "isList", info->capacity > 0);
}

static json_t *list_members(etho_world *world, etho_variable variable) {
    const char *const *members = NULL;
    uint32_t count = 0;
    etho_variable_members(world, variable, &members, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < listed(count); i++) json_array_append_new(list, etho_json_text(members[i]));
    return list;
}

static json_t *describe_variable(etho_world *world, const char *kind, etho_variable variable) {
    etho_variable_info info;
    if (etho_describe(world, variable, &info)) return NULL;
    bool is_own = strcmp(info.owner, kind) == 0;
    json_t *made = pack_variable(is_own ? json_string(info.name) : json_sprintf("%s.%s", info.owner, info.name), &info);
    if (info.sort == ETHO_ENUM) json_object_set_new(made, "members", list_members(world, variable));
    return made;
}

static json_t *describe_kind(etho_world *world, etho_kind kind) {
    etho_variable variables[MOST_LISTED];
    size_t count = listed(etho_kind_variables(world, kind, variables, MOST_LISTED));
    const char *name = etho_kind_name(world, kind);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, describe_variable(world, name, variables[i]));
    return json_pack("{ss so}", "name", name, "variables", list);
}

static json_t *count_kind(etho_world *world, etho_kind kind) {
    return json_pack("{ss sI}", "name", etho_kind_name(world, kind), "count",
                     (json_int_t)etho_kind_agents(world, kind, NULL, 0));
}

static json_t *list_kinds(etho_world *world, json_t *(*tell)(etho_world *, etho_kind)) {
    etho_kind kinds[MOST_LISTED];
    json_t *list = json_array();
    for (size_t i = 0, count = listed(etho_kinds(world, kinds, MOST_LISTED)); i < count; i++)
        json_array_append_new(list, tell(world, kinds[i]));
    return list;
}

json_t *etho_count_kinds(etho_world *world) { return list_kinds(world, count_kind); }

static json_t *name_behaviours(const etho_world *world, const etho_behaviour *behaviours, size_t count) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_string(etho_behaviour_name(world, behaviours[i])));
    return names;
}

static json_t *describe_event(const etho_world *world, etho_event event) {
    etho_variable_info fields[MOST_LISTED];
    json_t *list = json_array();
    for (size_t i = 0, count = listed(etho_event_fields(world, event, fields, MOST_LISTED)); i < count; i++)
        json_array_append_new(list, pack_variable(json_string(fields[i].name), &fields[i]));
    return json_pack("{ss so}", "name", etho_event_name(world, event), "fields", list);
}

static json_t *describe(etho_request *request) {
    etho_world *world = request->world;
    etho_behaviour behaviours[MOST_LISTED];
    etho_event events[MOST_LISTED];
    size_t behaviour_count = listed(etho_behaviours(world, behaviours, MOST_LISTED));
    json_t *event_list = json_array();
    for (size_t i = 0, count = listed(etho_events(world, events, MOST_LISTED)); i < count; i++)
        json_array_append_new(event_list, describe_event(world, events[i]));
    return json_pack("{so so so so}", "kinds", list_kinds(world, describe_kind), "behaviours",
                     name_behaviours(world, behaviours, behaviour_count), "events", event_list, "sources",
                     etho_program_texts(etho_addon_program(world, (etho_addon){0}), false));
}

static bool read_named(etho_world *world, etho_agent agent, const char *name, etho_sort sort, etho_value *value) {
    etho_variable variable;
    return !etho_variable_of(world, agent, name, &variable) && !etho_get(world, agent, variable, value) &&
           value->sort == sort;
}

/* Jansson refuses numbers that are not finite. */
static json_t *describe_body(etho_world *world, etho_agent agent) {
    etho_value at, radius;
    if (!read_named(world, agent, "Body.pos", ETHO_VEC2, &at) && !read_named(world, agent, "pos", ETHO_VEC2, &at))
        return NULL;
    if (!read_named(world, agent, "Body.radius", ETHO_FLOAT, &radius)) radius = etho_float(0);
    return json_pack("{sf sf sf}", "x", at.as.vector[0], "y", at.as.vector[1], "radius", fabsf(radius.as.real));
}

static size_t add_new_variables(const etho_world *world, etho_behaviour behaviour, etho_variable *variables,
                                size_t count) {
    size_t added = etho_behaviour_variables(world, behaviour, variables + count, MOST_LISTED - count);
    for (size_t i = 0; added && count < MOST_LISTED && i < count; i++)
        if (variables[i].owner == variables[count].owner) return count;
    return listed(count + added);
}

json_t *etho_describe_agent(etho_world *world, etho_agent agent) {
    etho_kind kind;
    if (kind_of(world, agent, &kind)) return json_null();
    etho_behaviour behaviours[MOST_LISTED];
    etho_variable variables[MOST_LISTED];
    size_t attached = listed(etho_agent_behaviours(world, agent, behaviours, MOST_LISTED));
    size_t count = listed(etho_kind_variables(world, kind, variables, MOST_LISTED));
    for (size_t i = 0; i < attached; i++) count = add_new_variables(world, behaviours[i], variables, count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        etho_value value;
        json_t *variable = describe_variable(world, etho_kind_name(world, kind), variables[i]);
        if (!etho_get(world, agent, variables[i], &value)) {
            json_object_set_new(variable, "value", etho_json_value(world, value));
            json_array_append(list, variable);
        }
        json_decref(variable);
    }
    return json_pack("{so ss so so so?}", "id", etho_json_agent(agent), "kind", etho_kind_name(world, kind),
                     "behaviours", name_behaviours(world, behaviours, attached), "variables", list, "body",
                     describe_body(world, agent));
}

static json_t *list_agents(etho_request *request) {
    const char *name;
    json_int_t skip = 0;
    etho_kind kind;
    if (!etho_unpack(request, "{ss s?I}", "kind", &name, "skip", &skip)) return NULL;
    etho_status status = etho_find_kind(request->world, name, &kind);
    if (status) return etho_refuse_status(request, status);
    size_t count = etho_kind_agents(request->world, kind, NULL, 0);
    size_t first = skip < 0 ? 0 : (uint64_t)skip < count ? (size_t)skip : count;
    size_t end = count - first < AGENTS_ON_A_PAGE ? count : first + AGENTS_ON_A_PAGE;
    etho_agent *agents = calloc(end + 1, sizeof *agents);
    if (!agents) return NULL;
    etho_kind_agents(request->world, kind, agents, end);
    json_t *ids = json_array();
    for (size_t i = first; i < end; i++) json_array_append_new(ids, etho_json_agent(agents[i]));
    free(agents);
    return json_pack("{so sI}", "agents", ids, "count", (json_int_t)count);
}

static const etho_route routes[] = {
    {"world/describe", describe, ETHO_NEEDS_WORLD},
    {"world/agents", list_agents, ETHO_NEEDS_WORLD},
    {0},
};

const etho_service etho_description_service = {.routes = routes};

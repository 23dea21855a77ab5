/* What the host does to agents at once. Each call becomes a message, and is carried out as any other. */
#include "etho/bulk.h"
#include "run/api/handles.h"
#include "run/api/journal.h"
#include "run/api/values.h"
#include "run/space/searches.h"

enum { TARGETS_OF_A_ROUND = 2048 };

/* The payload has been written where the first message's will be. */
static void run_host_round(etho_world *world, const site_link *link, const uint64_t *others, size_t count) {
    box *messages = &world->settling.messages;
    etho_recall_crowds(world);
    if (!granted(world, box_reserve(&world->allocator, messages, count, link->words))) return;
    for (size_t i = 0; i < count; i++) messages->records.items[i] = (record){0, others[i], link, 0, link->words};
    messages->records.count = count;
    messages->words.count = link->words;
    etho_run_round(world);
}

void etho_act_now(etho_world *world, const site_link *link, uint64_t other) { run_host_round(world, link, &other, 1); }

etho_status etho_act(etho_world *world, unit *in, const site *request, const uint64_t *others, size_t count) {
    site_link link;
    etho_site_link(in, request, &link);
    float_mode host_mode = etho_enter(world);
    run_host_round(world, &link, others, count);
    return etho_leave(world, host_mode);
}

etho_status etho_start_with(etho_world *world, owner_link *started, const etho_argument *arguments, uint32_t count,
                            site *request) {
    box *messages = &world->settling.messages;
    if (count && !arguments) return etho_fail_null(world);
    if (!RESERVE(&world->allocator, world->arguments, count)) return etho_fail_memory(world);
    request->arguments = world->arguments.items;
    request->argument_count = count;
    for (size_t i = 0, words = 0; i < count; i++) {
        etho_variable handle;
        owner_link *home;
        if (!arguments[i].name)
            return etho_fail(world, ETHO_ERR_ARGUMENT, "a starting value needs the name of its variable");
        etho_status status = etho_resolve_variable(world, started, arguments[i].name, false, &handle);
        if (status) return status;
        const variable *it = variable_by_handle(world, handle, &home);
        if (!box_reserve(&world->allocator, messages, 1, words + type_words(it->type))) return etho_fail_memory(world);
        status = etho_value_write(world, it->name, it->type, arguments[i].value, messages->words.items + words, 1);
        if (status) return status;
        world->arguments.items[i] = (site_argument){.type = it->type, .variable = it};
        words += type_words(it->type);
    }
    return ETHO_OK;
}

/* One thing to do to some agents. */
typedef struct errand {
    host_input call;
    owner_link *behaviour; /* NULL to destroy. */
    site request;
    const table *allowed; /* The last whose agents it was found to suit. */
    size_t done;          /* For how many it has been carried out. */
} errand;

static etho_status allow(etho_world *world, errand *it, table *in) {
    it->allowed = in;
    if (!it->behaviour && !in->slot)
        return etho_fail(world, ETHO_ERR_ARGUMENT, "the world ends with etho_world_destroy");
    etho_status status = it->call.sort == HOST_ATTACHES ? etho_table_prepare(world, in, it->behaviour) : ETHO_OK;
    if (!status) return status;
    if (status == ETHO_ERR_MEMORY) return etho_fail_memory(world);
    return etho_fail(world, status, "no room for '%s': " TOO_MUCH_MEMORY, it->behaviour->owner->name);
}

static etho_status run_errand_round(etho_world *world, errand *it, const etho_agent *agents, size_t count) {
    uint64_t targets[TARGETS_OF_A_ROUND];
    size_t found = 0;
    etho_status refusal =
        etho_start_with(world, it->behaviour, it->call.arguments, it->call.argument_count, &it->request);
    for (size_t i = 0; !refusal && i < count; i++) {
        location at = locate_living(world, agents[i].bits);
        if (at.table && at.table != it->allowed) refusal = allow(world, it, at.table);
        if (!at.table || refusal) continue;
        if (it->call.sort == HOST_ATTACHES && bit_at(find_segment(at.table, it->behaviour)->rows, at.row)) continue;
        targets[found++] = agents[i].bits;
    }
    if (!found) return refusal;
    it->done += found;
    it->call.agent = targets[0];
    unit *in = it->behaviour ? it->behaviour->unit : world->base;
    etho_status status = noted(world, etho_act(world, in, &it->request, targets, found), it->call);
    return status ? status : refusal;
}

/* Handlers read others only as they were frozen, so it makes no difference how many share a round. A recording holds
 * single calls, each with the answers that host nodes gave in it. */
static etho_status run_errand(etho_world *world, errand *it, const etho_agent *agents, size_t count) {
    etho_status status = check_agents(world, agents, count);
    if (status) return status;
    it->request.aim = AIM_AGENT;
    if (it->call.sort != HOST_DESTROYS) {
        it->behaviour = owner_of_sort(world, it->call.declaration, OWNER_BEHAVIOUR);
        if (!it->behaviour) return etho_fail_handle(world, it->call.declaration, "behaviour");
        it->request.owner = it->behaviour->owner;
    }
    size_t most = world->journal ? 1 : TARGETS_OF_A_ROUND;
    for (size_t first = 0; !status && first < count; first += most)
        status = run_errand_round(world, it, agents + first, MIN(count - first, most));
    return status;
}

static errand attaching(etho_behaviour behaviour, const etho_argument *arguments, uint32_t count) {
    return (errand){.call = {HOST_ATTACHES, 0, 0, behaviour.bits, 0, arguments, count},
                    .request.service = SERVE_ATTACH};
}

etho_status etho_attach_each(etho_world *world, const etho_agent *agents, size_t count, etho_behaviour behaviour,
                             const etho_argument *arguments, uint32_t argument_count) {
    errand it = attaching(behaviour, arguments, argument_count);
    return run_errand(world, &it, agents, count);
}

etho_status etho_detach_each(etho_world *world, const etho_agent *agents, size_t count, etho_behaviour behaviour) {
    errand it = {.call = {.sort = HOST_DETACHES, .declaration = behaviour.bits}, .request.service = SERVE_DETACH};
    return run_errand(world, &it, agents, count);
}

etho_status etho_destroy_each(etho_world *world, const etho_agent *agents, size_t count) {
    errand it = {.call.sort = HOST_DESTROYS, .request.service = SERVE_DESTROY};
    return run_errand(world, &it, agents, count);
}

etho_status etho_attach(etho_world *world, etho_agent agent, etho_behaviour behaviour, const etho_argument *arguments,
                        uint32_t argument_count, bool *is_new) {
    errand it = attaching(behaviour, arguments, argument_count);
    etho_status status = find_agent(world, agent, &(location){0});
    if (!status) status = run_errand(world, &it, &agent, 1);
    if (is_new) *is_new = it.done != 0;
    return status;
}

etho_status etho_detach(etho_world *world, etho_agent agent, etho_behaviour behaviour) {
    etho_status status = find_agent(world, agent, &(location){0});
    return status ? status : etho_detach_each(world, &agent, 1, behaviour);
}

etho_status etho_destroy(etho_world *world, etho_agent agent) {
    etho_status status = find_agent(world, agent, &(location){0});
    return status ? status : etho_destroy_each(world, &agent, 1);
}

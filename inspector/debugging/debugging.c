/* The debugger's one request. It says all that the page wants watched, so a page and a server never need to agree on
 * what was said before. */
#include "clock.h"
#include "debugging/breakpoints.h"
#include "debugging/points_json.h"

typedef struct debugging {
    etho_agent selected;
    bool profiles;
    json_t *breakpoints;
    json_t *stop; /* For a hit that has yet to pause the world. */
    /* What the breakpoints were set for. The handle changes with the program. */
    const etho_world *world;
    uint64_t handle;
} debugging;

static uint64_t nanoseconds(void) { return (uint64_t)(etho_seconds() * 1e9); }

static bool is_idle(const debugging *it) {
    return !it->selected.bits && !it->profiles && !json_array_size(it->breakpoints);
}

static etho_status select_and_profile(const debugging *it, etho_world *world) {
    etho_status status = etho_probe_select(world, it->selected);
    return status ? status : etho_probe_profile(world, it->profiles ? nanoseconds : NULL);
}

static etho_status apply(debugging *it, etho_world *world) {
    if (is_idle(it)) return ETHO_OK;
    etho_status status = select_and_profile(it, world);
    if (status || (it->world == world && it->handle == etho_world_kind(world).bits)) return status;
    status = etho_set_breakpoints(world, it->breakpoints);
    it->world = status ? NULL : world;
    it->handle = etho_world_kind(world).bits;
    return status;
}

/* Keeps the first as the reason to stop. Gives NULL if there are no breakpoints. */
static const etho_hits *take_hits(debugging *it, etho_world *world) {
    const etho_hits *hits;
    size_t count;
    if (it->world != world || etho_probe_take_hits(world, &hits, &count)) return NULL;
    for (size_t i = 0; i < count && !it->stop; i++) {
        if (!hits[i].count) continue;
        it->stop = json_pack("{sO so sI}", "breakpoint", json_object_get(json_array_get(it->breakpoints, i), "id"),
                             "agent", etho_json_agent(hits[i].agent), "count", (json_int_t)hits[i].count);
    }
    return count == json_array_size(it->breakpoints) ? hits : NULL;
}

static json_t *problems_json(debugging *it, etho_world *world) {
    const etho_hits *hits = take_hits(it, world);
    json_t *problems = json_array();
    for (size_t i = 0; hits && i < json_array_size(it->breakpoints); i++)
        json_array_append_new(problems, etho_json_text(hits[i].problem));
    return problems;
}

static bool is_whole(const debugging *it, const etho_probe_report *report) {
    return (report->is_traced || !it->selected.bits) && (report->is_profiled || !it->profiles);
}

/* The last tick was not watched as is now wanted, so a copy of the world goes through it again. A replay calls no
 * host node. NULL if the history lacks that tick, or it ran another program. */
static json_t *replayed_points(etho_request *request) {
    const debugging *it = request->state;
    const etho_addon base = {0};
    uint64_t tick = etho_world_tick(request->world);
    etho_world *past;
    etho_recording *recording;
    if (!tick || etho_request_past(request, tick - 1, &past, &recording)) return NULL;
    etho_probe_report report;
    bool is_known = !select_and_profile(it, past) && !etho_recording_replay(recording, past) &&
                    etho_addon_program(past, base) == etho_addon_program(request->world, base) &&
                    !etho_probe_read(past, &report) && is_whole(it, &report);
    json_t *points = is_known ? etho_json_points(past, &report) : NULL;
    etho_world_destroy(past);
    return points;
}

static json_t *findings(etho_request *request, bool may_replay) {
    debugging *it = request->state;
    json_t *problems = problems_json(it, request->world);
    etho_probe_report report = {0};
    etho_status status = is_idle(it) ? ETHO_OK : etho_probe_read(request->world, &report);
    bool is_known = is_whole(it, &report);
    json_t *points = !status && !is_known && may_replay ? replayed_points(request) : NULL;
    is_known |= points != NULL;
    if (!points) points = etho_json_points(request->world, &report);
    json_t *reply = json_pack("{sI sb so so}", "tick", (json_int_t)etho_world_tick(request->world), "knowsLastTick",
                              is_known, "points", points, "problems", problems);
    if (!status) return reply;
    json_decref(reply);
    return etho_refuse_status(request, status);
}

static json_t *look(etho_request *request) {
    debugging *it = request->state;
    json_t *agent, *breakpoints;
    int profiles, may_replay;
    if (!etho_unpack(request, "{so sb sb so}", "agent", &agent, "profile", &profiles, "mayReplay", &may_replay,
                     "breakpoints", &breakpoints) ||
        !etho_check_breakpoints(request, breakpoints))
        return NULL;
    bool was_idle = is_idle(it);
    it->selected = etho_agent_from_json(agent);
    it->profiles = profiles;
    if (!json_equal(breakpoints, it->breakpoints)) {
        json_decref(it->breakpoints);
        it->breakpoints = json_deep_copy(breakpoints);
        it->world = NULL;
    }
    if (is_idle(it) && !was_idle) {
        etho_probe_stop(request->world);
        it->world = NULL;
    }
    etho_status status = apply(it, request->world);
    return status ? etho_refuse_status(request, status) : findings(request, may_replay);
}

static json_t *stop_if_hit(void *state, etho_world *world) {
    debugging *it = state;
    take_hits(it, world);
    json_t *stop = it->stop;
    it->stop = NULL;
    return stop;
}

/* What was hit on the way to another tick is no news. */
static void follow_world(void *state, etho_world *world) {
    if (world && !is_idle(state) && !apply(state, world)) json_decref(stop_if_hit(state, world));
}

static void let_go(void *state, etho_world *world) {
    debugging *it = state;
    if (!is_idle(it)) etho_probe_stop(world);
    json_decref(it->breakpoints);
    json_decref(it->stop);
}

static const etho_route routes[] = {{"debug/look", look, ETHO_NEEDS_WORLD}, {0}};

const etho_service etho_debugging_service = {.routes = routes,
                                             .state_size = sizeof(debugging),
                                             .after_tick = stop_if_hit,
                                             .world_changed = follow_world,
                                             .page_left = let_go};

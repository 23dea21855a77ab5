/* All that the page shows of the world at one moment, and what lies under the mouse. */
#include "clock.h"
#include "dispatch.h"
#include "picture/picture.h"
#include "world/routes.h"

#include <stdlib.h>

/* After a frame, a running world is left alone for this many times as long as the frame took. */
#define OWN_REST 0.5
#define GAME_REST 3.0
#define LONGEST_REST_SECONDS 1.0

enum { MOST_FAULTS = 100, LONGEST_VIEW_SIDE = 16384 };

static json_t *list_faults(etho_world *world) {
    const etho_fault *faults = NULL;
    size_t count = 0;
    etho_world_faults(world, &faults, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count && i < MOST_FAULTS; i++) {
        const etho_fault *each = &faults[i];
        json_array_append_new(list, json_pack("{so sI sI so sI sI so so}", "file", etho_json_text(each->file), "line",
                                              (json_int_t)each->line, "column", (json_int_t)each->column, "message",
                                              etho_json_text(each->message), "tick", (json_int_t)each->tick, "count",
                                              (json_int_t)each->count, "agent", etho_json_agent(each->agent), "kind",
                                              etho_json_text(each->kind)));
    }
    return list;
}

static bool read_view(json_t *given, etho_view *view) {
    double left, top, width, columns, rows;
    if (json_unpack(given, "{sF sF sF sF sF}", "left", &left, "top", &top, "width", &width, "columns", &columns, "rows",
                    &rows) != 0)
        return false;
    if (columns < 1 || rows < 1 || columns > LONGEST_VIEW_SIDE || rows > LONGEST_VIEW_SIDE || !(width > 0))
        return false;
    *view = (etho_view){(float)left, (float)top, (float)(columns / width), (int)ceil(columns), (int)ceil(rows)};
    return isfinite(view->left) && isfinite(view->top) && isnormal(view->scale);
}

/* A world that cannot be drawn, as after running out of memory, still has a status and a log. */
static json_t *show_scene(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    etho_scene scene = {0};
    etho_view view;
    bool has_view = read_view(json_object_get(request->body, "view"), &view);
    bool is_drawn = (has_view || !playback->bounds) && etho_scene_take(&scene, request->world) == ETHO_OK;
    if (is_drawn) {
        json_decref(playback->bounds);
        playback->bounds = etho_scene_bounds(&scene);
    }
    json_t *shapes = is_drawn && has_view ? etho_picture(request, &scene, view) : json_array();
    etho_scene_free(&scene);
    return json_pack("{so? so}", "bounds", json_deep_copy(playback->bounds), "shapes", shapes);
}

static json_t *show_state(etho_request *request) {
    etho_world *world = request->world;
    etho_agent agent = etho_agent_from_json(json_object_get(request->body, "agent"));
    json_int_t last_seen = json_integer_value(json_object_get(request->body, "logAfter"));
    return json_pack("{so so so so}", "kinds", etho_count_kinds(world), "agent", etho_describe_agent(world, agent),
                     "log", etho_log_after(&etho_playback_of(request)->log, last_seen), "faults", list_faults(world));
}

static json_t *make_frame(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    double start = etho_seconds();
    json_t *frame = etho_playback_status(playback);
    bool is_whole =
        !json_object_update_new(frame, show_scene(request)) && !json_object_update_new(frame, show_state(request));
    double end = etho_seconds(), rest = etho_is_game(playback) ? GAME_REST : playback->is_playing ? OWN_REST : 0;
    playback->next_frame = end + fmin(rest * (end - start), LONGEST_REST_SECONDS);
    if (is_whole) return frame;
    json_decref(frame);
    return NULL;
}

static json_t *frame(etho_request *request) {
    request->bytes = malloc(1);
    return request->bytes ? etho_hand_to_host(request, make_frame, NULL, etho_playback_of(request)->next_frame) : NULL;
}

static json_t *pick(etho_request *request) {
    double x, y, reach;
    etho_scene scene;
    if (!etho_unpack(request, "{sF sF sF}", "x", &x, "y", &y, "reach", &reach)) return NULL;
    etho_status status = etho_scene_take(&scene, request->world);
    etho_agent found = etho_scene_pick(&scene, (float)x, (float)y, (float)reach);
    etho_scene_free(&scene);
    return status ? etho_refuse_status(request, status) : json_pack("{so}", "agent", etho_json_agent(found));
}

static const etho_route routes[] = {
    {"world/frame", frame, ETHO_NEEDS_NOTHING},
    {"world/pick", pick, ETHO_NEEDS_WORLD},
    {0},
};

const etho_service etho_frame_service = {.routes = routes};

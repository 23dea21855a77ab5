/* The requests that move the world through time. */
#include "world/routes.h"

#include <math.h>

#define LEAST_SPEED 0.01
#define MOST_SPEED 1000.0

bool etho_may_replace_or_refuse(etho_request *request) {
    bool may = etho_may_replace(etho_playback_of(request));
    if (!may) etho_refuse(request, "this game cannot be edited or rewound: its inspector has no `changed` callback");
    return may;
}

static json_t *status_or_refusal(etho_request *request, etho_status status) {
    return status ? etho_refuse_status(request, status) : etho_playback_status(etho_playback_of(request));
}

static json_t *play(etho_request *request) {
    etho_playback_set_playing(etho_playback_of(request), true);
    return status_or_refusal(request, ETHO_OK);
}

static json_t *pause_world(etho_request *request) {
    etho_playback_set_playing(etho_playback_of(request), false);
    return status_or_refusal(request, ETHO_OK);
}

/* A game must see each new tick, and in the past it may have changed the world since the last seek. */
static json_t *step(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    etho_playback_set_playing(playback, false);
    if (!etho_is_game(playback)) return status_or_refusal(request, etho_playback_tick(playback));
    if (playback->history.is_past)
        return status_or_refusal(request, etho_playback_seek(playback, etho_world_tick(request->world) + 1));
    playback->wants_one_tick = true;
    return status_or_refusal(request, ETHO_OK);
}

static json_t *set_speed(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    double speed;
    if (!etho_unpack(request, "{sF}", "speed", &speed)) return NULL;
    playback->speed = fmin(fmax(speed, LEAST_SPEED), etho_is_game(playback) ? 1 : MOST_SPEED);
    return status_or_refusal(request, ETHO_OK);
}

/* The page's range is a frame old, so a tick outside the history means its nearest end. */
static json_t *seek(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    json_int_t wanted;
    if (!etho_unpack(request, "{sI}", "tick", &wanted) || !etho_may_replace_or_refuse(request)) return NULL;
    uint64_t first = etho_history_first(&playback->history, request->world);
    uint64_t last = etho_history_last(&playback->history, request->world), tick = wanted < 0 ? 0 : (uint64_t)wanted;
    etho_status status = etho_playback_seek(playback, tick < first ? first : tick > last ? last : tick);
    if (status == ETHO_ERR_GONE) return etho_refuse(request, "the world has grown too large to rewind");
    return status_or_refusal(request, status);
}

static json_t *restart(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    if (etho_is_game(playback)) return etho_refuse(request, "only the game can restart its world");
    if (etho_playback_restart(playback, etho_playback_program(playback), &request->refusal)) return NULL;
    return etho_playback_status(playback);
}

static json_t *leave(etho_request *request) {
    if (etho_is_game(etho_playback_of(request))) etho_playback_dismiss(etho_playback_of(request));
    return json_object();
}

etho_status etho_request_past(etho_request *request, uint64_t tick, etho_world **past, etho_recording **recording) {
    etho_world_def def = etho_world_def_default();
    def.nodes = request->inspector->def.nodes;
    *past = NULL;
    *recording = etho_history_recording(&etho_playback_of(request)->history, tick);
    etho_status status = *recording ? etho_recording_load(*recording, &def, past) : ETHO_ERR_GONE;
    if (!status) status = etho_recording_seek(*recording, tick, *past);
    if (!status) return ETHO_OK;
    etho_world_destroy(*past);
    *past = NULL;
    return status;
}

static const etho_route routes[] = {
    {"world/play", play, ETHO_NEEDS_HOST},   {"world/pause", pause_world, ETHO_NEEDS_HOST},
    {"world/step", step, ETHO_NEEDS_WORLD},  {"world/speed", set_speed, ETHO_NEEDS_HOST},
    {"world/seek", seek, ETHO_NEEDS_WORLD},  {"world/restart", restart, ETHO_NEEDS_WORLD},
    {"world/leave", leave, ETHO_NEEDS_HOST}, {0},
};

const etho_service etho_control_service = {.routes = routes};

/* The public calls. */
#include "inspector.h"

#include "clock.h"

#include <math.h>
#include <stdlib.h>

etho_inspector_def etho_inspector_def_default(void) {
    return (etho_inspector_def){
        .size = sizeof(etho_inspector_def), .port = ETHO_USUAL_PORT, .history_bytes = 512u << 20, .speed = 1};
}

static bool is_sound(const etho_inspector_def *def) {
    if (!def || def->size != sizeof *def || def->port < ETHO_NO_PORT || def->port > UINT16_MAX) return false;
    return def->speed > 0 && (def->world ? !def->file && !def->import : def->file && def->create);
}

static etho_status open_parts(etho_inspector *it, etho_reason *reason) {
    etho_queue_open(&it->queue);
    pthread_mutex_init(&it->reloading, NULL);
    etho_status status = etho_project_open(&it->project, &it->def, reason);
    if (!status && !etho_playback_open(&it->playback, &it->def)) status = etho_out_of_memory_reason(reason);
    return status || it->def.port == ETHO_NO_PORT ? status : etho_server_start(it, reason);
}

etho_status etho_inspector_open(const etho_inspector_def *def, etho_inspector **inspector, etho_reason *reason) {
    if (inspector) *inspector = NULL;
    if (!inspector || !is_sound(def))
        return etho_give_reason(
            reason, ETHO_ERR_ARGUMENT,
            "an inspector's def starts from the default, and needs `world`, or `file` and `create`");
    etho_inspector *made = calloc(1, sizeof *made);
    if (!made) return etho_out_of_memory_reason(reason);
    made->def = *def;
    etho_status status = open_parts(made, reason);
    if (status)
        etho_inspector_close(made);
    else
        *inspector = made;
    return status;
}

void etho_inspector_close(etho_inspector *inspector) {
    if (!inspector) return;
    etho_queue_close(&inspector->queue);
    etho_server_stop(&inspector->server);
    etho_playback_close(&inspector->playback);
    etho_project_close(&inspector->project);
    pthread_mutex_destroy(&inspector->reloading);
    etho_queue_free(&inspector->queue);
    free(inspector);
}

const char *etho_inspector_address(const etho_inspector *inspector) {
    return inspector ? inspector->server.address : "";
}

const char *etho_inspector_invitation(const etho_inspector *inspector) {
    return inspector ? inspector->server.invitation : "";
}

static bool is_in_use(etho_inspector *it) {
    return it && (it->playback.has_page || atomic_load_explicit(&it->queue.has_errands, memory_order_relaxed));
}

etho_status etho_inspector_step(etho_inspector *inspector, etho_world *world, bool *stepped) {
    bool is_due = true, unread;
    if (!stepped) stepped = &unread;
    *stepped = false;
    if (inspector && (!world || world != inspector->def.world)) return ETHO_ERR_ARGUMENT;
    if (is_in_use(inspector)) {
        etho_queue_serve(&inspector->queue, 0);
        is_due = etho_playback_lets_game_step(&inspector->playback);
    }
    if (!is_due) return ETHO_OK;
    bool is_watched = inspector && inspector->playback.has_page;
    etho_status status = is_watched ? etho_playback_tick(&inspector->playback) : etho_world_step(world);
    *stepped = status == ETHO_OK;
    return status;
}

void etho_inspector_serve(etho_inspector *inspector, double seconds) {
    if (!inspector) return;
    double end = etho_seconds() + seconds;
    do etho_queue_serve(&inspector->queue, fmin(etho_playback_run(&inspector->playback), end));
    while (etho_seconds() < end);
}

etho_answer etho_inspector_ask(etho_inspector *inspector, const char *name, const char *body, size_t size) {
    if (!inspector || !name || !body) return etho_error_answer(HTTP_REFUSED, etho_status_text(ETHO_ERR_ARGUMENT));
    return etho_answer_request(inspector, name, body, size, true);
}

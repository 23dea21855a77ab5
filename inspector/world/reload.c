/* An edit: compiled on a server's thread, so that the world runs on meanwhile, and then applied on the host's. */
#include "dispatch.h"
#include "files/reader.h"
#include "world/routes.h"

static json_t *outcome(bool is_applied, const etho_migration *migration) {
    return json_pack("{sb so sI}", "applied", is_applied, "losses", etho_json_text(migration->losses), "restarted",
                     (json_int_t)migration->restarted);
}

static bool has_same_texts(const etho_program *one, const etho_program *other) {
    json_t *these = etho_program_texts(one, false), *those = etho_program_texts(other, false);
    bool is_same = json_equal(these, those);
    json_decref(these);
    json_decref(those);
    return is_same;
}

static bool can_undo(const etho_playback *playback) {
    return etho_history_first(&playback->history, playback->world) < etho_world_tick(playback->world);
}

/* A world in which nothing has happened is better made anew, as that runs the new `on start`. */
static bool is_untouched(const etho_playback *playback) {
    return !etho_is_game(playback) && etho_world_population(playback->world) == 0 &&
           etho_history_last(&playback->history, playback->world) == 0;
}

static json_t *apply(etho_request *request) {
    etho_playback *playback = etho_playback_of(request);
    etho_program *program = request->state;
    etho_migration migration = {0};
    if (playback->world && has_same_texts(program, etho_playback_program(playback))) return outcome(true, &migration);
    if (!playback->world || is_untouched(playback))
        return etho_playback_restart(playback, program, &request->refusal) ? NULL : outcome(true, &migration);
    if (!etho_may_replace_or_refuse(request)) return NULL;
    migration.allow_loss = json_is_true(json_object_get(request->body, "allowLoss")) || can_undo(playback);
    etho_status status = etho_playback_reload(playback, program, &migration);
    return status && status != ETHO_ERR_LOSS ? etho_refuse_status(request, status) : outcome(!status, &migration);
}

/* The compiler says only that a withheld file cannot be read. */
static json_t *list_messages(const etho_request *request, const etho_diagnostics *diagnostics) {
    json_t *messages = etho_json_diagnostics(diagnostics);
    const char *withheld = etho_reader_of(request)->withheld.text;
    if (*withheld)
        json_array_append_new(messages, json_pack("{ss si si si sb so sn}", "file", request->main_file, "line", 0,
                                                  "column", 0, "length", 0, "isError", true, "message",
                                                  etho_json_text(withheld), "suggestion"));
    return messages;
}

static json_t *reload(etho_request *request) {
    etho_program *program = NULL;
    etho_diagnostics *diagnostics = NULL;
    pthread_mutex_lock(&request->inspector->reloading);
    etho_status status = etho_compile_file(&request->compile, request->main_file, &program, &diagnostics);
    json_t *reply = !status                      ? etho_hand_to_host(request, apply, program, 0)
                    : status == ETHO_ERR_PROGRAM ? outcome(false, &(etho_migration){0})
                                                 : etho_refuse_status(request, status);
    pthread_mutex_unlock(&request->inspector->reloading);
    json_object_set_new(reply, "messages", list_messages(request, diagnostics));
    etho_diagnostics_free(diagnostics);
    etho_program_release(program);
    return reply;
}

static const etho_route routes[] = {{"world/reload", reload, ETHO_NEEDS_NOTHING}, {0}};

const etho_service etho_reload_service = {.routes = routes};

/* From a route's name and the bytes of a body to the bytes of the answer. */
#include "dispatch.h"

#include "clock.h"
#include "files/reader.h"
#include "inspector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Nine digits give any float back exactly. */
#define DUMP_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(9))

enum { LENGTH_BYTES = 4 };

typedef struct exchange {
    etho_request request; /* First, so that a request leads back to its exchange. */
    bool is_on_host, was_turned_away;
    etho_handler *handle;
    json_t *reply;
} exchange;

static void run_handler(void *argument) {
    exchange *it = argument;
    etho_playback *playback = &it->request.inspector->playback;
    etho_playback_greet(playback);
    it->request.world = playback->world;
    it->reply = it->handle(&it->request);
}

json_t *etho_hand_to_host(etho_request *request, etho_handler *handle, void *state, double not_before) {
    exchange *it = (exchange *)request;
    etho_errand errand = {.run = run_handler, .argument = it, .not_before = fmax(not_before, etho_seconds())};
    it->handle = handle;
    it->reply = NULL;
    request->state = state;
    if (it->is_on_host)
        run_handler(it);
    else
        it->was_turned_away = !etho_queue_submit(&request->inspector->queue, errand);
    return it->reply;
}

typedef struct destination {
    const etho_route *route;
    size_t service;
} destination;

static destination find_route(const char *name) {
    for (size_t i = 0; etho_services[i]; i++) {
        for (const etho_route *route = etho_services[i]->routes; route->name; route++)
            if (strcmp(route->name, name) == 0) return (destination){route, i};
    }
    return (destination){0};
}

static json_t *arrive_on_host(etho_request *request) {
    const destination *to = request->state;
    if (!request->world && to->route->needs == ETHO_NEEDS_WORLD)
        return etho_refuse(request, "there is no world until the program compiles");
    request->state = request->inspector->playback.states[to->service];
    return to->route->handle(request);
}

/* With bytes, the JSON comes after its length and before them. */
static etho_answer encode(int status, const json_t *reply, const void *bytes, size_t byte_count) {
    char *text = json_dumps(reply, DUMP_FLAGS);
    size_t length = text ? strlen(text) : 0, size = LENGTH_BYTES + length + byte_count;
    if (!text || !bytes) return (etho_answer){text ? status : HTTP_FAILED, text, length};
    char *joined = malloc(size);
    if (joined) {
        for (int i = 0; i < LENGTH_BYTES; i++) joined[i] = (char)(length >> 8 * i & 0xFF);
        memcpy(joined + LENGTH_BYTES, text, length); /* NOLINT(bugprone-not-null-terminated-result): bytes follow */
        memcpy(joined + LENGTH_BYTES + length, bytes, byte_count);
    }
    free(text);
    return joined ? (etho_answer){status, joined, size} : (etho_answer){HTTP_FAILED, NULL, 0};
}

etho_answer etho_error_answer(int status, const char *words) {
    json_t *reply = json_pack("{so}", "error", etho_json_text(words));
    etho_answer answer = encode(status, reply, NULL, 0);
    json_decref(reply);
    return answer;
}

static etho_answer answer_of(const exchange *it, const json_t *reply) {
    const etho_request *request = &it->request;
    if (reply) return encode(HTTP_OK, reply, request->bytes, request->byte_count);
    if (it->was_turned_away) return etho_error_answer(HTTP_BUSY, "the program is busy, or is not stepping its world");
    if (*request->refusal.text) return etho_error_answer(HTTP_REFUSED, request->refusal.text);
    return etho_error_answer(HTTP_FAILED, "out of memory");
}

static etho_answer follow_route(etho_inspector *inspector, destination to, json_t *body, bool is_on_host) {
    etho_reader reader = etho_reader_start(&inspector->project, json_object_get(body, "sources"));
    exchange it = {.request = {.body = body,
                               .main_file = etho_project_main(&inspector->project),
                               .compile = etho_reader_compile_def(&reader),
                               .inspector = inspector},
                   .is_on_host = is_on_host};
    json_t *reply = to.route->needs == ETHO_NEEDS_NOTHING ? to.route->handle(&it.request)
                                                          : etho_hand_to_host(&it.request, arrive_on_host, &to, 0);
    etho_reader_end(&reader);
    etho_answer answer = answer_of(&it, reply);
    json_decref(reply);
    free(it.request.bytes);
    return answer;
}

etho_answer etho_answer_request(etho_inspector *inspector, const char *name, const char *body, size_t size,
                                bool is_on_host) {
    destination to = find_route(name);
    if (!to.route) return etho_error_answer(HTTP_UNKNOWN, "there is no such request");
    json_t *parsed = json_loadb(body, size, JSON_ALLOW_NUL, NULL);
    etho_answer answer = json_is_object(parsed) ? follow_route(inspector, to, parsed, is_on_host)
                                                : etho_error_answer(HTTP_REFUSED, "the body is not a JSON object");
    json_decref(parsed);
    return answer;
}

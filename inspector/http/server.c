#include "http/server.h"

#include "inspector.h"

#include <civetweb.h>
#include <stdlib.h>
#include <string.h>

#define LOOPBACK "127.0.0.1"
#define API_PREFIX "/api/"
/* Names a page to serve in place of the built-in one, for work on the studio itself. */
#define PAGE_VARIABLE "ETHO_STUDIO_PAGE"
#define PAGE_TYPE "text/html; charset=utf-8"
#define SAFETY_HEADERS                                                                                     \
    "Cache-Control: no-store\r\n"                                                                          \
    "X-Content-Type-Options: nosniff\r\n"                                                                  \
    "Referrer-Policy: same-origin\r\n"                                                                     \
    "Cross-Origin-Resource-Policy: same-origin\r\n"                                                        \
    "Content-Security-Policy: default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; " \
    "img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"

enum { STACK_BYTES = 8 << 20 };
/* Below the ports that systems hand out by themselves. */
enum { FIRST_USUAL_PORT = 20000, USUAL_PORTS = 10000 };

static int send_bytes(struct mg_connection *connection, int status, const char *type, const void *bytes, size_t size) {
    mg_printf(connection, "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n" SAFETY_HEADERS "\r\n", status,
              mg_get_response_code_text(connection, status), type, size);
    if (size > 0) mg_write(connection, bytes, size);
    return status;
}

/* A frame is not JSON alone, so none is called that. */
static int send_answer(struct mg_connection *connection, etho_answer answer) {
    const char *type = answer.status == HTTP_OK ? "application/octet-stream" : "application/json";
    send_bytes(connection, answer.status, type, answer.bytes, answer.size);
    free(answer.bytes);
    return answer.status;
}

bool etho_inspector_has_page(void) { return etho_page_size > 0 || getenv(PAGE_VARIABLE); }

static int send_page(struct mg_connection *connection) {
    static const char missing[] = "This build of Etho has no page. Install npm, and run 'make studio'.";
    const char *draft = getenv(PAGE_VARIABLE);
    if (draft) {
        mg_send_mime_file2(connection, draft, PAGE_TYPE, SAFETY_HEADERS);
        return HTTP_OK;
    }
    if (etho_page_size == 0) return send_bytes(connection, HTTP_UNKNOWN, PAGE_TYPE, missing, strlen(missing));
    return send_bytes(connection, HTTP_OK, PAGE_TYPE, etho_page, etho_page_size);
}

static int send_address(struct mg_connection *connection, const char *address) {
    mg_printf(connection, "HTTP/1.1 303 See Other\r\nLocation: %s\r\nContent-Length: 0\r\n" SAFETY_HEADERS "\r\n",
              address);
    return HTTP_SEE_OTHER;
}

typedef struct call {
    etho_inspector *inspector;
    const char *name;
    char *body;
    size_t size;
    etho_answer answer;
} call;

static void *answer_call(void *argument) {
    call *it = argument;
    it->answer = etho_answer_request(it->inspector, it->name, it->body, it->size, false);
    return NULL;
}

/* CivetWeb's threads have a stack of 100 KB, which deep JSON or a deep program would overflow. */
static etho_answer answer_on_large_stack(call it) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool has_started = pthread_create(&thread, &attributes, answer_call, &it) == 0;
    pthread_attr_destroy(&attributes);
    if (!has_started) return etho_error_answer(HTTP_BUSY, "there is no thread to spare");
    pthread_join(thread, NULL);
    return it.answer;
}

static etho_answer read_and_answer(etho_inspector *inspector, struct mg_connection *connection, const char *name) {
    size_t size = (size_t)mg_get_request_info(connection)->content_length, got = 0;
    char *body = malloc(size + 1);
    if (!body) return (etho_answer){HTTP_FAILED, NULL, 0};
    for (int more; got < size && (more = mg_read(connection, body + got, size - got)) > 0;) got += (size_t)more;
    etho_answer answer = got == size ? answer_on_large_stack((call){inspector, name, body, size, {0}})
                                     : etho_error_answer(HTTP_REFUSED, "the request broke off");
    free(body);
    return answer;
}

/* It takes every request, so none reaches CivetWeb's own handling of files and scripts. */
static int take_request(struct mg_connection *connection) {
    const struct mg_request_info *head = mg_get_request_info(connection);
    etho_inspector *inspector = head->user_data;
    const char *path = head->local_uri ? head->local_uri : "";
    etho_verdict verdict = etho_guard_judge(&inspector->server.guard, connection);
    if (verdict.status == HTTP_SEE_OTHER) return send_address(connection, inspector->server.address);
    if (verdict.status == HTTP_OK) {
        if (strcmp(head->request_method, "GET") == 0 && strcmp(path, "/") == 0) return send_page(connection);
        if (strcmp(head->request_method, "POST") == 0 && strncmp(path, API_PREFIX, strlen(API_PREFIX)) == 0)
            return send_answer(connection, read_and_answer(inspector, connection, path + strlen(API_PREFIX)));
        verdict = (etho_verdict){HTTP_UNKNOWN, "there is nothing at that address"};
    }
    return send_answer(connection, etho_error_answer(verdict.status, verdict.words));
}

static int say_nothing(const struct mg_connection *connection, const char *message) {
    (void)connection, (void)message;
    return 1;
}

/* An open connection holds a thread, and a browser opens up to six. */
static struct mg_context *listen_on(etho_inspector *inspector, int port) {
    char address[32];
    snprintf(address, sizeof address, LOOPBACK ":%d", port);
    const char *options[] = {"listening_ports",
                             address,
                             "num_threads",
                             "16",
                             "enable_keep_alive",
                             "yes",
                             "keep_alive_timeout_ms",
                             "1000",
                             "request_timeout_ms",
                             "5000",
                             "tcp_nodelay",
                             "1",
                             NULL};
    const struct mg_callbacks callbacks = {.begin_request = take_request, .log_message = say_nothing};
    return mg_start(&callbacks, inspector, options);
}

etho_status etho_server_start(etho_inspector *inspector, etho_reason *reason) {
    etho_server *server = &inspector->server;
    if (!etho_guard_start(&server->guard)) return etho_give_reason(reason, ETHO_ERR_FILE, "there are no random bytes");
    bool is_usual = inspector->def.port == ETHO_USUAL_PORT;
    int port = is_usual ? FIRST_USUAL_PORT + (int)(inspector->project.identity % USUAL_PORTS) : inspector->def.port;
    mg_init_library(MG_FEATURES_DEFAULT);
    server->context = listen_on(inspector, port);
    if (!server->context && is_usual) server->context = listen_on(inspector, ETHO_ANY_PORT);
    if (!server->context) {
        mg_exit_library();
        return etho_give_reason(reason, ETHO_ERR_FILE, "cannot listen on port %d; is another program using it?", port);
    }
    struct mg_server_port bound = {0};
    mg_get_server_ports(server->context, 1, &bound);
    server->port = bound.port;
    snprintf(server->address, sizeof server->address, "http://" LOOPBACK ":%d/?token=%s", bound.port,
             server->guard.token);
    snprintf(server->invitation, sizeof server->invitation, "http://" LOOPBACK ":%d/?ticket=%s", bound.port,
             server->guard.ticket);
    return ETHO_OK;
}

static void *knock_until_stopped(void *argument) {
    etho_server *server = argument;
    const struct timespec moment = {.tv_nsec = 5000000};
    char trouble[128];
    while (nanosleep(&moment, NULL), !atomic_load(&server->is_stopped)) {
        struct mg_connection *knock = mg_connect_client(LOOPBACK, server->port, 0, trouble, sizeof trouble);
        if (!knock) break;
        mg_close_connection(knock);
    }
    return NULL;
}

/* CivetWeb's listener sees that it should stop only every two seconds, or when someone connects. */
void etho_server_stop(etho_server *server) {
    if (!server->context) return;
    pthread_t knocker;
    bool is_knocking = pthread_create(&knocker, NULL, knock_until_stopped, server) == 0;
    mg_stop(server->context);
    atomic_store(&server->is_stopped, true);
    if (is_knocking) pthread_join(knocker, NULL);
    mg_exit_library();
}

/* JSON-RPC, and the life of a language server. */
#include "language/lsp_server.h"

#include <stdlib.h>
#include <string.h>

typedef enum rpc_error {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    INTERNAL_ERROR = -32603,
    NOT_INITIALIZED = -32002
} rpc_error;

enum { SYNC_WHOLE_TEXT = 1 };

static const struct {
    const char *method;
    json_t *(*answer)(etho_question *asked);
    bool has_position;
} questions[] = {
    {"textDocument/completion", etho_lsp_complete, true},   {"textDocument/hover", etho_lsp_hover, true},
    {"textDocument/definition", etho_lsp_definition, true}, {"textDocument/documentSymbol", etho_lsp_symbols, false},
    {"textDocument/formatting", etho_lsp_format, false},
};

static void ask_to_watch_files(etho_lsp *server, json_t *params);

static const struct {
    const char *method;
    void (*take)(etho_lsp *in, json_t *params);
} notifications[] = {
    {"initialized", ask_to_watch_files},         {"textDocument/didOpen", etho_lsp_open},
    {"textDocument/didChange", etho_lsp_change}, {"textDocument/didClose", etho_lsp_close},
    {"textDocument/didSave", etho_lsp_refresh},  {"workspace/didChangeWatchedFiles", etho_lsp_refresh},
};

static void send_message(etho_lsp *from, json_t *message) {
    char *text = json_object_set_new(message, "jsonrpc", json_string("2.0")) ? NULL : json_dumps(message, JSON_COMPACT);
    if (text) from->send(from->context, text, strlen(text));
    free(text);
    json_decref(message);
}

void etho_lsp_notify(etho_lsp *from, const char *method, json_t *params) {
    send_message(from, json_pack("{ssso}", "method", method, "params", params));
}

static void reject(etho_lsp *from, json_t *id, rpc_error code, const char *why) {
    send_message(from, json_pack("{sO?s{siss}}", "id", id, "error", "code", (int)code, "message", why));
}

static void reply(etho_lsp *from, json_t *id, json_t *result) {
    if (result)
        send_message(from, json_pack("{sOso}", "id", id, "result", result));
    else
        reject(from, id, INTERNAL_ERROR, "out of memory");
}

/* Only a server that asks is told when a file that is not open changes, as in a checkout. */
static void ask_to_watch_files(etho_lsp *server, json_t *params) {
    (void)params;
    if (!server->can_watch_files) return;
    send_message(server,
                 json_pack("{ss ss s{s[{ss ss s{s[{ss}]}}]}}", "id", "watch", "method", "client/registerCapability",
                           "params", "registrations", "id", "sources", "method", "workspace/didChangeWatchedFiles",
                           "registerOptions", "watchers", "globPattern", "**/*.etho"));
}

static bool is_capable(json_t *params, const char *area, const char *feature, const char *capability) {
    int is_there = false;
    json_unpack(params, "{s{s{s{sb}}}}", "capabilities", area, feature, capability, &is_there);
    return is_there;
}

static json_t *initialize(etho_lsp *server, json_t *params) {
    const char *format = "";
    json_unpack(params, "{s{s{s{s[s]}}}}", "capabilities", "textDocument", "hover", "contentFormat", &format);
    server->shows_markdown = !strcmp(format, "markdown");
    server->nests_symbols = is_capable(params, "textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport");
    server->can_watch_files = is_capable(params, "workspace", "didChangeWatchedFiles", "dynamicRegistration");
    server->is_initialized = true;
    return json_pack("{s{s{sbsisb}s{s[s]}sbsbsbsb}s{ssss}}", "capabilities", "textDocumentSync", "openClose", true,
                     "change", SYNC_WHOLE_TEXT, "save", true, "completionProvider", "triggerCharacters", ".",
                     "hoverProvider", true, "definitionProvider", true, "documentSymbolProvider", true,
                     "documentFormattingProvider", true, "serverInfo", "name", "etho", "version", ETHO_VERSION);
}

static void ask(etho_lsp *server, size_t which, json_t *id, json_t *params) {
    etho_question asked = {.server = server, .document = etho_lsp_document(server, params)};
    json_int_t line = 0, character = 0;
    bool lacks_position = questions[which].has_position &&
                          json_unpack(params, "{s{sIsI}}", "position", "line", &line, "character", &character) != 0;
    if (!asked.document || lacks_position || line < 0 || character < 0) {
        reject(server, id, INVALID_PARAMS, asked.document ? "the position is not valid" : "that document is not open");
        return;
    }
    asked.program = etho_lsp_program_of(server, asked.document);
    json_t *text = asked.document->text;
    bool is_ready = asked.program && etho_lines_find(&asked.lines, json_string_value(text), json_string_length(text));
    if (is_ready) asked.place = (uint32_t)etho_lines_byte(&asked.lines, (size_t)line, (size_t)character);
    reply(server, id, is_ready ? questions[which].answer(&asked) : NULL);
    free(asked.lines.starts);
}

static void take_request(etho_lsp *server, const char *method, json_t *id, json_t *params) {
    size_t which = 0, count = sizeof questions / sizeof *questions;
    while (which < count && strcmp(method, questions[which].method) != 0) which++;
    if (server->is_shut_down) {
        reject(server, id, INVALID_REQUEST, "the server has been shut down");
    } else if (!strcmp(method, "initialize") && server->is_initialized) {
        reject(server, id, INVALID_REQUEST, "'initialize' may come only once");
    } else if (!strcmp(method, "initialize")) {
        reply(server, id, initialize(server, params));
    } else if (!server->is_initialized) {
        reject(server, id, NOT_INITIALIZED, "'initialize' must come first");
    } else if (!strcmp(method, "shutdown")) {
        server->is_shut_down = true;
        reply(server, id, json_null());
    } else if (which < count) {
        ask(server, which, id, params);
    } else {
        reject(server, id, METHOD_NOT_FOUND, "unknown method");
    }
}

static void take_notification(etho_lsp *server, const char *method, json_t *params) {
    if (!strcmp(method, "exit")) server->state = server->is_shut_down ? ETHO_LSP_ENDED : ETHO_LSP_ABANDONED;
    if (!server->is_initialized || server->is_shut_down) return;
    for (size_t i = 0; i < sizeof notifications / sizeof *notifications; i++) {
        if (!strcmp(method, notifications[i].method)) notifications[i].take(server, params);
    }
}

etho_lsp_state etho_lsp_handle(etho_lsp *lsp, const char *message, size_t length) {
    json_t *whole = length <= ETHO_LSP_MAX_MESSAGE_BYTES
                        ? json_loadb(message, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL)
                        : NULL;
    json_t *id = json_object_get(whole, "id"), *params = json_object_get(whole, "params");
    const char *method = json_string_value(json_object_get(whole, "method"));
    if (!whole)
        reject(lsp, NULL, PARSE_ERROR, "this is not JSON, or is too large");
    else if (method && id)
        take_request(lsp, method, id, params);
    else if (method)
        take_notification(lsp, method, params);
    else if (!json_object_get(whole, "result") && !json_object_get(whole, "error")) /* An answer gets none. */
        reject(lsp, id, INVALID_REQUEST, "the message has no method");
    json_decref(whole);
    return lsp->state;
}

etho_status etho_lsp_create(const etho_compile_def *compile, etho_lsp_send *send, void *context, etho_lsp **lsp) {
    if (!compile || compile->size != sizeof *compile || compile->base || !send || !lsp) return ETHO_ERR_ARGUMENT;
    etho_lsp *made = *lsp = calloc(1, sizeof *made);
    if (!made) return ETHO_ERR_MEMORY;
    made->compile = *compile;
    made->compile.files = (etho_files){etho_lsp_read, made};
    if (compile->max_source_bytes > ETHO_LSP_MAX_SOURCE_BYTES)
        made->compile.max_source_bytes = ETHO_LSP_MAX_SOURCE_BYTES;
    made->unopened = compile->files;
    made->send = send;
    made->context = context;
    return ETHO_OK;
}

void etho_lsp_destroy(etho_lsp *lsp) {
    if (!lsp) return;
    for (size_t i = 0; i < lsp->document_count; i++) etho_document_free(&lsp->documents[i]);
    json_decref(lsp->published);
    free(lsp);
}

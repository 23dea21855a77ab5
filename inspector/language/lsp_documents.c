/* The open files, and an analysis of each that is kept up to date. */
#include "language/lsp_server.h"

#include <stdlib.h>
#include <string.h>

enum { MESSAGE_ERROR = 1 };

static const etho_document *open_at(const etho_lsp *in, const char *path) {
    for (size_t i = 0; i < in->document_count; i++) {
        if (!strcmp(in->documents[i].path, path)) return &in->documents[i];
    }
    return NULL;
}

bool etho_lsp_read(void *server, const char *path, const char **text, size_t *length) {
    const etho_lsp *in = server;
    const etho_document *open = open_at(in, path);
    if (!open) return in->unopened.read && in->unopened.read(in->unopened.context, path, text, length);
    *text = json_string_value(open->text);
    *length = json_string_length(open->text);
    return true;
}

json_t *etho_lsp_uri(const etho_lsp *in, const char *path) {
    const etho_document *open = open_at(in, path);
    return open ? json_incref(open->uri) : etho_uri_from_path(path);
}

static json_t *part_of_document(const json_t *params, const char *key) {
    return json_object_get(json_object_get(params, "textDocument"), key);
}

etho_document *etho_lsp_document(etho_lsp *in, const json_t *params) {
    for (size_t i = 0; i < in->document_count; i++) {
        if (json_equal(in->documents[i].uri, part_of_document(params, "uri"))) return &in->documents[i];
    }
    return NULL;
}

static bool includes(const etho_document *whole, const char *path) {
    return etho_analysis_text(whole->analysis, path, NULL);
}

etho_analysis *etho_lsp_program_of(const etho_lsp *in, const etho_document *document) {
    const etho_document *outermost = document;
    for (size_t i = 0; i < in->document_count; i++) {
        const etho_document *other = &in->documents[i];
        if (includes(other, outermost->path) && !includes(outermost, other->path)) outermost = other;
    }
    return outermost->analysis;
}

static void analyse(etho_lsp *in, etho_document *document) {
    etho_analysis_free(document->analysis);
    etho_analyse(&in->compile, document->path, json_string_value(document->text), json_string_length(document->text),
                 &document->analysis);
}

/* A program with errors may be one that could not find the file. */
static void analyse_users(etho_lsp *in, const char *path) {
    for (size_t i = 0; i < in->document_count; i++) {
        etho_document *each = &in->documents[i];
        if (!path || !each->analysis || includes(each, path) || etho_analysis_diagnostics(each->analysis))
            analyse(in, each);
    }
}

static void set_text(etho_lsp *in, etho_document *document, json_t *text) {
    json_decref(document->text);
    document->text = json_incref(text);
    analyse_users(in, document->path);
    etho_lsp_publish(in, document);
}

static etho_document *add_document(etho_lsp *in, json_t *uri) {
    char *path = in->document_count < ETHO_LSP_MAX_DOCUMENTS ? etho_path_from_uri(json_string_value(uri)) : NULL;
    if (!path) {
        json_t *message = json_sprintf("Etho can follow at most %d open files.", ETHO_LSP_MAX_DOCUMENTS);
        etho_lsp_notify(in, "window/showMessage", json_pack("{siso}", "type", MESSAGE_ERROR, "message", message));
        return NULL;
    }
    in->documents[in->document_count] = (etho_document){.uri = json_incref(uri), .path = path};
    return &in->documents[in->document_count++];
}

void etho_lsp_open(etho_lsp *in, json_t *params) {
    json_t *uri = part_of_document(params, "uri"), *text = part_of_document(params, "text");
    if (!json_is_string(uri) || !json_is_string(text)) return;
    etho_document *document = etho_lsp_document(in, params);
    if (!document) document = add_document(in, uri);
    if (document) set_text(in, document, text);
}

void etho_lsp_change(etho_lsp *in, json_t *params) {
    etho_document *document = etho_lsp_document(in, params);
    json_t *changes = json_object_get(params, "contentChanges");
    json_t *text = json_object_get(json_array_get(changes, json_array_size(changes) - 1), "text");
    if (document && json_is_string(text)) set_text(in, document, text);
}

void etho_document_free(etho_document *document) {
    json_decref(document->uri);
    json_decref(document->text);
    etho_analysis_free(document->analysis);
    free(document->path);
}

void etho_lsp_close(etho_lsp *in, json_t *params) {
    etho_document *slot = etho_lsp_document(in, params);
    if (!slot) return;
    etho_document closed = *slot;
    *slot = in->documents[--in->document_count];
    analyse_users(in, closed.path);
    etho_document_free(&closed);
    etho_lsp_publish(in, NULL);
}

void etho_lsp_refresh(etho_lsp *in, json_t *params) {
    (void)params;
    analyse_users(in, NULL);
    etho_lsp_publish(in, NULL);
}

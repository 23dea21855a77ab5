/* Tells the editor of errors and warnings, in open files and in those that they use. */
#include "json_text.h"
#include "language/lsp_server.h"

#include <stdlib.h>

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2 };

static json_t *range_of(const etho_analysis *program, const etho_diagnostic *found, bool has_place) {
    size_t length = 0;
    const char *text = has_place ? etho_analysis_text(program, found->file, &length) : NULL;
    etho_lines lines;
    if (!etho_lines_find(&lines, text, length)) return NULL;
    size_t start = etho_bytes_from_column(&lines.text, found->line, found->column);
    size_t end = etho_bytes_from_column(&lines.text, found->line, found->column + found->length);
    json_t *range = etho_lines_range(&lines, (etho_text_range){(uint32_t)start, (uint32_t)end});
    free(lines.starts);
    return range;
}

static json_t *list_for(json_t *by_uri, const json_t *uri) {
    const char *key = json_string_value(uri);
    if (!json_object_get(by_uri, key)) json_object_set_new(by_uri, key, json_array());
    return json_object_get(by_uri, key);
}

/* Two programs may use one file. */
static void append_once(json_t *list, json_t *added) {
    size_t i = 0;
    while (i < json_array_size(list) && !json_equal(json_array_get(list, i), added)) i++;
    if (i == json_array_size(list)) json_array_append(list, added);
    json_decref(added);
}

/* The editor cannot show a standard library, so what is found there goes to the top of the program's first file. */
static void gather(const etho_lsp *in, const etho_document *first, json_t *by_uri) {
    const etho_diagnostics *all = etho_analysis_diagnostics(first->analysis);
    for (uint32_t i = 0; i < etho_diagnostics_count(all); i++) {
        const etho_diagnostic *found = etho_diagnostics_at(all, i);
        bool has_place = found->line && found->file[0] != '<';
        json_t *uri = etho_lsp_uri(in, has_place ? found->file : first->path);
        append_once(list_for(by_uri, uri),
                    json_pack("{sosissso}", "range", range_of(first->analysis, found, has_place), "severity",
                              found->is_error ? SEVERITY_ERROR : SEVERITY_WARNING, "source", "etho", "message",
                              etho_json_text(has_place || !found->line ? found->message : found->rendered)));
        json_decref(uri);
    }
}

static void send_list(etho_lsp *in, const char *uri, json_t *list) {
    etho_lsp_notify(in, "textDocument/publishDiagnostics", json_pack("{ssso}", "uri", uri, "diagnostics", list));
}

void etho_lsp_publish(etho_lsp *in, const etho_document *edited) {
    json_t *by_uri = json_object(), *list;
    const char *uri;
    for (size_t i = 0; i < in->document_count; i++) {
        if (etho_lsp_program_of(in, &in->documents[i]) == in->documents[i].analysis)
            gather(in, &in->documents[i], by_uri);
    }
    const json_t *always = edited ? list_for(by_uri, edited->uri) : NULL;
    json_object_foreach(by_uri, uri, list) {
        if (list == always || !json_equal(list, json_object_get(in->published, uri)))
            send_list(in, uri, json_incref(list));
    }
    json_object_foreach(in->published, uri, list) {
        if (json_array_size(list) && !json_object_get(by_uri, uri)) send_list(in, uri, json_array());
    }
    json_decref(in->published);
    in->published = by_uri;
}

/* What the parts of the language server share. */
#ifndef ETHO_INSPECTOR_LSP_SERVER_H
#define ETHO_INSPECTOR_LSP_SERVER_H

#include "language/lsp_places.h"

#include <etho/lsp.h>

/* A file that is open in the editor. */
typedef struct etho_document {
    json_t *uri, *text;
    char *path;
    etho_analysis *analysis; /* Of the program that starts from it. NULL when memory was refused. */
} etho_document;

struct etho_lsp {
    etho_compile_def compile;
    etho_files unopened;
    etho_lsp_send *send;
    void *context;
    bool is_initialized, is_shut_down, shows_markdown, nests_symbols, can_watch_files;
    etho_lsp_state state;
    json_t *published; /* By URI, the diagnostics that the editor has. */
    size_t document_count;
    etho_document documents[ETHO_LSP_MAX_DOCUMENTS];
};

/* A request about a document. */
typedef struct etho_question {
    etho_lsp *server;
    const etho_document *document;
    etho_analysis *program;
    etho_lines lines;
    uint32_t place;
} etho_question;

/* lsp.c: takes over `params`. */
void etho_lsp_notify(etho_lsp *from, const char *method, json_t *params);

/* lsp_documents.c */
bool etho_lsp_read(void *server, const char *path, const char **text, size_t *length);
etho_document *etho_lsp_document(etho_lsp *in, const json_t *params);
/* A file may rely on the one that uses it, so it is judged as part of that program if that is open too. */
etho_analysis *etho_lsp_program_of(const etho_lsp *in, const etho_document *document);
json_t *etho_lsp_uri(const etho_lsp *in, const char *path);
void etho_lsp_open(etho_lsp *in, json_t *params);
void etho_lsp_change(etho_lsp *in, json_t *params);
void etho_lsp_close(etho_lsp *in, json_t *params);
/* Files that are not open may have changed. */
void etho_lsp_refresh(etho_lsp *in, json_t *params);
void etho_document_free(etho_document *document);

/* lsp_diagnostics.c: sends those that have changed, and those of `edited` anyway, unless it is NULL. */
void etho_lsp_publish(etho_lsp *in, const etho_document *edited);

/* lsp_answers.c: NULL when memory is refused. */
json_t *etho_lsp_complete(etho_question *asked);
json_t *etho_lsp_hover(etho_question *asked);
json_t *etho_lsp_definition(etho_question *asked);
json_t *etho_lsp_symbols(etho_question *asked);
json_t *etho_lsp_format(etho_question *asked);

#endif

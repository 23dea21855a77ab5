/* A server of the Language Server Protocol, with no input or output of its own: messages go in and out as JSON. */
#ifndef ETHO_LSP_H
#define ETHO_LSP_H

#include <etho/program.h>

enum { ETHO_LSP_MAX_MESSAGE_BYTES = 16 << 20, ETHO_LSP_MAX_SOURCE_BYTES = 4 << 20, ETHO_LSP_MAX_DOCUMENTS = 256 };

typedef struct etho_lsp etho_lsp;

typedef void etho_lsp_send(void *context, const char *message, size_t length);

typedef enum etho_lsp_state {
    ETHO_LSP_SERVING,
    ETHO_LSP_ENDED,
    ETHO_LSP_ABANDONED /* The editor said `exit` with no `shutdown` before it. */
} etho_lsp_state;

/* `compile` is copied. Its `files` reads those that the editor has not opened; if it is zero, there are none such. */
ETHO_API etho_status etho_lsp_create(const etho_compile_def *compile, etho_lsp_send *send, void *context,
                                     etho_lsp **lsp);
/* Takes one message, without its headers, and sends all that follows from it. */
ETHO_API etho_lsp_state etho_lsp_handle(etho_lsp *lsp, const char *message, size_t length);
/* Accepts NULL. */
ETHO_API void etho_lsp_destroy(etho_lsp *lsp);

#endif

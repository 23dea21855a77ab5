/* Gives each line of the input to a language server as one message. */
#include <string.h>

#include "etho/lsp.h"
#include "exercise.h"

static void require_object(void *context, const char *message, size_t length) {
    (void)context;
    REQUIRE(message[0] == '{' && message[length - 1] == '}');
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    etho_compile_def def = etho_compile_def_default();
    def.allocator = fuzz_allocator();
    def.max_nodes = 20000;
    etho_lsp *server;
    REQUIRE(etho_lsp_create(&def, require_object, NULL, &server) == ETHO_OK);
    for (size_t start = 0; start < size;) {
        const uint8_t *end = memchr(bytes + start, '\n', size - start);
        size_t length = end ? (size_t)(end - bytes) - start : size - start;
        etho_lsp_handle(server, (const char *)bytes + start, length);
        start += length + 1;
    }
    etho_lsp_destroy(server);
    return 0;
}

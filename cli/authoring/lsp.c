/* Carries the language server's messages over the standard streams. */
#include "authoring/authoring.h"
#include "common/system.h"
#include "options/option.h"

static const option_rule rules[] = {
    {"--stdio", "", NO_VALUE, take_flag, 0, 1, "Use the standard streams, as it does anyway. Some editors pass this."},
};
static const option_table table = {rules, COUNT_OF(rules), 1, "lsp"};

void describe_lsp(text *to) { options_describe(to, &table); }

#ifndef ETHO_HAS_LSP
exit_status command_lsp(console *io, const word_list *words) {
    (void)words;
    return console_error(io, EXIT_FAILED, "this build has no language server; install libjansson-dev, and build again");
}

#else
#include "common/images.h"

#include <etho/lsp.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_HEADER = 1024 };

/* What the compiler was last given. */
typedef struct disk {
    text source;
    image picture;
} disk;

/* Only plain files are read: a pipe or a device could keep the editor waiting for ever. */
static bool read_file(void *context, const char *path, const char **source, size_t *length) {
    disk *last = context;
    text_clear(&last->source);
    bool is_read = system_is_file(path) && system_read_file(path, &last->source) == 0;
    *source = last->source.items;
    *length = last->source.count;
    return is_read;
}

static void send_message(void *context, const char *message, size_t length) {
    console *io = context;
    text_print(&io->out, "Content-Length: %zu\r\n\r\n", length);
    text_add(&io->out, message, length);
    console_flush(io);
}

/* Returns NULL, or why there is no message. */
static const char *read_message(text *message) {
    static const char name[] = "Content-Length:";
    char line[LONGEST_HEADER];
    long long length = -1;
    while (fgets(line, sizeof line, stdin) && line[0] != '\r' && line[0] != '\n') {
        if (!strncasecmp(line, name, sizeof name - 1)) length = strtoll(line + sizeof name - 1, NULL, 10);
    }
    if (feof(stdin) || ferror(stdin)) return "the input ended with no 'exit'";
    if (length < 0) return "a message has no Content-Length";
    if (length > ETHO_LSP_MAX_MESSAGE_BYTES) return "a message is larger than the limit of 16 MiB";
    RESERVE(*message, (size_t)length + 1);
    message->count = fread(message->items, 1, (size_t)length, stdin);
    return message->count == (size_t)length ? NULL : "the input ended inside a message";
}

static exit_status serve(console *io, etho_lsp *server) {
    text message = {0};
    const char *trouble = NULL;
    etho_lsp_state state = ETHO_LSP_SERVING;
    while (state == ETHO_LSP_SERVING && !io->write_error && !(trouble = read_message(&message)))
        state = etho_lsp_handle(server, message.items, message.count);
    free(message.items);
    if (trouble) return console_error(io, EXIT_FAILED, "%s", trouble);
    return state == ETHO_LSP_ENDED ? EXIT_FINE : EXIT_FAILED;
}

exit_status command_lsp(console *io, const word_list *words) {
    bool uses_stdio = true;
    word_list operands = {0};
    pool memory = {0};
    exit_status status = options_parse(io, &table, words, &uses_stdio, &memory, &operands);
    if (status == EXIT_FINE && operands.count)
        status = console_error(io, EXIT_WRONG_CALL, "'etho lsp' takes no files; the editor sends them");
    free(operands.items);
    pool_free(&memory);
    if (status != EXIT_FINE) return status;

    disk last = {0};
    etho_compile_def def = etho_compile_def_default();
    def.files = (etho_files){read_file, &last};
    def.images = quiet_images(&last.picture);
    def.nodes = io->nodes;
    etho_lsp *server = NULL;
    status = etho_lsp_create(&def, send_message, io, &server) == ETHO_OK
                 ? serve(io, server)
                 : console_error(io, EXIT_FAILED, "out of memory");
    etho_lsp_destroy(server);
    free(last.source.items);
    free(last.picture.pixels);
    return status;
}
#endif

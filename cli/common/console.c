#include "common/console.h"

#include "common/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FULL_BYTES = 1 << 16 };

static int drain(text *pending, channel to) {
    int error = system_write(to, pending->items, pending->count);
    text_clear(pending);
    return error;
}

void console_flush(console *io) {
    static const char erase_line[] = "\r\033[K";
    if (io->captured) return;
    if (io->shows_progress) system_write(STANDARD_ERROR, erase_line, sizeof erase_line - 1);
    io->shows_progress = false;
    if (io->write_error)
        text_clear(&io->out);
    else
        io->write_error = drain(&io->out, STANDARD_OUTPUT);
    drain(&io->err, STANDARD_ERROR);
}

void console_flush_if_full(console *io) {
    if (io->out.count >= FULL_BYTES) console_flush(io);
}

void console_progress(console *io, const char *format, ...) {
    console_flush(io);
    if (io->captured || !system_is_terminal(STANDARD_ERROR)) return;
    va_list arguments;
    va_start(arguments, format);
    text_print_list(&io->err, format, arguments);
    va_end(arguments);
    drain(&io->err, STANDARD_ERROR);
    io->shows_progress = true;
}

exit_status console_error(console *io, exit_status status, const char *format, ...) {
    text_add_string(&io->err, "etho: error: ");
    va_list arguments;
    va_start(arguments, format);
    text_print_list(&io->err, format, arguments);
    va_end(arguments);
    text_add_char(&io->err, '\n');
    return status;
}

exit_status report_unwritable(console *io, const char *path, int error) {
    return console_error(io, EXIT_FAILED, "cannot write %s: %s", path, strerror(error));
}

exit_status console_close(console *io, exit_status status) {
    console_flush(io);
    if (io->write_error && io->write_error != EPIPE) {
        status = console_error(io, EXIT_FAILED, "cannot write to standard output: %s", strerror(io->write_error));
        console_flush(io);
    }
    free(io->out.items);
    free(io->err.items);
    return status;
}

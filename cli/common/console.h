/* Where a command's results and messages go: the standard streams, or memory when `etho test` runs it. */
#ifndef ETHO_CLI_CONSOLE_H
#define ETHO_CLI_CONSOLE_H

#include "common/containers.h"

#include <stdbool.h>

typedef enum exit_status { EXIT_FINE, EXIT_FAILED, EXIT_WRONG_CALL } exit_status;

typedef struct console {
    text out, err; /* Not yet written. */
    bool captured; /* Nothing is ever written, so `out` and `err` end up holding it all. */
    bool shows_progress;
    int write_error;             /* The errno value of the first write of `out` that failed. */
    struct etho_registry *nodes; /* Lent to every compile and world of the command: those of `--plugin`, or NULL. */
} console;

void console_flush(console *io);
/* For loops that print much: flushes only when enough has gathered. */
void console_flush_if_full(console *io);
/* Flushes, then shows a line on standard error until the next flush. Does nothing more unless that is a terminal. */
void console_progress(console *io, const char *format, ...) PRINTF_LIKE(2);
/* Prints `etho: error: ` and the message, and returns `status`. */
exit_status console_error(console *io, exit_status status, const char *format, ...) PRINTF_LIKE(3);
/* Reports that a file cannot be written, for that errno value. */
exit_status report_unwritable(console *io, const char *path, int error);
/* Flushes and frees. Returns `status`, or a failure if results were lost for any reason but a closed pipe. */
exit_status console_close(console *io, exit_status status);

#endif

/* Compile errors and faults: printed for the user, and listed for `etho test`. */
#ifndef ETHO_CLI_PROBLEMS_H
#define ETHO_CLI_PROBLEMS_H

#include "common/console.h"
#include "common/watcher.h"

#include <etho/etho.h>

typedef struct problem {
    uint32_t line;
    const char *message;
} problem;

typedef struct problems {
    LIST(problem) list;
    pool memory;
} problems;

/* Prints the warnings too. Returns NULL if there is any error. `eyes`, unless NULL, watches the files from now on. */
etho_program *compile_and_report(console *io, const char *path, watcher *eyes, problems *found);
exit_status report_faults(console *io, etho_world *world, problems *found);
/* Prints those after the first `*shown`, and counts them in. */
exit_status report_new_faults(console *io, etho_world *world, size_t *shown);
void problems_free(problems *found);

#endif

#include "run/preflight.h"

#include "common/lookup.h"
#include "run/tables.h"

#include <stdlib.h>

static exit_status create_world(console *io, etho_program *program, const etho_world_def *def, etho_world **world) {
    *world = NULL;
    etho_status status = etho_world_create(program, def, world);
    const char *path = getenv("ETHO_SIMD");
    if (status == ETHO_ERR_ARGUMENT && path && *path)
        return console_error(io, EXIT_WRONG_CALL, "ETHO_SIMD=%s: this machine has no such code path", path);
    return report_status(io, NULL, status, "cannot create the world");
}

static exit_status check_names(console *io, const run_options *options, etho_world *world) {
    exit_status status = EXIT_FINE;
    etho_kind kind;
    etho_event event;
    for (size_t i = 0; status == EXIT_FINE && i < options->spawns.count; i++)
        status = report_status(io, world, etho_find_kind(world, options->spawns.items[i].kind, &kind), "--spawn");
    for (size_t i = 0; status == EXIT_FINE && i < options->dumps.count; i++)
        status = report_status(io, world, find_kind_or_world(world, options->dumps.items[i], &kind), "--dump");
    for (size_t i = 0; status == EXIT_FINE && i < options->prompts.count; i++)
        status = report_status(io, world, etho_find_event(world, options->prompts.items[i], &event), "--prompt");
    for (size_t i = 0; status == EXIT_FINE && i < options->counts.count; i++)
        status = tally_check(io, world, options->counts.items[i]);
    return status;
}

/* Only sending an event checks its arguments, so that is done in a spare world, with the default limits. */
static exit_status check_sends(console *io, const run_options *options, etho_program *program) {
    if (options->sends.count == 0) return EXIT_FINE;
    etho_world *spare;
    exit_status status = create_world(io, program, NULL, &spare);
    for (size_t i = 0; status == EXIT_FINE && i < options->sends.count; i++)
        status = message_rehearse(io, &options->sends.items[i].message, spare);
    etho_world_destroy(spare);
    return status;
}

exit_status create_checked_world(console *io, const run_options *options, etho_program *program, etho_world **world) {
    exit_status status = check_sends(io, options, program);
    if (status == EXIT_FINE) status = create_world(io, program, &options->world, world);
    return status != EXIT_FINE ? status : check_names(io, options, *world);
}

#include "run/preflight.h"

#include "common/lookup.h"
#include "common/system.h"
#include "run/tables.h"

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
static exit_status check_sends(console *io, const run_options *options, const etho_world *world) {
    if (options->sends.count == 0) return EXIT_FINE;
    etho_world *spare = NULL;
    exit_status status =
        start_new_world(io, etho_addon_program(world, (etho_addon){0}), etho_world_def_default(), &spare);
    for (size_t i = 0; status == EXIT_FINE && i < options->sends.count; i++)
        status = message_rehearse(io, &options->sends.items[i].message, spare);
    etho_world_destroy(spare);
    return status;
}

exit_status check_against_world(console *io, const run_options *options, etho_world *world) {
    exit_status status = check_sends(io, options, world);
    return status != EXIT_FINE ? status : check_names(io, options, world);
}

exit_status check_output_paths(console *io, const run_options *options) {
    const char *paths[] = {options->save, options->journal, options->series_path, options->pictures.still,
                           options->pictures.movie};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        int error = paths[i] ? system_check_writable(paths[i]) : 0;
        if (error) return report_unwritable(io, paths[i], error);
        if (paths[i] && options->file && system_is_same_file(paths[i], options->file))
            return console_error(io, EXIT_WRONG_CALL, "will not write over %s, which is being run", options->file);
        for (size_t k = 0; paths[i] && k < i; k++) {
            if (paths[k] && system_is_same_file(paths[i], paths[k]))
                return console_error(io, EXIT_WRONG_CALL, "two outputs would both go to %s", paths[i]);
        }
    }
    return EXIT_FINE;
}

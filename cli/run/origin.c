#include "run/origin.h"

#include "common/lookup.h"
#include "common/saved.h"

#include <inttypes.h>
#include <string.h>

etho_program *compile_program(simulation *run, problems *found) {
    return compile_and_report(run->io, run->options->file, run->options->watch ? &run->watcher : NULL, found);
}

static exit_status migrate(simulation *run, etho_program *program) {
    etho_migration migration = {.allow_loss = run->options->allow_loss};
    etho_status status = etho_world_reload(run->world, program, &migration);
    if (status == ETHO_ERR_LOSS)
        return console_error(run->io, EXIT_FAILED,
                             "%s would lose stored values: %s; rename with 'var new was old', or give --allow-loss",
                             run->options->file, migration.losses);
    if (status != ETHO_OK) return report_status(run->io, run->world, status, run->options->file);
    if (migration.loss_count > 0) text_print(&run->io->err, "etho: note: values were lost: %s\n", migration.losses);
    if (migration.restarted > 0)
        text_print(&run->io->err, "etho: note: running branches that the edit aborted: %" PRIu64 "\n",
                   migration.restarted);
    return EXIT_FINE;
}

static void note_ignored_options(simulation *run, etho_snapshot_info saved) {
    const etho_world_def *wanted = &run->options->world, usual = etho_world_def_default();
    if (wanted->seed != usual.seed && wanted->seed != saved.seed)
        text_print(&run->io->err, "etho: note: the snapshot keeps its own seed, %" PRIu64 "\n", saved.seed);
    if (memcmp(&wanted->limits, &usual.limits, sizeof usual.limits) != 0 &&
        memcmp(&wanted->limits, &saved.limits, sizeof usual.limits) != 0)
        text_add_string(&run->io->err, "etho: note: the snapshot keeps its own limits\n");
}

static exit_status open_snapshot(simulation *run, etho_program *program) {
    etho_snapshot *snapshot = read_snapshot(run->io, run->options->load, run->options->trusted);
    if (!snapshot) return EXIT_FAILED;
    note_ignored_options(run, etho_snapshot_describe(snapshot));
    exit_status status = report_creation(run->io, etho_world_load(snapshot, &run->options->world, &run->world));
    etho_snapshot_free(snapshot);
    return status == EXIT_FINE && program ? migrate(run, program) : status;
}

static exit_status open_recording(simulation *run) {
    const run_options *options = run->options;
    run->replayed = read_recording(run->io, options->file, options->trusted);
    if (!run->replayed) return EXIT_FAILED;
    uint64_t first = etho_recording_first_tick(run->replayed), last = etho_recording_last_tick(run->replayed);
    if (options->seeks && (options->seek < first || options->seek > last))
        return console_error(run->io, EXIT_WRONG_CALL, "--seek: %s holds ticks %" PRIu64 " to %" PRIu64, options->file,
                             first, last);
    exit_status status = report_creation(run->io, etho_recording_load(run->replayed, &options->world, &run->world));
    if (status != EXIT_FINE || !options->seeks) return status;
    return report_status(run->io, run->world, etho_recording_seek(run->replayed, options->seek, run->world), "--seek");
}

exit_status open_world(simulation *run, etho_program *program) {
    if (run->options->command == COMMAND_REPLAY) return open_recording(run);
    if (run->options->load) return open_snapshot(run, program);
    return start_new_world(run->io, program, run->options->world, &run->world);
}

exit_status reload_edited_program(simulation *run) {
    problems found = {0};
    etho_program *program = compile_program(run, &found);
    bool is_reloaded = program && migrate(run, program) == EXIT_FINE;
    run->reloads += is_reloaded;
    etho_program_release(program);
    problems_free(&found);
    text_print(&run->io->err, "etho: %s %s after tick %" PRIu64 "\n",
               is_reloaded ? "reloaded" : "kept the old version of", run->options->file, run->tick);
    return simulation_print_output(run);
}

#include "run/simulation.h"

#include "common/lookup.h"
#include "common/saved.h"
#include "common/system.h"
#include "run/dialogue.h"
#include "run/origin.h"
#include "run/preflight.h"
#include "run/tables.h"

#include <inttypes.h>

static void print_line(text *out, const etho_output *line) {
    text_print(out, "%" PRIu64 " ", line->tick);
    text_add_agent(out, line->kind, line->writer);
    text_add_string(out, line->event ? " -> " : " ");
    text_add_string(out, line->text);
    text_add_char(out, '\n');
}

static void print_lines(simulation *run, const etho_output *lines, size_t count) {
    pace_pause(&run->pace);
    for (size_t i = 0; i < count; i++) {
        if (!run->options->interactive)
            print_line(&run->io->out, &lines[i]);
        else if (dialogue_show(run->io, run->options, &lines[i]))
            run->awaits_answer = true;
        if (run->listener.hear) run->listener.hear(run->listener.context, &lines[i]);
        console_flush_if_full(run->io);
    }
    pace_resume(&run->pace);
}

static inline exit_status print_output(simulation *run) {
    const etho_output *lines;
    size_t count;
    etho_status taken = etho_world_take_output(run->world, &lines, &count);
    if (taken != ETHO_OK) return report_status(run->io, run->world, taken, "cannot take the output");
    if (count > 0) print_lines(run, lines, count);
    return EXIT_FINE;
}

exit_status simulation_print_output(simulation *run) { return print_output(run); }

static exit_status sample(simulation *run) {
    pace_pause(&run->pace);
    exit_status status = run->options->series.count > 0 ? series_sample(&run->series, run->world) : EXIT_FINE;
    if (status == EXIT_FINE && run->options->pictures.movie) status = camera_film(run->camera, run->world);
    pace_resume(&run->pace);
    return status;
}

/* Prints and records what the last tick has left. */
static inline exit_status observe(simulation *run) {
    exit_status status = print_output(run);
    bool samples = run->options->series.count > 0 || run->options->pictures.movie;
    return status == EXIT_FINE && samples && run->tick % run->options->every == 0 ? sample(run) : status;
}

exit_status simulation_populate(simulation *run) {
    etho_status status = ETHO_OK;
    for (size_t i = 0; status == ETHO_OK && i < run->options->spawns.count; i++) {
        spawn_option spawn = run->options->spawns.items[i];
        etho_kind kind;
        status = etho_find_kind(run->world, spawn.kind, &kind);
        if (status == ETHO_OK && spawn.count > 0) status = etho_spawn(run->world, kind, spawn.count, NULL, 0, NULL);
    }
    bool is_new = !run->options->load && !run->replayed;
    if (status == ETHO_OK && (is_new || run->options->spawns.count > 0)) status = etho_world_settle(run->world);
    return report_status(run->io, run->world, status, "--spawn");
}

static exit_status queue_due_sends(simulation *run) {
    for (; run->sends_done < run->options->sends.count; run->sends_done++) {
        const send_option *send = &run->options->sends.items[run->sends_done];
        if (send->tick > run->tick + 1) break;
        exit_status status = message_send(run->io, &send->message, run->world);
        if (status != EXIT_FINE) return status;
    }
    return EXIT_FINE;
}

bool simulation_has_died_out(const simulation *run) {
    return run->options->until_empty && etho_world_population(run->world) == 0 &&
           run->sends_done == run->options->sends.count && !run->awaits_answer;
}

static inline bool is_over(const simulation *run) {
    return run->tick >= run->last_tick || simulation_has_died_out(run) || system_interrupted() || run->io->write_error;
}

bool simulation_is_over(const simulation *run) { return is_over(run); }

static inline exit_status run_tick(simulation *run) {
    exit_status status = queue_due_sends(run);
    if (status != EXIT_FINE) return status;
    if (run->options->stats) run->pace.agent_ticks += etho_world_population(run->world);
    etho_status stepped =
        run->replayed ? etho_recording_replay(run->replayed, run->world) : etho_world_step(run->world);
    if (stepped != ETHO_OK) return report_status(run->io, run->world, stepped, "cannot finish the tick");
    run->tick++;
    run->pace.ticks++;
    run->awaits_answer = false;
    return observe(run);
}

exit_status simulation_run(simulation *run, uint64_t most_ticks) {
    exit_status status = EXIT_FINE;
    do status = run_tick(run);
    while (status == EXIT_FINE && --most_ticks > 0 && !run->awaits_answer && !is_over(run));
    return status;
}

/* Sends that the world is already past are left out, so that both halves of a run can be given the same ones. */
static void find_place(simulation *run) {
    const run_options *options = run->options;
    run->tick = etho_world_tick(run->world);
    run->sends_done = 0;
    while (run->sends_done < options->sends.count && options->sends.items[run->sends_done].tick <= run->tick)
        run->sends_done++;
}

exit_status simulation_rewind(simulation *run, uint64_t tick) {
    etho_status status = etho_recording_seek(run->journal, tick, run->world);
    find_place(run);
    return report_status(run->io, run->world, status, "cannot rewind");
}

static exit_status begin(simulation *run) {
    find_place(run);
    uint64_t end = run->replayed ? etho_recording_last_tick(run->replayed) : UINT64_MAX;
    run->last_tick = run->options->ticks < end - run->tick ? run->tick + run->options->ticks : end;
    exit_status status = check_against_world(run->io, run->options, run->world);
    if (status == EXIT_FINE) status = series_bind(&run->series, run->world);
    if (status == EXIT_FINE) status = simulation_populate(run);
    if (status == EXIT_FINE) status = observe(run);
    if (status != EXIT_FINE || !run->options->journal) return status;
    return report_status(run->io, run->world, etho_recording_start(run->world, NULL, &run->journal), "--journal");
}

static exit_status first_failure(exit_status one, exit_status other) { return one != EXIT_FINE ? one : other; }

/* One file that fails does not keep the others from being written. */
static exit_status write_files(simulation *run) {
    const run_options *options = run->options;
    exit_status status = options->save ? write_snapshot(run->io, run->world, options->save) : EXIT_FINE;
    if (run->journal) status = first_failure(status, write_recording(run->io, run->journal, options->journal));
    if (run->camera) status = first_failure(status, camera_finish(run->camera, run->world));
    return status;
}

static exit_status print_results(const simulation *run) {
    const run_options *options = run->options;
    exit_status status = EXIT_FINE;
    for (size_t i = 0; status == EXIT_FINE && i < options->dumps.count; i++)
        status = dump_print(run->io, run->world, options->dumps.items[i]);
    for (size_t i = 0; status == EXIT_FINE && i < options->counts.count; i++)
        status = tally_print(run->io, run->world, options->counts.items[i]);
    if (options->hash) text_print(&run->io->out, "%016" PRIx64 "\n", etho_world_hash(run->world));
    if (options->stats) pace_print_stats(&run->pace, &run->io->err, run->world);
    return status;
}

static ending ending_of(exit_status status) {
    return status == EXIT_FINE ? RUN_FINISHED : status == EXIT_FAILED ? RUN_BROKE_OFF : RUN_WRONG_CALL;
}

static exit_status run_world(simulation *run, driver *drive) {
    exit_status status = begin(run);
    if (status != EXIT_FINE) return status;
    pace_start(&run->pace, run->options->stats);
    status = drive(run);
    pace_pause(&run->pace);
    if (status != EXIT_FINE) return status;
    status = write_files(run);
    return first_failure(status, print_results(run));
}

static exit_status open_camera(simulation *run) {
    if (!run->options->pictures.still && !run->options->pictures.movie) return EXIT_FINE;
    run->camera = camera_open(run->io, run->options);
    return run->camera ? EXIT_FINE : EXIT_FAILED;
}

static ending open_and_run(simulation *run, driver *drive, problems *found) {
    bool compiles = run->options->file && run->options->command != COMMAND_REPLAY;
    etho_program *program = compiles ? compile_program(run, found) : NULL;
    if (compiles && !program) return RUN_NOT_COMPILED;
    exit_status status = check_output_paths(run->io, run->options);
    if (status == EXIT_FINE) status = open_camera(run);
    if (status == EXIT_FINE) status = open_world(run, program);
    etho_program_release(program);
    if (status != EXIT_FINE) return ending_of(status);

    status = run_world(run, drive);
    status = first_failure(status, report_faults(run->io, run->world, found));
    bool is_cut_short = run->options->until_empty && run->tick == run->last_tick && !simulation_has_died_out(run);
    return status == EXIT_FINE && is_cut_short ? RUN_OUT_OF_TICKS : ending_of(status);
}

ending simulate(console *io, const run_options *options, driver *drive, problems *found) {
    simulation run = {.io = io, .options = options, .series = {.io = io, .options = options}};
    ending end = open_and_run(&run, drive, found);
    exit_status closing = series_close(&run.series);
    etho_recording_free(run.journal);
    etho_world_destroy(run.world);
    etho_recording_free(run.replayed);
    camera_close(run.camera);
    watcher_free(&run.watcher);
    return end == RUN_FINISHED ? ending_of(closing) : end;
}

#include "run/simulation.h"

#include "common/lookup.h"
#include "common/system.h"
#include "run/dialogue.h"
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

exit_status simulation_print_output(simulation *run) {
    const etho_output *lines;
    size_t count;
    etho_status taken = etho_world_take_output(run->world, &lines, &count);
    if (taken != ETHO_OK) return report_status(run->io, run->world, taken, "cannot take the output");
    if (count > 0) print_lines(run, lines, count);
    return EXIT_FINE;
}

static exit_status sample(simulation *run) {
    pace_pause(&run->pace);
    exit_status status = run->options->series.count > 0 ? series_sample(&run->series, run->world) : EXIT_FINE;
    if (status == EXIT_FINE && run->options->pictures.movie) status = camera_film(run->camera, run->world);
    pace_resume(&run->pace);
    return status;
}

/* Prints and records what the last tick has left. */
static exit_status observe(simulation *run) {
    exit_status status = simulation_print_output(run);
    bool samples = run->options->series.count > 0 || run->options->pictures.movie;
    return status == EXIT_FINE && samples && run->tick % run->options->every == 0 ? sample(run) : status;
}

static exit_status populate(simulation *run) {
    etho_status status = ETHO_OK;
    for (size_t i = 0; status == ETHO_OK && i < run->options->spawns.count; i++) {
        spawn_option spawn = run->options->spawns.items[i];
        etho_kind kind;
        status = etho_find_kind(run->world, spawn.kind, &kind);
        if (status == ETHO_OK && spawn.count > 0) status = etho_spawn(run->world, kind, spawn.count, NULL, 0, NULL);
    }
    if (status == ETHO_OK) status = etho_world_settle(run->world);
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

bool simulation_is_over(const simulation *run) {
    return run->tick >= run->last_tick || simulation_has_died_out(run) || system_interrupted() || run->io->write_error;
}

exit_status simulation_tick(simulation *run) {
    exit_status status = queue_due_sends(run);
    if (status != EXIT_FINE) return status;
    if (run->options->stats) run->pace.agent_ticks += etho_world_population(run->world);
    etho_status stepped = etho_world_step(run->world);
    if (stepped != ETHO_OK) return report_status(run->io, run->world, stepped, "cannot finish the tick");
    run->tick++;
    run->pace.ticks++;
    run->awaits_answer = false;
    return observe(run);
}

static exit_status begin(simulation *run) {
    run->last_tick = run->options->ticks;
    exit_status status = check_against_world(run->io, run->options, run->program, run->world);
    if (status == EXIT_FINE) status = series_bind(&run->series, run->world);
    if (status == EXIT_FINE) status = populate(run);
    if (status == EXIT_FINE) status = observe(run);
    return status;
}

static exit_status first_failure(exit_status one, exit_status other) { return one != EXIT_FINE ? one : other; }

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
    if (run->camera) status = camera_finish(run->camera, run->world);
    return first_failure(status, print_results(run));
}

static exit_status open_camera(simulation *run) {
    if (!run->options->pictures.still && !run->options->pictures.movie) return EXIT_FINE;
    run->camera = camera_open(run->io, run->options);
    return run->camera ? EXIT_FINE : EXIT_FAILED;
}

static ending open_and_run(simulation *run, driver *drive, problems *found) {
    run->program = compile_and_report(run->io, run->options->file, found);
    if (!run->program) return RUN_NOT_COMPILED;
    exit_status status = check_output_paths(run->io, run->options);
    if (status == EXIT_FINE) status = open_camera(run);
    if (status == EXIT_FINE)
        status = report_creation(run->io, etho_world_create(run->program, &run->options->world, &run->world));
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
    etho_world_destroy(run.world);
    etho_program_release(run.program);
    camera_close(run.camera);
    return end == RUN_FINISHED ? ending_of(closing) : end;
}

#include "run/simulation.h"

#include "common/lookup.h"
#include "common/system.h"
#include "run/dialogue.h"
#include "run/pace.h"
#include "run/preflight.h"
#include "run/series.h"
#include "run/tables.h"

#include <inttypes.h>

typedef struct simulation {
    console *io;
    const run_options *options;
    etho_world *world;
    size_t sends_done;
    bool awaits_answer;
    uint64_t tick, last_tick;
    pace pace;
    series series;
} simulation;

static void print_line(text *out, const etho_output *line) {
    text_print(out, "%" PRIu64 " ", line->tick);
    text_add_agent(out, line->kind, line->writer);
    text_add_string(out, line->event ? " -> " : " ");
    text_add_string(out, line->text);
    text_add_char(out, '\n');
}

static void print_lines(simulation *run, const etho_output *lines, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!run->options->interactive)
            print_line(&run->io->out, &lines[i]);
        else if (dialogue_show(run->io, run->options, &lines[i]))
            run->awaits_answer = true;
        console_flush_if_full(run->io);
    }
}

/* Prints and records what the last tick has left. */
static exit_status observe(simulation *run) {
    const etho_output *lines;
    size_t count;
    etho_status taken = etho_world_take_output(run->world, &lines, &count);
    if (taken != ETHO_OK) return report_status(run->io, run->world, taken, "cannot take the output");
    bool is_sampled = run->options->series.count > 0 && run->tick % run->options->every == 0;
    run->awaits_answer = false;
    if (count == 0 && !is_sampled) return EXIT_FINE;

    pace_pause(&run->pace);
    print_lines(run, lines, count);
    exit_status status = is_sampled ? series_sample(&run->series, run->world) : EXIT_FINE;
    pace_resume(&run->pace);
    return status;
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
    return status == ETHO_OK ? observe(run) : report_status(run->io, run->world, status, "--spawn");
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

static bool has_died_out(const simulation *run) {
    return run->options->until_empty && etho_world_population(run->world) == 0 &&
           run->sends_done == run->options->sends.count && !run->awaits_answer;
}

static bool is_over(const simulation *run) {
    return run->tick >= run->last_tick || has_died_out(run) || system_interrupted() || run->io->write_error;
}

static exit_status run_tick(simulation *run) {
    exit_status status = queue_due_sends(run);
    if (status != EXIT_FINE) return status;
    if (run->options->stats) run->pace.agent_ticks += etho_world_population(run->world);
    etho_status stepped = etho_world_step(run->world);
    if (stepped != ETHO_OK) return report_status(run->io, run->world, stepped, "cannot finish the tick");
    run->tick++;
    run->pace.ticks++;
    return observe(run);
}

static bool ask(simulation *run) {
    pace_pause(&run->pace);
    bool is_answered = dialogue_answer(run->io, run->options, run->world);
    pace_resume(&run->pace);
    return is_answered;
}

static exit_status run_ticks(simulation *run) {
    if (has_died_out(run))
        text_add_string(&run->io->err, "etho: note: there is no agent, so no tick ran; use --spawn or --ticks\n");
    exit_status status = EXIT_FINE;
    pace_start(&run->pace, run->options->stats);
    while (status == EXIT_FINE && !is_over(run)) {
        if (run->awaits_answer && !ask(run)) break;
        if (pace_is_due(&run->pace)) pace_show_progress(&run->pace, run->io, run->world, run->last_tick);
        status = run_tick(run);
    }
    pace_pause(&run->pace);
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

static ending run_world(simulation *run, problems *found) {
    exit_status status = series_bind(&run->series, run->world);
    if (status == EXIT_FINE) status = populate(run);
    if (status == EXIT_FINE) status = run_ticks(run);
    if (status == EXIT_FINE) status = print_results(run);
    exit_status closing = series_close(&run->series);
    if (status == EXIT_FINE) status = closing;
    exit_status listing = report_faults(run->io, run->world, found);
    if (status == EXIT_FINE) status = listing;
    if (status != EXIT_FINE) return ending_of(status);
    bool out_of_ticks = run->options->until_empty && run->tick == run->last_tick;
    return out_of_ticks && !has_died_out(run) ? RUN_OUT_OF_TICKS : RUN_FINISHED;
}

ending simulate(console *io, const run_options *options, problems *found) {
    etho_program *program = compile_and_report(io, options->file, found);
    if (!program) return RUN_NOT_COMPILED;
    simulation run = {
        .io = io, .options = options, .last_tick = options->ticks, .series = {.io = io, .options = options}};
    exit_status status = create_checked_world(io, options, program, &run.world);
    ending end = status == EXIT_FINE ? run_world(&run, found) : ending_of(status);
    etho_world_destroy(run.world);
    etho_program_release(program);
    return end;
}

#include "run/drivers.h"

#include "common/system.h"
#include "run/dialogue.h"
#include "run/first_agents.h"
#include "run/origin.h"

#include <math.h>

#define MOST_LAG_SECONDS 0.25
#define LONGEST_SLEEP_SECONDS 0.02

bool metronome_beats(metronome *clock, const simulation *run) {
    double now = system_seconds();
    if (now < clock->next_beat) return false;
    if (now - clock->next_beat > MOST_LAG_SECONDS) clock->next_beat = now;
    clock->next_beat += 1 / ((double)etho_world_rate(run->world) * run->options->speed);
    return true;
}

void metronome_sleep(const metronome *clock) {
    system_sleep(fmin(clock->next_beat - system_seconds(), LONGEST_SLEEP_SECONDS));
}

exit_status attend(simulation *run) {
    exit_status status = report_new_faults(run->io, run->world, &run->faults_shown);
    if (status == EXIT_FINE && watcher_saw_a_save(&run->watcher)) status = reload_edited_program(run);
    console_flush(run->io);
    return status;
}

static bool ask(simulation *run) {
    pace_pause(&run->pace);
    bool is_answered = dialogue_answer(run->io, run->options, run->world);
    pace_resume(&run->pace);
    return is_answered;
}

static exit_status await_beat(simulation *run, metronome *clock) {
    pace_pause(&run->pace);
    exit_status status = attend(run);
    while (status == EXIT_FINE && !metronome_beats(clock, run) && !system_interrupted()) {
        metronome_sleep(clock);
        status = attend(run);
    }
    pace_resume(&run->pace);
    return status;
}

exit_status drive_unseen(simulation *run) {
    if (simulation_has_died_out(run))
        text_add_string(&run->io->err, "etho: note: there is no agent, so no tick ran; use --spawn or --ticks\n");
    else if (run->tick < run->last_tick && !run->options->spawns.count)
        note_if_nobody_comes(run->io, run->world);
    metronome clock = {0};
    exit_status status = EXIT_FINE;
    while (status == EXIT_FINE && !simulation_is_over(run)) {
        if (run->awaits_answer && !ask(run)) break;
        if (run->options->speed > 0)
            status = await_beat(run, &clock);
        else
            pace_show_progress(&run->pace, run->io, run->world, run->last_tick);
        if (status == EXIT_FINE) status = simulation_run(run, run->pace.stride);
    }
    return status;
}

/* One run of a program or a recording, from making its world to its last table. */
#ifndef ETHO_CLI_SIMULATION_H
#define ETHO_CLI_SIMULATION_H

#include "common/problems.h"
#include "common/watcher.h"
#include "options/run_options.h"
#include "pictures/camera.h"
#include "run/pace.h"
#include "run/series.h"

typedef enum ending {
    RUN_FINISHED,     /* Perhaps with faults. */
    RUN_OUT_OF_TICKS, /* It was to go on until no agent was left, but used up `ticks` first. */
    RUN_NOT_COMPILED,
    RUN_BROKE_OFF, /* Memory ran out, a file failed, or a limit refused what the options ask for. */
    RUN_WRONG_CALL
} ending;

/* Is told of each line of output as it is printed. */
typedef struct listener {
    void (*hear)(void *context, const etho_output *line);
    void *context;
} listener;

typedef struct simulation {
    console *io;
    const run_options *options;
    etho_world *world;
    etho_recording *replayed, *journal;
    uint64_t tick, last_tick;
    size_t sends_done, faults_shown;
    uint32_t reloads;
    bool awaits_answer;
    pace pace;
    series series;
    watcher watcher;
    camera *camera;
    listener listener;
} simulation;

/* Runs the ticks of a world that is ready. */
typedef exit_status driver(simulation *run);

ending simulate(console *io, const run_options *options, driver *drive, problems *found);
/* Carries out `--spawn`. */
exit_status simulation_populate(simulation *run);

/* For drivers. */
bool simulation_has_died_out(const simulation *run);
bool simulation_is_over(const simulation *run);
/* Runs one tick, and more unless the run is over or awaits an answer. */
exit_status simulation_run(simulation *run, uint64_t most_ticks);
/* Goes back to a tick that the journal holds. */
exit_status simulation_rewind(simulation *run, uint64_t tick);
/* Prints what the world has written outside a tick. */
exit_status simulation_print_output(simulation *run);

#endif

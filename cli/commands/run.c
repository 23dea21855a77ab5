/* The commands that run ticks. They differ in their options, and in what drives the ticks. */
#include "commands/commands.h"
#include "common/system.h"
#include "run/drivers.h"
#include "studio/studio.h"
#include "window/play.h"

static exit_status run_file(console *io, const run_options *options, driver *drive) {
    system_catch_interrupt();
    problems found = {0};
    ending end = simulate(io, options, drive, &found);
    bool is_clean = end == RUN_FINISHED && found.list.count == 0;
    problems_free(&found);
    return is_clean ? EXIT_FINE : end == RUN_WRONG_CALL ? EXIT_WRONG_CALL : EXIT_FAILED;
}

/* The studio has no driver, as its page decides when ticks run. */
static exit_status run_with(console *io, run_command command, const word_list *words, driver *drive) {
    run_options options;
    exit_status status = run_options_parse(io, command, words, &options);
    if (status == EXIT_FINE && !options.file && !options.load)
        status = console_error(io, EXIT_WRONG_CALL, "which file? Usage: etho %s FILE [OPTION...]",
                               run_command_name(command));
    if (status == EXIT_FINE) status = drive ? run_file(io, &options, drive) : run_studio(io, &options);
    run_options_free(&options);
    return status;
}

exit_status command_run(console *io, const word_list *words) { return run_with(io, COMMAND_RUN, words, drive_unseen); }
exit_status command_play(console *io, const word_list *words) {
    return run_with(io, COMMAND_PLAY, words, drive_in_window);
}
exit_status command_replay(console *io, const word_list *words) {
    return run_with(io, COMMAND_REPLAY, words, drive_unseen);
}
exit_status command_studio(console *io, const word_list *words) { return run_with(io, COMMAND_STUDIO, words, NULL); }

void describe_studio(text *to) { run_options_describe(to, COMMAND_STUDIO); }
void describe_run(text *to) { run_options_describe(to, COMMAND_RUN); }
void describe_play(text *to) { run_options_describe(to, COMMAND_PLAY); }
void describe_replay(text *to) { run_options_describe(to, COMMAND_REPLAY); }

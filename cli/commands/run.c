#include "commands/commands.h"
#include "common/system.h"
#include "run/simulation.h"

static exit_status run_file(console *io, const run_options *options) {
    if (!options->file) return console_error(io, EXIT_WRONG_CALL, "which file? Usage: etho run FILE [OPTION...]");
    system_catch_interrupt();
    problems found = {0};
    ending end = simulate(io, options, &found);
    bool is_clean = end == RUN_FINISHED && found.list.count == 0;
    problems_free(&found);
    return is_clean ? EXIT_FINE : end == RUN_WRONG_CALL ? EXIT_WRONG_CALL : EXIT_FAILED;
}

exit_status command_run(console *io, const word_list *words) {
    run_options options;
    exit_status status = run_options_parse(io, COMMAND_RUN, words, &options);
    if (status == EXIT_FINE) status = run_file(io, &options);
    run_options_free(&options);
    return status;
}

void describe_run(text *to) { run_options_describe(to, COMMAND_RUN); }

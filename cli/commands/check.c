#include "commands/commands.h"
#include "common/problems.h"

exit_status command_check(console *io, const word_list *paths) {
    exit_status status = EXIT_FINE;
    problems found = {0};
    for (size_t i = 0; i < paths->count; i++) {
        etho_program *program = compile_and_report(io, paths->items[i], NULL, &found);
        if (!program) status = EXIT_FAILED;
        etho_program_release(program);
    }
    problems_free(&found);
    return status;
}

#include "btcpp/trees.h"
#include "commands/commands.h"
#include "common/problems.h"

exit_status command_check(console *io, const word_list *words) {
    tree_options options;
    exit_status status = tree_options_parse(io, TREE_CHECK, words, &options);
    problems found = {0};
    for (size_t i = 0; status != EXIT_WRONG_CALL && i < options.files.count; i++) {
        const char *path = options.files.items[i];
        etho_program *program = is_tree_file(path) ? compile_tree(io, &options.def, NULL, path)
                                                   : compile_and_report(io, path, NULL, &found);
        if (!program) status = EXIT_FAILED;
        etho_program_release(program);
    }
    problems_free(&found);
    tree_options_free(&options);
    return status;
}

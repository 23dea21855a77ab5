/* BehaviorTree.CPP XML on the command line: its options, and turning it into source or a program. */
#ifndef ETHO_CLI_TREES_H
#define ETHO_CLI_TREES_H

#include "options/option.h"

#include <etho/btcpp.h>

typedef enum tree_command { TREE_CHECK = 1, TREE_IMPORT = 2, TREE_MOCK = 4 } tree_command;

typedef struct leaf_script {
    const char *name, *letters;
} leaf_script;

typedef struct tree_options {
    etho_btcpp_def def; /* All the files given are its `more_files`. */
    word_list files, conditions, actions;
    LIST(etho_btcpp_package) packages;
    LIST(etho_btcpp_enum) enums;
    LIST(leaf_script) leaves;
    uint64_t ticks;
    pool memory;
} tree_options;

/* The options point into `words`. Free them whatever this returns. */
exit_status tree_options_parse(console *io, tree_command command, const word_list *words, tree_options *options);
void tree_options_free(tree_options *options);

/* Adds the nodes of `use btcpp` to a registry, which is made if it is NULL. */
exit_status add_tree_nodes(console *io, etho_registry **to);

bool is_tree_file(const char *path);
/* Prints the errors and warnings. `def` may be NULL. */
bool import_tree(console *io, const etho_btcpp_def *def, const char *path, text *source);
/* Compiles the source that `path` holds or was imported as. Prints its errors. */
etho_program *compile_tree_source(console *io, const etho_compile_def *def, const char *path, const text *source);
etho_program *compile_tree(console *io, const etho_btcpp_def *tree_def, const etho_compile_def *def, const char *path);

#endif

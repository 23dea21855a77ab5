#include "common/plugins.h"

#include "btcpp/trees.h"

#include <etho/etho.h>
#include <string.h>

static const char option_name[] = "--plugin";

static exit_status load_plugin(console *io, const char *path) {
    if (!path || !*path) return console_error(io, EXIT_WRONG_CALL, "--plugin needs a value: --plugin FILE");
    if (!io->nodes && etho_registry_create(NULL, &io->nodes)) return console_error(io, EXIT_FAILED, "out of memory");
    if (etho_registry_load(io->nodes, path) == ETHO_OK) return EXIT_FINE;
    return console_error(io, EXIT_FAILED, "%s", etho_registry_error(io->nodes));
}

exit_status load_plugins(console *io, word_list *words) {
    const size_t length = sizeof option_name - 1;
    exit_status status = EXIT_FINE;
    size_t kept = 0;
    bool only_operands = false;
    for (size_t i = 0; i < words->count && status == EXIT_FINE; i++) {
        const char *word = words->items[i];
        only_operands |= strcmp(word, "--") == 0;
        if (only_operands || strncmp(word, option_name, length) != 0 || (word[length] && word[length] != '='))
            words->items[kept++] = word;
        else if (word[length])
            status = load_plugin(io, word + length + 1);
        else
            status = load_plugin(io, ++i < words->count ? words->items[i] : NULL);
    }
    words->count = kept;
    return status == EXIT_FINE ? add_tree_nodes(io, &io->nodes) : status;
}

void describe_plugins(text *to) {
    text_add_string(to,
                    "\nWith any command, --plugin FILE loads host nodes from a shared object. It may be repeated.\n");
}

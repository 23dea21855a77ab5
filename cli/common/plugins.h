/* `--plugin FILE`. It is read before a command sees its words, so the options in a test's file can never load one. */
#ifndef ETHO_CLI_PLUGINS_H
#define ETHO_CLI_PLUGINS_H

#include "common/console.h"

/* Loads each into `io->nodes`, and takes its words out of the list. */
exit_status load_plugins(console *io, word_list *words);
void describe_plugins(text *to);

#endif

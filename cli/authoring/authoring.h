/* The commands that help to write programs. */
#ifndef ETHO_CLI_AUTHORING_H
#define ETHO_CLI_AUTHORING_H

#include "common/console.h"

exit_status command_fmt(console *io, const word_list *words);
exit_status command_graph(console *io, const word_list *words);
exit_status command_lsp(console *io, const word_list *words);

void describe_fmt(text *to);
void describe_graph(text *to);
void describe_lsp(text *to);

/* Reads the whole file, or reports why not. */
exit_status read_source(console *io, const char *path, text *source);

#endif

/* Each command takes the words that follow its name. */
#ifndef ETHO_CLI_COMMANDS_H
#define ETHO_CLI_COMMANDS_H

#include "common/console.h"

exit_status command_run(console *io, const word_list *words);
exit_status command_check(console *io, const word_list *words);
exit_status command_import(console *io, const word_list *words);
exit_status command_mock(console *io, const word_list *words);
exit_status command_test(console *io, const word_list *paths);
exit_status command_play(console *io, const word_list *words);
exit_status command_studio(console *io, const word_list *words);
exit_status command_replay(console *io, const word_list *words);
exit_status command_nodes(console *io, const word_list *words);
exit_status command_inspect(console *io, const word_list *words);
exit_status command_diff(console *io, const word_list *words);

void describe_run(text *to);
void describe_check(text *to);
void describe_import(text *to);
void describe_mock(text *to);
void describe_play(text *to);
void describe_studio(text *to);
void describe_replay(text *to);
void describe_nodes(text *to);
void describe_archive(text *to);

#endif

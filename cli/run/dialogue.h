/* `--interactive`: a run that stops for the user's answers. */
#ifndef ETHO_CLI_DIALOGUE_H
#define ETHO_CLI_DIALOGUE_H

#include "options/run_options.h"

/* Prints a line without its tick and writer. Returns whether it asks for an answer. */
bool dialogue_show(console *io, const run_options *options, const etho_output *line);
/* Reads lines until one can be sent, and sends it. False at the end of input, and on Ctrl-C. */
bool dialogue_answer(console *io, const run_options *options, etho_world *world);

#endif

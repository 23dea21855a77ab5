/* All that the command needs from the operating system beyond standard C. */
#ifndef ETHO_CLI_SYSTEM_H
#define ETHO_CLI_SYSTEM_H

#include "common/containers.h"

#include <stdbool.h>

typedef enum channel { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR } channel;

bool system_is_terminal(channel which);
/* Returns 0 or an errno value. */
int system_write(channel to, const char *bytes, size_t length);
/* Seconds since some fixed moment. */
double system_seconds(void);

/* Makes a write to a closed pipe give EPIPE, where it would kill the process. */
void system_survive_closed_pipes(void);
/* From now on Ctrl-C only sets a flag and breaks off a read. Pressed again a little later, it kills as usual. */
void system_catch_interrupt(void);
bool system_interrupted(void);

bool system_is_folder(const char *path);
/* Adds the files below `folder` whose names end with `suffix`, in no order, leaving out hidden ones and not following
 * links to folders. Returns 0 or an errno value. */
int system_find_files(const char *folder, const char *suffix, word_list *paths, pool *memory);

#endif

/* All that the command needs from the operating system beyond standard C. */
#ifndef ETHO_CLI_SYSTEM_H
#define ETHO_CLI_SYSTEM_H

#include "common/containers.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum channel { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR } channel;

/* Makes the terminal, if there is one, speak UTF-8 and obey escape codes. */
void system_prepare_terminal(void);
bool system_is_terminal(channel which);
/* Returns 0 or an errno value. */
int system_write(channel to, const char *bytes, size_t length);
/* Seconds since some fixed moment. */
double system_seconds(void);
/* Ctrl-C cuts it short. */
void system_sleep(double seconds);

/* Makes a write to a closed pipe give EPIPE, where it would kill the process. */
void system_survive_closed_pipes(void);
/* From now on Ctrl-C only sets a flag and breaks off a read. Pressed again a little later, it kills as usual. */
void system_catch_interrupt(void);
bool system_interrupted(void);

bool system_is_folder(const char *path);
bool system_is_file(const char *path);
/* They need not exist if they are spelled alike. */
bool system_is_same_file(const char *one, const char *other);
/* The length of the part of `path` that names its folder, with the last separator. */
size_t system_folder_length(const char *path);
/* A number that changes whenever the file is written or replaced; 0 if there is none. */
uint64_t system_file_stamp(const char *path);
/* Whether a file could be made there. Returns 0 or an errno value. */
int system_check_writable(const char *path);
/* Adds the file's bytes, but stops where the compiler would refuse a source anyway. Returns 0 or an errno value. */
int system_read_file(const char *path, text *content);
/* Adds the files below `folder` whose names end with `suffix` in either case, in no order, leaving out hidden ones and
 * not following links to folders. Returns 0 or an errno value. */
int system_find_files(const char *folder, const char *suffix, word_list *paths, pool *memory);

/* Runs a shell command on that input, with this program's own output. Tells whether it succeeded. */
bool system_feed(const char *command, const text *input);

#endif

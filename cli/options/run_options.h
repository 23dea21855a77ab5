/* The options of `etho run`, which a test's `#>` line gives too. */
#ifndef ETHO_CLI_RUN_OPTIONS_H
#define ETHO_CLI_RUN_OPTIONS_H

#include "options/message.h"
#include "options/option.h"

typedef enum run_command { COMMAND_RUN } run_command;

typedef struct spawn_option {
    const char *kind;
    uint32_t count;
} spawn_option;

typedef struct send_option {
    uint64_t tick;
    message message;
} send_option;

typedef struct count_option {
    const char *kind, *variable;
} count_option;

typedef struct run_options {
    const char *file; /* NULL if none was given. */
    etho_world_def world;
    uint64_t ticks;
    bool until_empty; /* No `--ticks`: stop when no agent is left. */
    bool hash, stats, interactive;
    const char *answer_template; /* NULL: the user types whole messages. */
    word_list dumps, prompts;
    LIST(spawn_option) spawns;
    LIST(send_option) sends; /* By tick, then as given. */
    LIST(count_option) counts;
    word_list series; /* The columns of `--record`. */
    const char *series_path;
    uint64_t every;
    pool memory;
} run_options;

/* The options point into `words`. Free them whatever this returns. */
exit_status run_options_parse(console *io, run_command command, const word_list *words, run_options *options);
void run_options_free(run_options *options);
void run_options_describe(text *to, run_command command);

#endif

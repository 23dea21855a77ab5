/* The options of the commands that run ticks. A test's `#>` line gives those of `etho run`. */
#ifndef ETHO_CLI_RUN_OPTIONS_H
#define ETHO_CLI_RUN_OPTIONS_H

#include "options/message.h"
#include "options/option.h"

typedef enum run_command { COMMAND_RUN, COMMAND_PLAY, COMMAND_REPLAY, COMMAND_STUDIO } run_command;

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

/* Viewers slow down a GIF that is faster than MOST_FPS. */
enum { USUAL_PICTURE_SIDE = 800, LONGEST_PICTURE_SIDE = 8192, MOST_FPS = 50 };

typedef struct picture_options {
    const char *still, *movie;
    uint32_t width, height; /* With no height, `width` is the longer side. */
    uint32_t fps;           /* 0: as the world's rate suggests. */
    float view[4];          /* Left, top, width and height; or zeros. */
} picture_options;

typedef struct studio_options {
    bool has_port, stays_closed, paused;
    uint32_t port, history; /* In MiB. 0: as usual. */
    const char *folder;
} studio_options;

typedef struct run_options {
    run_command command;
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
    const char *save, *load, *journal;
    bool allow_loss, trusted, watch, seeks;
    uint64_t seek;
    float speed; /* Times real time. 0: as fast as it goes. */
    picture_options pictures;
    studio_options studio;
    pool memory;
} run_options;

/* The options point into `words`. Free them whatever this returns. */
exit_status run_options_parse(console *io, run_command command, const word_list *words, run_options *options);
const char *run_command_name(run_command command);
/* The file beside which sprites and sounds are looked for. */
static inline const char *run_options_home(const run_options *options) {
    return options->file ? options->file : options->load;
}
void run_options_free(run_options *options);
void run_options_describe(text *to, run_command command);

#endif

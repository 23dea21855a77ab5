#include "options/run_options.h"

#include "common/saved.h"
#include "common/system.h"
#include "common/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

/* For the rules whose field is WHOLE. */
static run_options *options_of(const given *option) { return option->field; }

static exit_status take_ticks(const given *option) {
    options_of(option)->until_empty = false;
    return read_number(option, option->value, 0, INT64_MAX, &options_of(option)->ticks);
}

static exit_status take_seed(const given *option) {
    return read_number(option, option->value, 0, UINT64_MAX, &options_of(option)->world.seed);
}

static exit_status take_threads(const given *option) {
    return read_small_number(option, option->value, 1, MOST_THREADS, &options_of(option)->world.threads);
}

static exit_status take_spawn(const given *option) {
    spawn_option spawn;
    const char *digits;
    if (!split_value(option, '=', &spawn.kind, &digits)) return wrong_form(option);
    exit_status status = read_small_number(option, digits, 0, UINT32_MAX, &spawn.count);
    PUSH(options_of(option)->spawns, spawn);
    return status;
}

static exit_status take_send(const given *option) {
    run_options *options = options_of(option);
    send_option send;
    const char *at = skip_blanks(option->value);
    if (!scan_whole_number(&at, INT64_MAX, &send.tick) || !is_blank(*at)) return wrong_form(option);
    if (send.tick == 0) return console_error(option->io, EXIT_WRONG_CALL, "%s: ticks count from 1", option->value);
    exit_status status = message_parse(option->io, skip_blanks(at), &send.message);
    PUSH(options->sends, send);
    size_t place = options->sends.count - 1;
    for (; place > 0 && options->sends.items[place - 1].tick > send.tick; place--)
        options->sends.items[place] = options->sends.items[place - 1];
    options->sends.items[place] = send;
    return status;
}

static exit_status take_count(const given *option) {
    count_option count;
    if (!split_value(option, '.', &count.kind, &count.variable)) return wrong_form(option);
    PUSH(options_of(option)->counts, count);
    return EXIT_FINE;
}

static exit_status take_limit(const given *option) {
    etho_limits *limits = &options_of(option)->world.limits;
    const struct {
        const char *name;
        uint32_t *small;
        uint64_t *wide;
    } known[] = {
        {"agents", &limits->agents, NULL},           {"agent_work", &limits->agent_work, NULL},
        {"total_work", NULL, &limits->total_work},   {"deliveries", NULL, &limits->deliveries},
        {"queue_bytes", NULL, &limits->queue_bytes}, {"memory_bytes", NULL, &limits->memory_bytes},
    };
    guess limit = {0};
    const char *digits;
    if (!split_value(option, '=', &limit.word, &digits)) return wrong_form(option);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        guess_offer(&limit, known[i].name);
        if (strcmp(limit.word, known[i].name) != 0) continue;
        if (known[i].small) return read_small_number(option, digits, 1, UINT32_MAX, known[i].small);
        if (known[i].wide) return read_number(option, digits, 1, UINT64_MAX, known[i].wide);
    }
    return guess_report(&limit, option->io, "limit", "see 'etho help run'");
}

static exit_status take_prompt(const given *option) {
    options_of(option)->interactive = true;
    PUSH(options_of(option)->prompts, option->value);
    return EXIT_FINE;
}

static exit_status take_interactive(const given *option) {
    if (option->value && !strstr(option->value, ANSWER_SLOT))
        return console_error(option->io, EXIT_WRONG_CALL, "the template of %s needs a " ANSWER_SLOT, option->name);
    options_of(option)->interactive = true;
    options_of(option)->answer_template = option->value;
    return EXIT_FINE;
}

static exit_status take_quiet(const given *option) {
    options_of(option)->world.logs = false;
    return EXIT_FINE;
}

static exit_status take_record(const given *option) {
    for (const char *at = option->value;; at++) {
        size_t length = strcspn(at = skip_blanks(at), ", \t");
        if (length == 0) return wrong_form(option);
        PUSH(options_of(option)->series, pool_copy(option->memory, at, length));
        at = skip_blanks(at + length);
        if (*at != ',') return *at ? wrong_form(option) : EXIT_FINE;
    }
}

static exit_status take_seek(const given *option) {
    options_of(option)->seeks = true;
    return read_number(option, option->value, 0, INT64_MAX, &options_of(option)->seek);
}

static exit_status take_speed(const given *option) {
    float *speed = option->field;
    if (read_reals(option, speed, 1) && *speed > 0) return EXIT_FINE;
    return console_error(option->io, EXIT_WRONG_CALL, "%s needs a number above 0, not '%s'", option->name,
                         option->value);
}

static exit_status take_size(const given *option) {
    picture_options *pictures = option->field;
    const char *width = option->value, *height = NULL;
    split_value(option, 'x', &width, &height);
    pictures->height = 0;
    exit_status status = read_small_number(option, width, 1, LONGEST_PICTURE_SIDE, &pictures->width);
    return status == EXIT_FINE && height ? read_small_number(option, height, 1, LONGEST_PICTURE_SIDE, &pictures->height)
                                         : status;
}

static exit_status take_view(const given *option) {
    float *area = option->field;
    return read_reals(option, area, 4) && area[2] > 0 && area[3] > 0 ? EXIT_FINE : wrong_form(option);
}

static exit_status take_fps(const given *option) {
    return read_small_number(option, option->value, 1, MOST_FPS, option->field);
}

/* The form of such an option is FILE and the ending. A name with no ending at all, as of a device, will do. */
static exit_status take_image_path(const given *option) {
    const char *ending = strrchr(option->value + system_folder_length(option->value), '.');
    const char *wanted = strchr(option->form, '.');
    for (size_t i = 0; ending && (ending[i] || wanted[i]); i++)
        if (tolower((unsigned char)ending[i]) != wanted[i]) return wrong_form(option);
    return take_word(option);
}

static exit_status take_port(const given *option) {
    studio_options *studio = option->field;
    studio->has_port = true;
    return read_small_number(option, option->value, 0, UINT16_MAX, &studio->port);
}

static exit_status take_history(const given *option) {
    return read_small_number(option, option->value, 1, UINT32_MAX, option->field);
}

#define WHOLE 0
#define AT(field) offsetof(run_options, field)

enum {
    RUN = 1 << COMMAND_RUN,
    REPLAY = 1 << COMMAND_REPLAY,
    PLAY = 1 << COMMAND_PLAY,
    STUDIO = 1 << COMMAND_STUDIO,
    LIVE = RUN | PLAY,
    ALL = LIVE | REPLAY
};

static const option_rule rules[] = {
    {"--port", "N", ONE_VALUE, take_port, AT(studio), STUDIO,
     "Listen on this port, or with 0 on any. The default is one that the file's path picks."},
    {"--no-open", "", NO_VALUE, take_flag, AT(studio.stays_closed), STUDIO, "Start no browser."},
    {"--paused", "", NO_VALUE, take_flag, AT(studio.paused), STUDIO, "Wait before the first tick."},
    {"--folder", "FOLDER", ONE_VALUE, take_word, AT(studio.folder), STUDIO,
     "Allow the program's files to be anywhere in this folder. The default is the folder of FILE."},
    {"--history", "MIB", ONE_VALUE, take_history, AT(studio.history), STUDIO,
     "Keep this many MiB for rewinding. The default is 512."},
    {"--ticks", "N", ONE_VALUE, take_ticks, WHOLE, RUN, "Run N ticks. Without it: until no agent is left, or Ctrl-C."},
    {"--ticks", "N", ONE_VALUE, take_ticks, WHOLE, PLAY, "Close the window after N ticks."},
    {"--seek", "TICK", ONE_VALUE, take_seek, WHOLE, REPLAY, "Start from the moment after that tick."},
    {"--ticks", "N", ONE_VALUE, take_ticks, WHOLE, REPLAY, "Replay at most N ticks."},
    {"--spawn", "Kind=N", ONE_VALUE, take_spawn, WHOLE, LIVE | STUDIO, "Add N agents at the start. May be repeated."},
    {"--send", "\"TICK Event(ARGUMENTS) to RECEIVER\"", ONE_VALUE, take_send, WHOLE, LIVE,
     "Send an event at the start of that tick, to Kind#ID, all Kind or world. May be repeated."},
    {"--seed", "N", ONE_VALUE, take_seed, WHOLE, LIVE | STUDIO, "Seed the random draws. The default is 0."},
    {"--threads", "N", ONE_VALUE, take_threads, WHOLE, ALL | STUDIO,
     "Use N threads. The default is one for each core."},
    {"--limit", "NAME=N", ONE_VALUE, take_limit, WHOLE, LIVE | STUDIO,
     "Set agents, agent_work, total_work, deliveries, queue_bytes or memory_bytes. May be repeated."},
    {"--quiet", "", NO_VALUE, take_quiet, WHOLE, ALL, "Print no log lines."},
    {"--dump", "Kind", ONE_VALUE, take_another_word, AT(dumps), ALL,
     "At the end, print that kind's variables as CSV. May be repeated."},
    {"--count", "Kind.variable", ONE_VALUE, take_count, WHOLE, ALL,
     "At the end, print how many agents hold each value of an enum, bool or int. May be repeated."},
    {"--hash", "", NO_VALUE, take_flag, AT(hash), ALL, "At the end, print a hash of the whole state."},
    {"--stats", "", NO_VALUE, take_flag, AT(stats), RUN | REPLAY,
     "At the end, print the speed of the run to standard error."},
    {"--record", "Kind.variable,...", ONE_VALUE, take_record, WHOLE, ALL,
     "Print these as CSV at every tick. world.name is a variable of the world, and a kind alone is its count."},
    {"--record-to", "FILE", ONE_VALUE, take_word, AT(series_path), ALL, "Write that CSV to a file."},
    {"--picture", "FILE.png", ONE_VALUE, take_image_path, AT(pictures.still), ALL, "At the end, draw the world."},
    {"--movie", "FILE.gif", ONE_VALUE, take_image_path, AT(pictures.movie), ALL, "Draw the world at every tick."},
    {"--size", "N|WIDTHxHEIGHT", ONE_VALUE, take_size, AT(pictures), ALL,
     "The longer side of a picture, movie or window, or both sides, in pixels. The default is 800."},
    {"--view", "LEFT,TOP,WIDTH,HEIGHT", ONE_VALUE, take_view, AT(pictures.view), ALL,
     "Show only this part of the world."},
    {"--fps", "N", ONE_VALUE, take_fps, AT(pictures.fps), ALL,
     "The movie's frames a second. The default is real time, held between 10 and 50."},
    {"--every", "N", ONE_VALUE, take_positive, AT(every), ALL, "Record and film only every Nth tick."},
    {"--save", "FILE", ONE_VALUE, take_word, AT(save), ALL, "At the end, write a snapshot of the world."},
    {"--load", "FILE", ONE_VALUE, take_word, AT(load), LIVE | STUDIO,
     "Go on from a snapshot. The program may have been edited; if none is named, the saved one runs."},
    {"--allow-loss", "", NO_VALUE, take_flag, AT(allow_loss), LIVE | STUDIO,
     "Accept an edited program even if it drops or narrows stored values."},
    {"--trust", "", NO_VALUE, take_flag, AT(trusted), ALL | STUDIO, TRUST_HELP},
    {"--watch", "", NO_VALUE, take_flag, AT(watch), RUN,
     "Run in real time, and reload the program whenever one of its files is saved."},
    {"--speed", "X", ONE_VALUE, take_speed, AT(speed), ALL | STUDIO, "Run by the clock, at X times the world's rate."},
    {"--journal", "FILE", ONE_VALUE, take_word, AT(journal), LIVE,
     "Write a recording, for 'etho replay' and 'etho diff'."},
    {"--interactive", "[\"Event({}) to RECEIVER\"]", MAYBE_TEMPLATE, take_interactive, WHOLE, RUN,
     "When an event reaches the host, read a line and send it, in place of the {} if a template is given."},
    {"--prompt", "Event", ONE_VALUE, take_prompt, WHOLE, RUN,
     "Be interactive, but ask only at this event. May be repeated."},
};

const char *run_command_name(run_command command) {
    static const char *const names[] = {"run", "play", "replay", "studio"};
    return names[command];
}

static option_table table_of(run_command command) {
    return (option_table){rules, COUNT_OF(rules), 1u << command, run_command_name(command)};
}

void run_options_describe(text *to, run_command command) {
    option_table table = table_of(command);
    options_describe(to, &table);
    text_add_string(to, "\nETHO_SIMD=scalar|sse|avx2|avx512|neon in the environment forces a code path.\n");
}

static exit_status check_together(console *io, const run_options *options) {
    if (options->series_path && options->series.count == 0)
        return console_error(io, EXIT_WRONG_CALL, "--record-to needs --record, to say what to write");
    if (options->watch && !options->file) return console_error(io, EXIT_WRONG_CALL, "--watch needs the program's file");
    return EXIT_FINE;
}

exit_status run_options_parse(console *io, run_command command, const word_list *words, run_options *options) {
    *options = (run_options){.world = etho_world_def_default(), .ticks = UINT64_MAX, .command = command, .every = 1};
    options->world.threads = 0;
    options->world.nodes = io->nodes;
    options->pictures.width = USUAL_PICTURE_SIDE;
    options->until_empty = command == COMMAND_RUN;
    option_table table = table_of(command);
    word_list files = {0};
    exit_status status = options_parse(io, &table, words, options, &options->memory, &files);
    if (status == EXIT_FINE && files.count > 1)
        status = console_error(io, EXIT_WRONG_CALL, "can %s only one file, not both '%s' and '%s'",
                               command == COMMAND_STUDIO ? "open" : table.command_name, files.items[0], files.items[1]);
    options->file = files.count > 0 ? files.items[0] : NULL;
    free(files.items);
    if (command == COMMAND_PLAY) options->watch = options->file != NULL;
    if ((options->watch || command == COMMAND_PLAY) && options->speed == 0) options->speed = 1;
    return status == EXIT_FINE ? check_together(io, options) : status;
}

void run_options_free(run_options *options) {
    free(options->dumps.items);
    free(options->prompts.items);
    free(options->spawns.items);
    for (size_t i = 0; i < options->sends.count; i++) etho_message_free(options->sends.items[i].message.read);
    free(options->sends.items);
    free(options->counts.items);
    free(options->series.items);
    pool_free(&options->memory);
}

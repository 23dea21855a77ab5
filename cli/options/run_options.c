#include "options/run_options.h"

#include "common/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

/* One option as it was given, and where to put it. */
typedef struct given {
    console *io;
    run_options *options;
    const char *name, *form, *value;
} given;

static exit_status wrong_form(const given *option) {
    return console_error(option->io, EXIT_WRONG_CALL, "%s takes %s, not '%s'", option->name, option->form,
                         option->value);
}

static exit_status read_number(const given *option, const char *digits, uint64_t least, uint64_t most,
                               uint64_t *number) {
    const char *at = digits;
    if (scan_whole_number(&at, most, number) && *at == '\0' && *number >= least) return EXIT_FINE;
    return console_error(option->io, EXIT_WRONG_CALL,
                         "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option->name, least, most,
                         digits);
}

static exit_status read_small_number(const given *option, const char *digits, uint32_t least, uint32_t most,
                                     uint32_t *number) {
    uint64_t wide = 0;
    exit_status status = read_number(option, digits, least, most, &wide);
    *number = (uint32_t)wide;
    return status;
}

/* Splits the value at its first `separator`. False unless there is something on both sides. */
static bool split_value(const given *option, char separator, const char **before, const char **after) {
    const char *at = strchr(option->value, separator);
    if (!at || at == option->value || at[1] == '\0') return false;
    *before = pool_copy(&option->options->memory, option->value, (size_t)(at - option->value));
    *after = at + 1;
    return true;
}

static exit_status take_ticks(const given *option) {
    option->options->until_empty = false;
    return read_number(option, option->value, 0, INT64_MAX, &option->options->last_tick);
}

static exit_status take_seed(const given *option) {
    return read_number(option, option->value, 0, UINT64_MAX, &option->options->world.seed);
}

static exit_status take_threads(const given *option) {
    return read_small_number(option, option->value, 1, MOST_THREADS, &option->options->world.threads);
}

static exit_status take_spawn(const given *option) {
    spawn_option spawn;
    const char *digits;
    if (!split_value(option, '=', &spawn.kind, &digits)) return wrong_form(option);
    exit_status status = read_small_number(option, digits, 0, UINT32_MAX, &spawn.count);
    PUSH(option->options->spawns, spawn);
    return status;
}

static exit_status take_send(const given *option) {
    run_options *options = option->options;
    send_option send;
    const char *at = skip_blanks(option->value);
    if (!scan_whole_number(&at, INT64_MAX, &send.tick) || !is_blank(*at)) return wrong_form(option);
    if (send.tick == 0) return console_error(option->io, EXIT_WRONG_CALL, "%s: ticks count from 1", option->value);
    exit_status status = message_parse(option->io, skip_blanks(at), &options->memory, &send.message);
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
    PUSH(option->options->counts, count);
    return EXIT_FINE;
}

static exit_status take_limit(const given *option) {
    etho_limits *limits = &option->options->world.limits;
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

static exit_status take_dump(const given *option) {
    PUSH(option->options->dumps, option->value);
    return EXIT_FINE;
}

static exit_status take_prompt(const given *option) {
    option->options->interactive = true;
    PUSH(option->options->prompts, option->value);
    return EXIT_FINE;
}

static exit_status take_interactive(const given *option) {
    if (option->value && !strstr(option->value, ANSWER_SLOT))
        return console_error(option->io, EXIT_WRONG_CALL, "the template of %s needs a " ANSWER_SLOT, option->name);
    option->options->interactive = true;
    option->options->answer_template = option->value;
    return EXIT_FINE;
}

static exit_status take_quiet(const given *option) {
    option->options->world.logs = false;
    return EXIT_FINE;
}

static exit_status take_hash(const given *option) {
    option->options->hash = true;
    return EXIT_FINE;
}

static exit_status take_stats(const given *option) {
    option->options->stats = true;
    return EXIT_FINE;
}

typedef enum arity { NO_VALUE, ONE_VALUE, MAYBE_TEMPLATE } arity;

typedef struct option_rule {
    const char *name, *form;
    arity arity;
    exit_status (*take)(const given *option);
    const char *help;
} option_rule;

static const option_rule rules[] = {
    {"--ticks", "N", ONE_VALUE, take_ticks, "Run N ticks. Without it: until no agent is left, or Ctrl-C."},
    {"--spawn", "Kind=N", ONE_VALUE, take_spawn, "Add N agents at the start. May be repeated."},
    {"--send", "\"TICK Event(ARGUMENTS) to RECEIVER\"", ONE_VALUE, take_send,
     "Send an event at the start of that tick, to Kind#ID, all Kind or world. May be repeated."},
    {"--seed", "N", ONE_VALUE, take_seed, "Seed the random draws. The default is 0."},
    {"--threads", "N", ONE_VALUE, take_threads, "Use N threads. The default is one for each core."},
    {"--limit", "NAME=N", ONE_VALUE, take_limit,
     "Set agents, agent_work, total_work, deliveries, queue_bytes or memory_bytes. May be repeated."},
    {"--quiet", "", NO_VALUE, take_quiet, "Print no log lines."},
    {"--dump", "Kind", ONE_VALUE, take_dump, "At the end, print that kind's variables as CSV. May be repeated."},
    {"--count", "Kind.variable", ONE_VALUE, take_count,
     "At the end, print how many agents hold each value of an enum, bool or int. May be repeated."},
    {"--hash", "", NO_VALUE, take_hash, "At the end, print a hash of the whole state."},
    {"--stats", "", NO_VALUE, take_stats, "At the end, print the speed of the run to standard error."},
    {"--interactive", "[\"Event({}) to RECEIVER\"]", MAYBE_TEMPLATE, take_interactive,
     "When an event reaches the host, read a line and send it, in place of the {} if a template is given."},
    {"--prompt", "Event", ONE_VALUE, take_prompt, "Be interactive, but ask only at this event. May be repeated."},
};

void run_options_describe(text *to) {
    text_add_string(to, "\nOptions:\n");
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        text_print(to, "  %s%s%s\n      %s\n", rules[i].name, *rules[i].form ? " " : "", rules[i].form, rules[i].help);
    text_add_string(to, "\nETHO_SIMD=scalar|sse|avx2|avx512|neon in the environment forces a code path.\n");
}

static const option_rule *find_rule(console *io, const char *name) {
    guess option = {.word = name};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(name, rules[i].name) == 0) return &rules[i];
        guess_offer(&option, rules[i].name);
    }
    guess_report(&option, io, "option", "see 'etho help run'");
    return NULL;
}

static bool is_value_for(const option_rule *rule, const char *word) {
    return rule->arity == ONE_VALUE || (rule->arity == MAYBE_TEMPLATE && strstr(word, ANSWER_SLOT));
}

/* Takes `--name`, `--name=value` or `--name value`, and leaves `*index` at the last word used. */
static exit_status take_option(console *io, const word_list *words, size_t *index, run_options *options) {
    const char *word = words->items[*index];
    size_t name_length = strcspn(word, "=");
    const option_rule *rule = find_rule(io, pool_copy(&options->memory, word, name_length));
    if (!rule) return EXIT_WRONG_CALL;

    given option = {io, options, rule->name, rule->form, word[name_length] ? word + name_length + 1 : NULL};
    if (!option.value && *index + 1 < words->count && is_value_for(rule, words->items[*index + 1]))
        option.value = words->items[++*index];
    if (option.value && rule->arity == NO_VALUE)
        return console_error(io, EXIT_WRONG_CALL, "%s takes no value", rule->name);
    if (!option.value && rule->arity == ONE_VALUE)
        return console_error(io, EXIT_WRONG_CALL, "%s needs a value: %s %s", rule->name, rule->name, rule->form);
    return rule->take(&option);
}

static exit_status take_file(console *io, const char *path, run_options *options) {
    if (options->file)
        return console_error(io, EXIT_WRONG_CALL, "can run only one file, not both '%s' and '%s'", options->file, path);
    options->file = path;
    return EXIT_FINE;
}

exit_status run_options_parse(console *io, const word_list *words, run_options *options) {
    *options = (run_options){.world = etho_world_def_default(), .last_tick = UINT64_MAX, .until_empty = true};
    options->world.threads = 0;
    exit_status status = EXIT_FINE;
    bool only_files = false;
    for (size_t i = 0; status == EXIT_FINE && i < words->count; i++) {
        if (only_files || !is_option(words->items[i]))
            status = take_file(io, words->items[i], options);
        else if (strcmp(words->items[i], "--") == 0)
            only_files = true;
        else
            status = take_option(io, words, &i, options);
    }
    return status;
}

void run_options_free(run_options *options) {
    free(options->dumps.items);
    free(options->prompts.items);
    free(options->spawns.items);
    free(options->sends.items);
    free(options->counts.items);
    pool_free(&options->memory);
}

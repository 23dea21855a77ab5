/* Reading `--name value` by a table of rules. */
#ifndef ETHO_CLI_OPTION_H
#define ETHO_CLI_OPTION_H

#include "common/console.h"

#include <stdint.h>

/* In the template of `--interactive`, the place for what the user types. */
#define ANSWER_SLOT "{}"

/* One option as it was given. */
typedef struct given {
    console *io;
    pool *memory;
    void *field; /* Where its rule puts it. */
    const char *name, *form, *value;
} given;

typedef enum arity { NO_VALUE, ONE_VALUE, MAYBE_TEMPLATE } arity;

typedef struct option_rule {
    const char *name, *form;
    arity arity;
    exit_status (*take)(const given *option);
    size_t field;      /* Its offset in the target. */
    unsigned commands; /* A bit for each command that takes it. */
    const char *help;
} option_rule;

typedef struct option_table {
    const option_rule *rules;
    size_t count;
    unsigned command; /* The bit of the command whose words these are. */
    const char *command_name;
} option_table;

/* Fills `target`, and adds the words that are no options to `operands`. Both then point into `words`. */
exit_status options_parse(console *io, const option_table *table, const word_list *words, void *target, pool *memory,
                          word_list *operands);
void options_describe(text *to, const option_table *table);

/* Takers for a bool, a string, a word_list and a uint64_t. */
exit_status take_flag(const given *option);
exit_status take_word(const given *option);
exit_status take_another_word(const given *option);
exit_status take_positive(const given *option);

exit_status wrong_form(const given *option);
exit_status read_number(const given *option, const char *digits, uint64_t least, uint64_t most, uint64_t *number);
exit_status read_small_number(const given *option, const char *digits, uint32_t least, uint32_t most, uint32_t *number);
/* Reads the whole value as finite numbers with commas between them. */
bool read_reals(const given *option, float *reals, size_t count);
/* Splits the value at its first `separator`. False unless there is something on both sides. */
bool split_value(const given *option, char separator, const char **before, const char **after);

#endif

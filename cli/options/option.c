#include "options/option.h"

#include "common/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

exit_status wrong_form(const given *option) {
    return console_error(option->io, EXIT_WRONG_CALL, "%s takes %s, not '%s'", option->name, option->form,
                         option->value);
}

exit_status read_number(const given *option, const char *digits, uint64_t least, uint64_t most, uint64_t *number) {
    const char *at = digits;
    if (scan_whole_number(&at, most, number) && *at == '\0' && *number >= least) return EXIT_FINE;
    return console_error(option->io, EXIT_WRONG_CALL,
                         "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option->name, least, most,
                         digits);
}

exit_status read_small_number(const given *option, const char *digits, uint32_t least, uint32_t most,
                              uint32_t *number) {
    uint64_t wide = 0;
    exit_status status = read_number(option, digits, least, most, &wide);
    *number = (uint32_t)wide;
    return status;
}

bool split_value(const given *option, char separator, const char **before, const char **after) {
    const char *at = strchr(option->value, separator);
    if (!at || at == option->value || at[1] == '\0') return false;
    *before = pool_copy(option->memory, option->value, (size_t)(at - option->value));
    *after = at + 1;
    return true;
}

bool read_reals(const given *option, float *reals, size_t count) {
    const char *at = option->value;
    for (size_t i = 0; i < count; i++) {
        char *end;
        reals[i] = strtof(at, &end);
        if (end == at || !isfinite(reals[i]) || *end != (i + 1 < count ? ',' : '\0')) return false;
        at = end + 1;
    }
    return true;
}

exit_status take_flag(const given *option) {
    *(bool *)option->field = true;
    return EXIT_FINE;
}

exit_status take_word(const given *option) {
    *(const char **)option->field = option->value;
    return *option->value ? EXIT_FINE : wrong_form(option);
}

exit_status take_another_word(const given *option) {
    PUSH(*(word_list *)option->field, option->value);
    return EXIT_FINE;
}

exit_status take_positive(const given *option) {
    return read_number(option, option->value, 1, INT64_MAX, option->field);
}

void options_describe(text *to, const option_table *table) {
    text_add_string(to, "\nOptions:\n");
    for (const option_rule *rule = table->rules; rule < table->rules + table->count; rule++)
        if (rule->commands & table->command)
            text_print(to, "  %s%s%s\n      %s\n", rule->name, *rule->form ? " " : "", rule->form, rule->help);
}

static const option_rule *find_rule(console *io, const option_table *table, const char *name) {
    guess option = {.word = name};
    bool is_known = false;
    for (const option_rule *rule = table->rules; rule < table->rules + table->count; rule++) {
        bool is_taken = rule->commands & table->command, is_named = strcmp(name, rule->name) == 0;
        if (is_taken && is_named) return rule;
        if (is_taken) guess_offer(&option, rule->name);
        is_known |= is_named;
    }
    if (is_known) {
        console_error(io, EXIT_WRONG_CALL, "'etho %s' does not take %s", table->command_name, name);
        return NULL;
    }
    text hint = {0};
    text_print(&hint, "see 'etho help %s'", table->command_name);
    guess_report(&option, io, "option", text_string(&hint));
    free(hint.items);
    return NULL;
}

static bool is_value_for(const option_rule *rule, const char *word) {
    return rule->arity == ONE_VALUE || (rule->arity == MAYBE_TEMPLATE && strstr(word, ANSWER_SLOT));
}

/* Takes `--name`, `--name=value` or `--name value`, and leaves `*index` at the last word used. */
static exit_status take_option(console *io, const option_table *table, const word_list *words, size_t *index,
                               void *target, pool *memory) {
    const char *word = words->items[*index];
    size_t name_length = strcspn(word, "=");
    const option_rule *rule = find_rule(io, table, pool_copy(memory, word, name_length));
    if (!rule) return EXIT_WRONG_CALL;

    given option = {io, memory, (char *)target + rule->field, rule->name, rule->form, NULL};
    if (word[name_length])
        option.value = word + name_length + 1;
    else if (*index + 1 < words->count && is_value_for(rule, words->items[*index + 1]))
        option.value = words->items[++*index];
    if (option.value && rule->arity == NO_VALUE)
        return console_error(io, EXIT_WRONG_CALL, "%s takes no value", rule->name);
    if (!option.value && rule->arity == ONE_VALUE)
        return console_error(io, EXIT_WRONG_CALL, "%s needs a value: %s %s", rule->name, rule->name, rule->form);
    return rule->take(&option);
}

exit_status options_parse(console *io, const option_table *table, const word_list *words, void *target, pool *memory,
                          word_list *operands) {
    exit_status status = EXIT_FINE;
    bool only_operands = false;
    for (size_t i = 0; status == EXIT_FINE && i < words->count; i++) {
        if (only_operands || !is_option(words->items[i]))
            PUSH(*operands, words->items[i]);
        else if (strcmp(words->items[i], "--") == 0)
            only_operands = true;
        else
            status = take_option(io, table, words, &i, target, memory);
    }
    return status;
}

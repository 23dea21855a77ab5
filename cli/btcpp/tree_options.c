#include "btcpp/trees.h"

#include "commands/commands.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TICKS = 10, MAX_LETTERS = 4096, MAX_RATE = 1000000, ALL = TREE_CHECK | TREE_IMPORT | TREE_MOCK };

static exit_status take_package(const given *option) {
    tree_options *options = option->field;
    etho_btcpp_package package;
    if (!split_value(option, '=', &package.name, &package.folder)) return wrong_form(option);
    PUSH(options->packages, package);
    return EXIT_FINE;
}

static exit_status take_enum(const given *option) {
    tree_options *options = option->field;
    const char *name, *digits;
    if (!split_value(option, '=', &name, &digits)) return wrong_form(option);
    uint32_t size = 0;
    exit_status status = read_small_number(option, digits + (*digits == '-'), 0, INT32_MAX, &size);
    etho_btcpp_enum member = {name, *digits == '-' ? -(int32_t)size : (int32_t)size};
    PUSH(options->enums, member);
    return status;
}

static exit_status take_leaf(const given *option) {
    tree_options *options = option->field;
    leaf_script script;
    if (!split_value(option, '=', &script.name, &script.letters)) return wrong_form(option);
    size_t length = strspn(script.letters, "SFR");
    if (script.letters[length] || length > MAX_LETTERS) {
        return console_error(option->io, EXIT_WRONG_CALL, "--leaf %s: a script is up to %d of the letters S, F and R",
                             script.name, MAX_LETTERS);
    }
    PUSH(options->leaves, script);
    return EXIT_FINE;
}

static exit_status take_ticks(const given *option) {
    return read_number(option, option->value, 0, INT32_MAX, option->field);
}
static exit_status take_format(const given *option) {
    return read_small_number(option, option->value, 3, 4, option->field);
}
static exit_status take_rate(const given *option) {
    return read_small_number(option, option->value, 1, MAX_RATE, option->field);
}

#define AT(field) offsetof(tree_options, field)

static const option_rule rules[] = {
    {"--ticks", "N", ONE_VALUE, take_ticks, AT(ticks), TREE_MOCK, "How many ticks to run; 10 if not given"},
    {"--leaf", "NAME=LETTERS", ONE_VALUE, take_leaf, 0, TREE_MOCK,
     "What a type of leaf gives on each call, round and round: S, F or R"},
    {"--condition", "NAME", ONE_VALUE, take_another_word, AT(conditions), TREE_IMPORT | TREE_MOCK,
     "This leaf is called on every tick of it"},
    {"--action", "NAME", ONE_VALUE, take_another_word, AT(actions), TREE_IMPORT | TREE_MOCK,
     "This leaf repeats its result, with no call, until it is cleared"},
    {"--tree", "ID", ONE_VALUE, take_word, AT(def.tree), TREE_IMPORT | TREE_MOCK,
     "The tree to use, in place of main_tree_to_execute"},
    {"--tick-once", "", NO_VALUE, take_flag, AT(def.tick_once), TREE_IMPORT | TREE_MOCK,
     "Tick as tickOnce does, and not as tickExactlyOnce"},
    {"--rate", "N", ONE_VALUE, take_rate, AT(def.rate), TREE_IMPORT | TREE_MOCK,
     "Ticks a second, for timers; 30 if not given"},
    {"--package", "NAME=DIR", ONE_VALUE, take_package, 0, ALL, "Where the includes with that ros_pkg are"},
    {"--enum", "NAME=N", ONE_VALUE, take_enum, 0, ALL, "A constant for the scripts of XML"},
    {"--format", "3|4", ONE_VALUE, take_format, AT(def.format), ALL,
     "The version of XML with no BTCPP_format; 3 if not given"},
};

static option_table table_of(tree_command command) {
    const char *name = command == TREE_CHECK ? "check" : command == TREE_IMPORT ? "import" : "mock";
    return (option_table){rules, COUNT_OF(rules), command, name};
}

exit_status tree_options_parse(console *io, tree_command command, const word_list *words, tree_options *options) {
    *options = (tree_options){.def.size = sizeof options->def, .ticks = DEFAULT_TICKS};
    option_table table = table_of(command);
    exit_status status = options_parse(io, &table, words, options, &options->memory, &options->files);
    etho_btcpp_def *def = &options->def;
    def->purpose = command == TREE_CHECK ? ETHO_BTCPP_CHECK : ETHO_BTCPP_MOCK;
    def->nodes = command == TREE_MOCK ? NULL : io->nodes;
    def->is_unmarked = command == TREE_IMPORT;
    def->conditions = options->conditions.items;
    def->condition_count = (uint32_t)options->conditions.count;
    def->actions = options->actions.items;
    def->action_count = (uint32_t)options->actions.count;
    def->packages = options->packages.items;
    def->package_count = (uint32_t)options->packages.count;
    def->enums = options->enums.items;
    def->enum_count = (uint32_t)options->enums.count;
    def->more_files = options->files.items;
    def->more_file_count = (uint32_t)options->files.count;
    if (status != EXIT_FINE || options->files.count > 0) return status;
    return console_error(io, EXIT_WRONG_CALL, "which files? Usage: etho %s FILE...", table.command_name);
}

void tree_options_free(tree_options *options) {
    free(options->files.items);
    free(options->conditions.items);
    free(options->actions.items);
    free(options->packages.items);
    free(options->enums.items);
    free(options->leaves.items);
    pool_free(&options->memory);
}

static void describe(text *to, tree_command command) {
    option_table table = table_of(command);
    options_describe(to, &table);
}

void describe_check(text *to) { describe(to, TREE_CHECK); }
void describe_import(text *to) { describe(to, TREE_IMPORT); }
void describe_mock(text *to) { describe(to, TREE_MOCK); }

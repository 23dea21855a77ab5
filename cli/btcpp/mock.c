/* `etho mock`. Each leaf's `extern` is swapped for a tree that follows its script and logs the call, so the XML and
 * the source imported from it take one path. */
#include "btcpp/trees.h"

#include "commands/commands.h"
#include "common/lookup.h"
#include "common/problems.h"
#include "common/system.h"
#include "common/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LEAF_START "\nextern instant action "
#define KIND_START "\nagent "

typedef struct mock {
    console *io;
    tree_options options;
    word_list leaves;
    const char *kind;
} mock;

static const char *script_of(const mock *m, const char *leaf) {
    for (size_t i = m->options.leaves.count; i--;)
        if (strcmp(m->options.leaves.items[i].name, leaf) == 0) return m->options.leaves.items[i].letters;
    return "S";
}

static bool starts_with(const char *words, const char *start) { return strncmp(words, start, strlen(start)) == 0; }

/* XML often leaves it unsaid, so the last resort is a name such as IsStuck, GoalCondition or C1. */
static bool is_condition(const mock *m, const char *leaf, const char *remark) {
    static const char *const verbs[] = {"Is", "Are", "Has", "Can", "Check"};
    if (words_hold(&m->options.conditions, leaf) || words_hold(&m->options.actions, leaf))
        return words_hold(&m->options.conditions, leaf);
    if (starts_with(remark, "# condition")) return true;
    if (starts_with(remark, "# action") || strchr(script_of(m, leaf), 'R')) return false;
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (starts_with(leaf, verbs[i]) && leaf[strlen(verbs[i])] < 'a') return true;
    return strstr(leaf, "Condition") || (leaf[0] == 'C' && (!leaf[1] || is_digit(leaf[1])));
}

/* `at` is the leaf's name, and `end` the bracket that closes its parameters. */
static void add_stand_in(mock *m, text *members, const char *at, const char *end) {
    const char *leaf = pool_copy(&m->options.memory, at, strcspn(at, " (")), *script = script_of(m, leaf);
    PUSH(m->leaves, leaf);
    text_print(members, " var _calls_%s = 0; tree %.*s) { ", leaf, (int)(end - at), at);
    text_print(members, "if status == HALTED { log \"~%s\" } else if %s { let _script = [", leaf,
               is_condition(m, leaf, skip_blanks(end + 1)) ? "true" : "not ended(status)");
    for (const char *letter = script; *letter; letter++)
        text_print(members, "%s%s",
                   *letter == 'S'   ? "SUCCESS"
                   : *letter == 'F' ? "FAILURE"
                                    : "RUNNING",
                   letter[1] ? ", " : "]");
    text_print(members, "; status = _script[_calls_%s]; _calls_%s = (_calls_%s + 1) %% len(_script); ", leaf, leaf,
               leaf);
    text_print(members,
               "let _letter = if status == SUCCESS then \"S\" else if status == FAILURE then \"F\" else \"R\"; "
               "log \"%s:{_letter}\" } };",
               leaf);
}

/* The stand-ins go on the line that opens the kind, so that the lines of the source keep their numbers. */
static bool swap_leaves(mock *m, text *source, text *swapped) {
    text members = {0};
    for (char *at = source->items, *end; at && (at = strstr(at, LEAF_START)) && (end = strchr(at, ')')); at = end) {
        add_stand_in(m, &members, at + strlen(LEAF_START), end);
        for (; at <= end; at++) *at = *at == '\n' ? '\n' : ' ';
    }
    const char *start = text_string(source), *kind = strstr(start, KIND_START), *body = kind ? strchr(kind, '{') : NULL;
    bool is_imported = body && strstr(body, "root_status");
    if (is_imported) {
        kind += strlen(KIND_START);
        m->kind = pool_copy(&m->options.memory, kind, strcspn(kind, " {"));
        text_add(swapped, start, (size_t)(body + 1 - start));
        text_print(swapped, "%s on late tick { log \"=> {root_status}\" };%s", text_string(&members), body + 1);
    }
    free(members.items);
    return is_imported;
}

static void warn_of_unknown_leaf(mock *m, const char *name) {
    guess search = {.word = name};
    if (words_hold(&m->leaves, name)) return;
    for (size_t i = 0; i < m->leaves.count; i++) guess_offer(&search, m->leaves.items[i]);
    text_print(&m->io->err, "etho: warning: the tree has no leaf '%s'", name);
    if (search.nearest) text_print(&m->io->err, "; did you mean '%s'?", search.nearest);
    text_add_char(&m->io->err, '\n');
}

static etho_program *compile_mocked(mock *m, const char *path) {
    text source = {0}, swapped = {0};
    etho_program *program = NULL;
    int error = is_tree_file(path) ? 0 : system_read_file(path, &source);
    if (error) {
        console_error(m->io, EXIT_FAILED, "cannot read %s: %s", path, strerror(error));
    } else if (!is_tree_file(path) || import_tree(m->io, &m->options.def, path, &source)) {
        if (swap_leaves(m, &source, &swapped))
            program = compile_tree_source(m->io, NULL, path, &swapped);
        else
            console_error(m->io, EXIT_FAILED, "%s is neither XML nor source that 'etho import' printed", path);
    }
    free(source.items);
    free(swapped.items);
    return program;
}

static exit_status print_tick(console *io, etho_world *world) {
    const etho_output *lines;
    size_t count = 0, faults = 0;
    exit_status status =
        report_status(io, world, etho_world_take_output(world, &lines, &count), "cannot take the output");
    const char *root_status = "";
    for (size_t i = 0; i < count; i++) {
        if (lines[i].event && strcmp(lines[i].event, "TreeError") == 0) {
            text_print(&io->err, "%s (tick %" PRIu64 ")\n", lines[i].fields[0].value.as.text, lines[i].tick);
            status = EXIT_FAILED;
        } else if (starts_with(lines[i].text, "=> ")) {
            root_status = lines[i].text + strlen("=> ");
        } else if (!lines[i].event) {
            text_print(&io->out, "%s ", lines[i].text);
        }
    }
    report_new_faults(io, world, &faults);
    if (faults) status = EXIT_FAILED;
    text_add_string(&io->out, "=> ");
    for (const char *at = status == EXIT_FINE ? root_status : "error"; *at; at++)
        text_add_char(&io->out, (char)(*at - 'a' + 'A'));
    text_add_char(&io->out, '\n');
    return status;
}

static exit_status run_mocked(mock *m, etho_program *program) {
    for (size_t i = 0; i < m->options.leaves.count; i++) warn_of_unknown_leaf(m, m->options.leaves.items[i].name);
    etho_world *world = NULL;
    etho_kind kind;
    etho_status begun = etho_world_create(program, NULL, &world);
    if (begun == ETHO_OK) begun = etho_find_kind(world, m->kind, &kind);
    if (begun == ETHO_OK) begun = etho_spawn(world, kind, 1, NULL, 0, NULL);
    exit_status status = report_status(m->io, world, begun, "cannot start the tree");
    for (uint64_t tick = 0; status == EXIT_FINE && tick < m->options.ticks && !m->io->write_error; tick++) {
        status = report_status(m->io, world, etho_world_step(world), "cannot run the tree");
        if (status == EXIT_FINE) status = print_tick(m->io, world);
        console_flush_if_full(m->io);
    }
    etho_world_destroy(world);
    return status;
}

exit_status command_mock(console *io, const word_list *words) {
    mock m = {.io = io};
    exit_status status = tree_options_parse(io, TREE_MOCK, words, &m.options);
    etho_program *program = status == EXIT_FINE ? compile_mocked(&m, m.options.files.items[0]) : NULL;
    if (status == EXIT_FINE) status = program ? run_mocked(&m, program) : EXIT_FAILED;
    etho_program_release(program);
    free(m.leaves.items);
    tree_options_free(&m.options);
    return status;
}

/* `etho mock`. XML is imported first, so it takes the same path as the source that `etho import` prints. */
#include "btcpp/stand_ins.h"
#include "btcpp/trees.h"

#include "commands/commands.h"
#include "common/lookup.h"
#include "common/problems.h"
#include "common/system.h"
#include "common/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define KIND_START "\nagent "

typedef struct mock {
    console *io;
    tree_options options;
    stand_ins nodes;
    const char *kind;
} mock;

static bool find_kind(mock *m, const text *source) {
    const char *kind = strstr(text_string(source), KIND_START);
    if (!kind || !strstr(kind, "root_status")) return false;
    kind += strlen(KIND_START);
    m->kind = pool_copy(&m->options.memory, kind, strcspn(kind, " {"));
    return true;
}

static void warn_of_unknown_leaf(mock *m, const char *name) {
    guess search = {.word = name};
    if (words_hold(&m->nodes.leaves, name)) return;
    for (size_t i = 0; i < m->nodes.leaves.count; i++) guess_offer(&search, m->nodes.leaves.items[i]);
    text_print(&m->io->err, "etho: warning: the tree has no leaf '%s'", name);
    if (search.nearest) text_print(&m->io->err, "; did you mean '%s'?", search.nearest);
    text_add_char(&m->io->err, '\n');
}

static bool read_source(mock *m, const char *path, text *source) {
    if (is_tree_file(path)) return import_tree(m->io, &m->options.def, path, source);
    int error = system_read_file(path, source);
    if (error) {
        console_error(m->io, EXIT_FAILED, "cannot read %s: %s", path, strerror(error));
    } else if (m->options.conditions.count || m->options.actions.count) {
        console_error(m->io, EXIT_FAILED, "%s declares its leaves; give --condition and --action to 'etho import'",
                      path);
        return false;
    }
    return !error;
}

static etho_program *compile_mocked(mock *m, const char *path) {
    text source = {0};
    etho_program *program = NULL;
    if (read_source(m, path, &source)) {
        if (!find_kind(m, &source)) {
            console_error(m->io, EXIT_FAILED, "%s is neither XML nor source that 'etho import' printed", path);
        } else if (stand_ins_add(m->io, &m->nodes, &source) == EXIT_FINE) {
            etho_compile_def def = etho_compile_def_default();
            def.nodes = m->nodes.registry;
            program = compile_tree_source(m->io, &def, path, &source);
        }
    }
    free(source.items);
    return program;
}

static exit_status print_tick(mock *m, etho_world *world, etho_agent agent, etho_variable root_status) {
    console *io = m->io;
    size_t faults = 0;
    etho_value result;
    exit_status status =
        report_status(io, world, etho_get(world, agent, root_status, &result), "cannot read the result");
    report_new_faults(io, world, &faults);
    if (faults) status = EXIT_FAILED;
    text_print(&io->out, "%s=> ", text_string(&m->nodes.calls));
    for (const char *at = status == EXIT_FINE ? result.as.member.name : "error"; *at; at++)
        text_add_char(&io->out, (char)toupper((unsigned char)*at));
    text_add_char(&io->out, '\n');
    text_clear(&m->nodes.calls);
    return status;
}

static exit_status run_mocked(mock *m, etho_program *program) {
    for (size_t i = 0; i < m->options.leaves.count; i++) warn_of_unknown_leaf(m, m->options.leaves.items[i].name);
    etho_world *world = NULL;
    etho_kind kind;
    etho_agent agent = {0};
    etho_variable root_status = {0};
    etho_status begun = etho_world_create(program, NULL, &world);
    if (begun == ETHO_OK) begun = etho_find_kind(world, m->kind, &kind);
    if (begun == ETHO_OK) begun = etho_find_variable(world, kind, "root_status", &root_status);
    if (begun == ETHO_OK) begun = etho_spawn(world, kind, 1, NULL, 0, &agent);
    exit_status status = report_status(m->io, world, begun, "cannot start the tree");
    for (uint64_t tick = 0; status == EXIT_FINE && tick < m->options.ticks && !m->io->write_error; tick++) {
        status = report_status(m->io, world, etho_world_step(world), "cannot run the tree");
        if (status == EXIT_FINE) status = print_tick(m, world, agent, root_status);
        console_flush_if_full(m->io);
    }
    etho_world_destroy(world);
    return status;
}

exit_status command_mock(console *io, const word_list *words) {
    mock m = {.io = io, .nodes.options = &m.options};
    exit_status status = tree_options_parse(io, TREE_MOCK, words, &m.options);
    etho_program *program = status == EXIT_FINE ? compile_mocked(&m, m.options.files.items[0]) : NULL;
    if (status == EXIT_FINE) status = program ? run_mocked(&m, program) : EXIT_FAILED;
    etho_program_release(program);
    stand_ins_free(&m.nodes);
    tree_options_free(&m.options);
    return status;
}

#include "btcpp/trees.h"

#include "commands/commands.h"
#include "common/lookup.h"

#include <stdlib.h>
#include <string.h>

static bool ends_with(const char *path, const char *suffix) {
    size_t length = strlen(path), suffix_length = strlen(suffix);
    return length > suffix_length && strcmp(path + length - suffix_length, suffix) == 0;
}

bool is_tree_file(const char *path) {
    return ends_with(path, ".xml") || ends_with(path, ".XML") || ends_with(path, ".btproj");
}

exit_status add_tree_nodes(console *io, etho_registry **to) {
    etho_status status = *to ? ETHO_OK : etho_registry_create(NULL, to);
#ifdef ETHO_HAS_BTCPP
    if (!status) status = etho_btcpp_add_nodes(*to);
#endif
    return report_status(io, NULL, status, "cannot add the nodes of BehaviorTree.CPP");
}

static bool report(console *io, const char *path, etho_status status, etho_diagnostics *diagnostics) {
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++)
        text_add_string(&io->err, etho_diagnostics_at(diagnostics, i)->rendered);
    etho_diagnostics_free(diagnostics);
    if (status != ETHO_ERR_PROGRAM) report_status(io, NULL, status, path);
    console_flush(io);
    return status == ETHO_OK;
}

bool import_tree(console *io, const etho_btcpp_def *def, const char *path, text *source) {
#ifdef ETHO_HAS_BTCPP
    char *imported;
    etho_diagnostics *diagnostics;
    etho_status status = etho_btcpp_import(def, path, &imported, &diagnostics);
    if (imported) text_add_string(source, imported);
    etho_btcpp_free(def, imported);
    return report(io, path, status, diagnostics);
#else
    (void)def, (void)source;
    console_error(io, EXIT_FAILED, "%s: this build reads no XML; install libpugixml-dev, and build again", path);
    return false;
#endif
}

etho_program *compile_tree_source(console *io, const etho_compile_def *def, const char *path, const text *source) {
    text name = {0};
    text_print(&name, is_tree_file(path) ? "%s (imported)" : "%s", path);
    etho_program *program;
    etho_diagnostics *diagnostics;
    etho_status status =
        etho_compile_text(def, text_string(&name), text_string(source), source->count, &program, &diagnostics);
    free(name.items);
    report(io, path, status, diagnostics);
    return program;
}

etho_program *compile_tree(console *io, const etho_btcpp_def *tree_def, const etho_compile_def *def, const char *path) {
    etho_compile_def with_leaves = def ? *def : etho_compile_def_default();
    with_leaves.nodes = tree_def->nodes;
    text source = {0};
    etho_program *program =
        import_tree(io, tree_def, path, &source) ? compile_tree_source(io, &with_leaves, path, &source) : NULL;
    free(source.items);
    return program;
}

exit_status command_import(console *io, const word_list *words) {
    tree_options options;
    exit_status status = tree_options_parse(io, TREE_IMPORT, words, &options);
    if (status == EXIT_FINE && !import_tree(io, &options.def, options.files.items[0], &io->out)) status = EXIT_FAILED;
    tree_options_free(&options);
    return status;
}

#include "authoring/authoring.h"
#include "authoring/dot.h"
#include "btcpp/trees.h"
#include "common/lookup.h"
#include "common/problems.h"
#include "common/system.h"
#include "common/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct graph_options {
    bool as_svg;
    word_list only;
} graph_options;

static const option_rule rules[] = {
    {"--svg", "", NO_VALUE, take_flag, offsetof(graph_options, as_svg), 1,
     "Print a picture. This needs Graphviz's 'dot'."},
    {"--only", "NAME", ONE_VALUE, take_another_word, offsetof(graph_options, only), 1,
     "Draw just that kind, behaviour, tree or circuit, or 'world'."},
};
static const option_table table = {rules, COUNT_OF(rules), 1, "graph"};

void describe_graph(text *to) { options_describe(to, &table); }

static exit_status load(console *io, const char *path, text *source) {
    if (is_tree_file(path)) {
        etho_btcpp_def def = {.size = sizeof def, .nodes = io->nodes};
        return import_tree(io, &def, path, source) ? EXIT_FINE : EXIT_FAILED;
    }
    problems found = {0};
    etho_program *program = compile_and_report(io, path, NULL, &found);
    exit_status status = program ? read_source(io, path, source) : EXIT_FAILED;
    etho_program_release(program);
    problems_free(&found);
    return status;
}

static exit_status add_named(console *io, const etho_slot *declarations, const char *name, text *graph) {
    guess search = {.word = name};
    for (uint32_t i = 0; i < declarations->part_count; i++) {
        const etho_part *each = &declarations->parts[i];
        const char *called = each->name ? each->name : each->kind;
        if (!dot_has_picture(each)) continue;
        guess_offer(&search, called);
        if (strcmp(called, name) != 0) continue;
        dot_add(graph, each);
        return EXIT_FINE;
    }
    guess_report(&search, io, "name", "nothing that this file declares under it has code to draw");
    return EXIT_WRONG_CALL;
}

static exit_status draw(console *io, const char *path, const text *source, const word_list *only, text *graph) {
    etho_compile_def def = etho_compile_def_default();
    def.nodes = io->nodes;
    etho_structure *structure = NULL;
    exit_status status =
        report_status(io, NULL, etho_structure_read(&def, path, text_string(source), source->count, &structure), path);
    if (status != EXIT_FINE) return status;
    const etho_slot *declarations = etho_part_slot(etho_structure_part(structure, 0), "declarations");
    dot_open(graph);
    for (uint32_t i = 0; !only->count && i < declarations->part_count; i++) dot_add(graph, &declarations->parts[i]);
    for (size_t i = 0; status == EXIT_FINE && i < only->count; i++)
        status = add_named(io, declarations, only->items[i], graph);
    dot_close(graph);
    etho_structure_free(structure);
    return status;
}

static exit_status print(console *io, const text *graph, bool as_svg) {
    if (!as_svg) {
        text_add(&io->out, graph->items, graph->count);
        return EXIT_FINE;
    }
    if (system_feed("dot -Tsvg", graph)) return EXIT_FINE;
    return console_error(io, EXIT_FAILED, "'dot' made no picture; --svg needs the package graphviz");
}

exit_status command_graph(console *io, const word_list *words) {
    graph_options options = {0};
    word_list paths = {0};
    pool memory = {0};
    text source = {0}, graph = {0};
    exit_status status = options_parse(io, &table, words, &options, &memory, &paths);
    if (status == EXIT_FINE && paths.count != 1)
        status = console_error(io, EXIT_WRONG_CALL, "which file? Usage: etho graph FILE [OPTION...]");
    if (status == EXIT_FINE) status = load(io, paths.items[0], &source);
    if (status == EXIT_FINE) status = draw(io, paths.items[0], &source, &options.only, &graph);
    if (status == EXIT_FINE) status = print(io, &graph, options.as_svg);
    free(source.items);
    free(graph.items);
    free(options.only.items);
    free(paths.items);
    pool_free(&memory);
    return status;
}

#include "authoring/authoring.h"
#include "authoring/dot.h"
#include "btcpp/trees.h"
#include "commands/commands.h"
#include "common/lookup.h"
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

static exit_status draw_source(console *io, const char *path, const text *source, const word_list *only, text *graph) {
    etho_compile_def def = etho_compile_def_default();
    def.nodes = io->nodes;
    etho_structure *structure = NULL;
    etho_status read = etho_structure_read(&def, path, text_string(source), source->count, &structure);
    if (read == ETHO_ERR_LIMIT)
        return console_error(io, EXIT_FAILED, "%s is too large to draw: its structure passes the limit of %d MiB", path,
                             ETHO_MAX_STRUCTURE_MIB);
    if (read != ETHO_OK) return report_status(io, NULL, read, path);
    const etho_slot *declarations = etho_part_slot(etho_structure_part(structure, 0), "declarations");
    exit_status status = EXIT_FINE;
    for (uint32_t i = 0; !only->count && i < declarations->part_count; i++) dot_add(graph, &declarations->parts[i]);
    for (size_t i = 0; status == EXIT_FINE && i < only->count; i++)
        status = add_named(io, declarations, only->items[i], graph);
    etho_structure_free(structure);
    return status;
}

#ifdef ETHO_HAS_BTCPP
static void add_element(void *graph, const etho_btcpp_element *element) { dot_add_element(graph, element); }
#endif

static exit_status draw(console *io, const char *path, const word_list *only, text *graph) {
    text source = {0};
    exit_status status = command_check(io, &(word_list){(const char *[]){"--", path}, 2, 2});
    if (status == EXIT_FINE) status = read_source(io, path, &source);
    dot_open(graph);
    if (status == EXIT_FINE && !is_tree_file(path)) status = draw_source(io, path, &source, only, graph);
#ifdef ETHO_HAS_BTCPP
    if (status == EXIT_FINE && is_tree_file(path))
        status = report_status(io, NULL, etho_btcpp_visit(source.items, source.count, add_element, graph), path);
#endif
    dot_close(graph);
    free(source.items);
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
    text graph = {0};
    exit_status status = options_parse(io, &table, words, &options, &memory, &paths);
    if (status == EXIT_FINE && paths.count != 1)
        status = console_error(io, EXIT_WRONG_CALL, "which file? Usage: etho graph FILE [OPTION...]");
    if (status == EXIT_FINE && options.only.count && is_tree_file(paths.items[0]))
        status = console_error(io, EXIT_WRONG_CALL, "--only is for Etho source; XML is drawn whole");
    if (status == EXIT_FINE) status = draw(io, paths.items[0], &options.only, &graph);
    if (status == EXIT_FINE) status = print(io, &graph, options.as_svg);
    free(graph.items);
    free(options.only.items);
    free(paths.items);
    pool_free(&memory);
    return status;
}

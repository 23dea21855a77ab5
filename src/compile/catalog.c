/* Gathers the descriptions of all nodes into one list. Those of a library are its `##` comments. */
#include "compile/host_nodes.h"
#include "compile/libraries.h"
#include "compile/statement_notes.h"
#include "program/registry.h"
#include "syntax/parse.h"

struct etho_catalog {
    arena memory; /* Holds this too. */
    etho_registry *registry;
    ARRAY(etho_catalog_entry) entries;
};

static void add_statements(etho_catalog *to) {
    for (const statement_note *each = etho_statement_notes; each->name; each++) {
        uint32_t count = 0;
        while (count < MOST_STATEMENT_PARAMETERS && each->parameters[count].name) count++;
        etho_node_info info = {each->name, each->sort, each->category, each->description, each->parameters, count};
        (void)ARENA_PUSH(&to->memory, to->entries, (etho_catalog_entry){info, ETHO_FROM_LANGUAGE, "", each->usage});
    }
}

static void add_callable(etho_catalog *to, etho_node_info info, etho_node_origin from, const char *provider) {
    const char *usage = etho_call_text(&to->memory, &info);
    (void)ARENA_PUSH(&to->memory, to->entries, (etho_catalog_entry){info, from, provider, usage});
}

static const char *text_of_span(etho_catalog *in, const source_file *source, span at) {
    return etho_arena_text(&in->memory, source->text + (at.start - source->base), at.length);
}

static const char *as_one_line(etho_catalog *in, const char *doc) {
    char *line = etho_arena_text(&in->memory, doc ? doc : "", doc ? strlen(doc) : 0);
    for (char *end = line; end && (end = strchr(end, '\n')) != NULL;) *end = ' ';
    return line;
}

/* A library leaves a type out only where the default is a literal, a vector, or a member of an enum. */
static const char *type_of_default(const ast_expr *initial) {
    switch (initial->kind) {
    case AST_UNARY: return type_of_default(initial->left);
    case AST_INT: return "int";
    case AST_TRUE:
    case AST_FALSE: return "bool";
    case AST_TEXT: return "text";
    case AST_CALL: return initial->name.text;
    case AST_MEMBER: return initial->left->name.text;
    default: return "float";
    }
}

static void add_tree(etho_catalog *to, const source_file *source, const ast_decl *tree) {
    uint32_t count = 0;
    for (const ast_parameter *each = tree->parameters; each; each = each->next) count++;
    etho_parameter *parameters = ARENA_NEW(&to->memory, etho_parameter, count), *next = parameters;
    for (const ast_parameter *each = tree->parameters; next && each; each = each->next) {
        *next++ = (etho_parameter){
            each->name.text, each->type ? text_of_span(to, source, each->type->at) : type_of_default(each->initial),
            each->initial ? text_of_span(to, source, each->initial->at) : NULL, public_passing(each->passing),
            as_one_line(to, each->doc)};
    }
    etho_node_info info = {tree->name.text, ETHO_ACTION, source->path, as_one_line(to, tree->doc), parameters, count};
    if (!to->memory.failed) add_callable(to, info, ETHO_FROM_LIBRARY, source->path);
}

static void add_trees(etho_catalog *to, const source_file *source, const ast_decl *first) {
    for (const ast_decl *each = first; each; each = each->next) {
        if (each->kind == DECL_TREE && each->doc) add_tree(to, source, each);
        add_trees(to, source, each->members);
    }
}

static void add_library(etho_catalog *to, const library_source *library) {
    reporter errors = {.allocator = to->memory.allocator};
    const source_file *source =
        etho_source_add(&to->memory, &errors.sources, library->name, library->text, library->length);
    const ast_file *file = source ? etho_parse(&to->memory, &errors, source) : NULL;
    reporter_hand_over(&errors, NULL);
    if (file) add_trees(to, source, file->declarations);
}

etho_status etho_catalog_create(etho_registry *registry, etho_catalog **catalog) {
    if (!catalog) return ETHO_ERR_ARGUMENT;
    arena memory = {.allocator = registry ? registry->memory.allocator : (etho_allocator){0}};
    etho_catalog *made = *catalog = ARENA_NEW(&memory, etho_catalog, 1);
    if (!made) return ETHO_ERR_MEMORY;
    *made = (etho_catalog){.memory = memory, .registry = etho_registry_retain(registry)};
    add_statements(made);
    for (const library_source *library = etho_libraries; library->name; library++) add_library(made, library);
    for (size_t i = 0; registry && i < registry->nodes.count; i++)
        add_callable(made, registry->nodes.items[i]->def.info, ETHO_FROM_HOST, registry->nodes.items[i]->plugin);
    if (!made->memory.failed) return ETHO_OK;
    etho_catalog_free(made);
    *catalog = NULL;
    return ETHO_ERR_MEMORY;
}

const etho_catalog_entry *etho_catalog_entries(const etho_catalog *catalog, size_t *count) {
    if (count) *count = catalog ? catalog->entries.count : 0;
    return catalog ? catalog->entries.items : NULL;
}

void etho_catalog_free(etho_catalog *catalog) {
    if (!catalog) return;
    etho_registry_release(catalog->registry);
    etho_arena_free(&catalog->memory);
}

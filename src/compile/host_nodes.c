#include "compile/host_nodes.h"

#include "compile/expression.h"
#include "compile/origin.h"
#include "program/registry.h"

typedef struct call_finder {
    compiler *c;
    name_map declared;
    ARRAY(char) text;
} call_finder;

static const etho_registry *registry_of(const compiler *c) { return c->program->origin.nodes; }

bool etho_is_registered(const compiler *c, const char *name) { return find_registered(registry_of(c), name); }

bool etho_ignores_aborts(const compiler *c, const char *name) {
    const registered_node *node = find_registered(registry_of(c), name);
    return node && node->def.info.sort == ETHO_ACTION && node->only_updates;
}

void etho_offer_registered(const compiler *c, nearest *search) {
    const etho_registry *all = registry_of(c);
    for (size_t i = 0; all && i < all->nodes.count; i++) etho_nearest_offer(search, all->nodes.items[i]->def.info.name);
}

static void declare_called(call_finder *it, const char *name) {
    compiler *c = it->c;
    const registered_node *called = find_registered(registry_of(c), name);
    if (!called || etho_map_get(&it->declared, name) || etho_find_global(c->symbols->base, name, CALLABLE_SYMBOLS))
        return;
    etho_map_put(&c->work, &it->declared, name, it);
    for (const char *next = called->declaration; *next; next++) (void)ARENA_PUSH(&c->work, it->text, *next);
}

static void find_calls(call_finder *it, const ast_stmt *first) {
    for (const ast_stmt *each = first; each; each = each->next) {
        if (each->kind == STMT_CALL) declare_called(it, each->name.text);
        find_calls(it, each->children);
        find_calls(it, each->body);
        find_calls(it, each->otherwise);
    }
}

static void find_calls_of_declarations(call_finder *it, const ast_decl *first) {
    for (const ast_decl *each = first; each; each = each->next) {
        find_calls(it, each->body);
        find_calls(it, each->otherwise);
        find_calls_of_declarations(it, each->members);
    }
}

/* A program's own names come first, so that loading one more plugin changes no program. */
static void note_own_names(call_finder *it, const ast_decl *first) {
    for (const ast_decl *each = first; each; each = each->next) {
        if (each->kind == DECL_TREE || each->kind == DECL_EXTERN || each->kind == DECL_FUNC ||
            each->kind == DECL_CIRCUIT)
            etho_map_put(&it->c->work, &it->declared, each->name.text, it);
    }
}

kept_file etho_host_declarations(compiler *c) {
    call_finder it = {.c = c};
    size_t file_count = registry_of(c) && !etho_out_of_memory(c) ? c->files.count : 0;
    for (size_t i = 0; i < file_count; i++) note_own_names(&it, c->files.items[i]->declarations);
    for (size_t i = 0; i < file_count; i++) find_calls_of_declarations(&it, c->files.items[i]->declarations);
    kept_file made = {"<host nodes>", it.text.items, it.text.count};
    etho_origin_library(c->def, &made);
    return made;
}

static etho_node_sort sort_of_extern(const ast_decl *declaration) {
    static const etho_node_sort sorts[] = {[EXTERN_ACTION] = ETHO_ACTION,
                                           [EXTERN_CONDITION] = ETHO_CONDITION,
                                           [EXTERN_DECORATOR] = ETHO_DECORATOR,
                                           [EXTERN_COMPOSITE] = ETHO_COMPOSITE};
    return declaration->is_instant ? ETHO_INSTANT_ACTION : sorts[declaration->node_class];
}

/* NULL if the type of a parameter is not known. */
static const char *signature_of(compiler *c, const symbol *declared) {
    etho_parameter *parameters = ARENA_NEW(c->nodes, etho_parameter, declared->parameter_count);
    if (!parameters) return NULL;
    for (uint32_t i = 0; i < declared->parameter_count; i++) {
        const parameter *each = &declared->parameters[i];
        if (!each->type.sort) return NULL;
        parameters[i] = (etho_parameter){
            .name = each->name, .type = etho_type_name(c, each->type), .passing = public_passing(each->passing)};
    }
    etho_node_info info = {.name = declared->name,
                           .sort = sort_of_extern(declared->declaration),
                           .parameters = parameters,
                           .parameter_count = declared->parameter_count};
    return etho_signature_text(c->nodes, &info, false);
}

bool etho_resolve_signature(compiler *c, symbol *declared) {
    const char *signature = signature_of(c, declared);
    if (!signature) return true;
    declared->signature = etho_arena_text(&c->program->memory, signature, strlen(signature));
    const registered_node *node = find_registered(registry_of(c), declared->name);
    if (!node || etho_same_signature(signature, node->signature)) return true;
    COMPLAIN(c, declared->declaration->name.at, "'%s' is registered differently, as '%s'", declared->name,
             node->signature);
    return false;
}

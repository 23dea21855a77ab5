/* Checks and keeps the definitions of host nodes. */
#include "program/registry.h"

#include "base/shared_object.h"
#include "syntax/parse.h"

#include <stdio.h>
#include <string.h>

etho_status etho_registry_create(const etho_allocator *allocator, etho_registry **registry) {
    if (registry) *registry = NULL;
    if (!registry || (allocator && !allocator->allocate != !allocator->release)) return ETHO_ERR_ARGUMENT;
    arena memory = {.allocator = allocator ? *allocator : (etho_allocator){0}};
    etho_registry *made = ARENA_NEW(&memory, etho_registry, 1);
    if (!made) return ETHO_ERR_MEMORY;
    made->memory = memory;
    counter_set(&made->references, 1);
    *registry = made;
    return ETHO_OK;
}

etho_registry *etho_registry_retain(etho_registry *registry) {
    if (registry) reference_keep(&registry->references);
    return registry;
}

void etho_registry_release(etho_registry *registry) {
    if (!registry || !reference_drop(&registry->references)) return;
    for (size_t i = registry->plugins.count; i--;) {
        const plugin *each = &registry->plugins.items[i];
        each->unload(each->context);
        etho_shared_close(each->object);
    }
    etho_arena_free(&registry->memory);
}

etho_status etho_registry_fail(etho_registry *registry, etho_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(registry->error, sizeof registry->error, format, arguments);
    va_end(arguments);
    return status;
}

const char *etho_registry_error(const etho_registry *registry) { return registry ? registry->error : ""; }

/* These two give what is wrong, or NULL. */
static const char *check_info(const etho_node_info *info) {
    if ((unsigned)info->sort > ETHO_COMPOSITE) return "has no valid sort";
    if (info->parameter_count && !info->parameters) return "has a count of parameters, but no parameters";
    if (info->parameter_count > ETHO_MAX_PARAMETERS) return "has more parameters than ETHO_MAX_PARAMETERS";
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        const etho_parameter *each = &info->parameters[i];
        if (!each->name || !each->type) return "has a parameter with no name or no type";
        if ((unsigned)each->passing > ETHO_OUT) return "has a parameter with no valid passing";
        if (each->passing == ETHO_OUT && each->initial) return "has a default for an ETHO_OUT parameter";
    }
    return NULL;
}

static const char *check_hooks(const etho_node_def *node) {
    if (node->info.sort < ETHO_DECORATOR && !node->update && !node->update_batch) return "has no update hook";
    if ((node->update && node->update_batch) || (node->child_updated && node->child_updated_batch))
        return "has both forms of one hook";
    if (!node->save != !node->load) return "has only one of 'save' and 'load'";
    if (!node->save && !node->release && node->state_size > ETHO_MAX_SAVED_STATE)
        return "needs 'save' and 'load', as its state is larger than ETHO_MAX_SAVED_STATE";
    return NULL;
}

static const char *keep_text(arena *in, const char *text) {
    return text ? etho_arena_text(in, text, strlen(text)) : "";
}

static void keep_info(arena *in, etho_node_info *info) {
    etho_parameter *parameters = ARENA_NEW(in, etho_parameter, info->parameter_count);
    for (uint32_t i = 0; parameters && i < info->parameter_count; i++) {
        const etho_parameter *from = &info->parameters[i];
        parameters[i] = (etho_parameter){keep_text(in, from->name), keep_text(in, from->type),
                                         from->initial ? keep_text(in, from->initial) : NULL, from->passing,
                                         keep_text(in, from->tooltip)};
    }
    *info = (etho_node_info){keep_text(in, info->name),        info->sort, keep_text(in, info->category),
                             keep_text(in, info->description), parameters, info->parameter_count};
}

static bool declares(const ast_file *file, const etho_node_info *info) {
    const ast_decl *only = file->declarations;
    if (!only || only->next || strcmp(only->name.text, info->name) != 0) return false;
    const ast_parameter *each = only->parameters;
    for (uint32_t i = 0; i < info->parameter_count; i++, each = each->next) {
        if (!each || strcmp(each->name.text, info->parameters[i].name) != 0) return false;
    }
    return !each;
}

/* Types and defaults may name what a program declares, so only their form can be checked now. */
static etho_status check_declaration(etho_registry *registry, const registered_node *node) {
    arena work = {.allocator = registry->memory.allocator};
    reporter errors = {.allocator = work.allocator};
    const source_file *source =
        etho_source_add(&work, &errors.sources, "", node->declaration, strlen(node->declaration));
    const ast_file *file = source ? etho_parse(&work, &errors, source) : NULL;
    etho_status status = !file || errors.out_of_memory                          ? ETHO_ERR_MEMORY
                         : file->has_errors || !declares(file, &node->def.info) ? ETHO_ERR_ARGUMENT
                                                                                : ETHO_OK;
    etho_diagnostics *found = etho_reporter_finish(&errors);
    if (status == ETHO_ERR_ARGUMENT) {
        etho_registry_fail(registry, status, "the node '%s' is not well formed: %s", node->signature,
                           found ? etho_diagnostics_at(found, 0)->message : "a name must be one word");
    }
    etho_diagnostics_free(found);
    etho_arena_free(&work);
    return status;
}

static registered_node *keep_node(arena *in, const etho_node_def *def) {
    static const char keyword[] = "extern ";
    registered_node *made = ARENA_NEW(in, registered_node, 1);
    if (!made) return NULL;
    *made = (registered_node){.def = *def, .plugin = ""};
    made->has_block = def->state_size > ETHO_INLINE_STATE || def->release || def->save;
    made->only_updates = !made->has_block && !def->initialize && !def->terminate;
    made->signature = etho_signature_text(in, &def->info, false);
    keep_info(in, &made->def.info);
    const char *whole = etho_signature_text(in, &def->info, true);
    size_t size = sizeof keyword + strlen(whole) + 1;
    char *line = etho_arena_take(in, size);
    if (line) snprintf(line, size, "%s%s\n", keyword, whole);
    made->declaration = line;
    return in->failed ? NULL : made;
}

static etho_status add_node(etho_registry *registry, const etho_node_def *def) {
    arena *memory = &registry->memory;
    memory->failed = false;
    registered_node *made = keep_node(memory, def);
    etho_status status = made ? check_declaration(registry, made) : ETHO_ERR_MEMORY;
    if (status) return status;
    if (!ARENA_PUSH(memory, registry->nodes, made)) return ETHO_ERR_MEMORY;
    if (etho_map_put(memory, &registry->by_name, made->def.info.name, made)) return ETHO_OK;
    registry->nodes.count--;
    return ETHO_ERR_MEMORY;
}

etho_status etho_registry_add(etho_registry *registry, const etho_node_def *node) {
    if (!registry) return ETHO_ERR_ARGUMENT;
    if (!node || node->size != sizeof *node)
        return etho_registry_fail(registry, ETHO_ERR_ARGUMENT, "a node's size must be sizeof(etho_node_def)");
    const char *name = node->info.name;
    if (!name) return etho_registry_fail(registry, ETHO_ERR_ARGUMENT, "a node needs a name");
    const char *wrong = check_info(&node->info);
    if (!wrong) wrong = check_hooks(node);
    if (wrong) return etho_registry_fail(registry, ETHO_ERR_ARGUMENT, "the node '%s' %s", name, wrong);
    const registered_node *first = find_registered(registry, name);
    if (first) {
        return etho_registry_fail(registry, ETHO_ERR_NAME, "the node '%s' is already registered%s%s", name,
                                  *first->plugin ? ", by " : "", first->plugin);
    }
    etho_status status = add_node(registry, node);
    return status == ETHO_ERR_MEMORY ? etho_registry_fail(registry, status, "out of memory") : status;
}

const etho_node_info *etho_registry_at(const etho_registry *registry, size_t index) {
    return registry && index < registry->nodes.count ? &registry->nodes.items[index]->def.info : NULL;
}

const etho_node_info *etho_registry_find(const etho_registry *registry, const char *name) {
    const registered_node *found = name ? find_registered(registry, name) : NULL;
    return found ? &found->def.info : NULL;
}

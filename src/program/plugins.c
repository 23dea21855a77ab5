/* Loads a plugin's nodes into a registry: all of them, or none. */
#include "base/shared_object.h"
#include "etho/plugin.h"
#include "program/registry.h"

#include <stdio.h>
#include <string.h>

typedef struct plugin_loader {
    etho_plugin_host host; /* First, so that `add` can get from it to the rest. */
    etho_registry *registry;
    const char *path;
    etho_status status;
    char reason[768];
} plugin_loader;

static etho_status add_for_plugin(etho_plugin_host *host, const etho_node_def *node) {
    plugin_loader *it = (plugin_loader *)host;
    if (it->status) return it->status;
    etho_registry *to = it->registry;
    it->status = etho_registry_add(to, node);
    if (it->status)
        snprintf(it->reason, sizeof it->reason, "%.*s", (int)sizeof it->reason - 1, to->error);
    else
        to->nodes.items[to->nodes.count - 1]->plugin = it->path;
    return it->status;
}

static void refuse_plugin(plugin_loader *it, etho_status status, const char *reason) {
    if (it->status) return;
    it->status = status;
    snprintf(it->reason, sizeof it->reason, "%s", reason);
}

static shared_function *entry_point(plugin_loader *it, void *object, const char *name) {
    shared_function *found = etho_shared_find(object, name);
    char reason[64];
    snprintf(reason, sizeof reason, "it has no function '%s'", name);
    if (!found) refuse_plugin(it, ETHO_ERR_DATA, reason);
    return found;
}

/* Comes first, as a plugin of another version may have other entry points. */
static void check_version(plugin_loader *it, void *object) {
    uint32_t (*abi)(void) = (uint32_t(*)(void))entry_point(it, object, "etho_plugin_abi");
    uint32_t version = abi ? abi() : ETHO_PLUGIN_ABI;
    char reason[128];
    snprintf(reason, sizeof reason, "it was built for version %lu of the plugin interface, and this is version %d",
             (unsigned long)version, ETHO_PLUGIN_ABI);
    if (version != ETHO_PLUGIN_ABI) refuse_plugin(it, ETHO_ERR_DATA, reason);
}

static void start_plugin(plugin_loader *it, void *object) {
    check_version(it, object);
    bool (*load)(etho_plugin_host *) = (bool (*)(etho_plugin_host *))entry_point(it, object, "etho_plugin_load");
    void (*unload)(void *) = (void (*)(void *))entry_point(it, object, "etho_plugin_unload");
    if (it->status) return;
    if (!load(&it->host)) {
        refuse_plugin(it, ETHO_ERR_DATA, "its etho_plugin_load failed");
        return;
    }
    etho_registry *to = it->registry;
    if (!it->status && !ARENA_PUSH(&to->memory, to->plugins, (plugin){object, it->host.context, unload}))
        refuse_plugin(it, ETHO_ERR_MEMORY, "out of memory");
    if (it->status) unload(it->host.context);
}

/* A map cannot lose a name, so these are left in it with nothing behind them. */
static void forget_nodes_from(etho_registry *registry, size_t first) {
    for (size_t i = first; i < registry->nodes.count; i++) *registry->nodes.items[i] = (registered_node){0};
    registry->nodes.count = first;
}

etho_status etho_registry_load(etho_registry *registry, const char *path) {
    if (!registry) return ETHO_ERR_ARGUMENT;
    if (!path) return etho_registry_fail(registry, ETHO_ERR_ARGUMENT, "a plugin needs a path");
    plugin_loader it = {
        {add_for_plugin, NULL}, registry, etho_arena_text(&registry->memory, path, strlen(path)), ETHO_OK, ""};
    if (!it.path) return etho_registry_fail(registry, ETHO_ERR_MEMORY, "out of memory");
    size_t before = registry->nodes.count;
    void *object = etho_shared_open(path, it.reason, sizeof it.reason);
    if (object)
        start_plugin(&it, object);
    else
        it.status = ETHO_ERR_FILE;
    if (!it.status) return ETHO_OK;
    forget_nodes_from(registry, before);
    if (object) etho_shared_close(object);
    return etho_registry_fail(registry, it.status, "cannot load the plugin '%s': %s", path, it.reason);
}

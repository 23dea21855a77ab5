/* The nodes that a host has registered, and the plugins that they came from. */
#ifndef ETHO_PROGRAM_REGISTRY_H
#define ETHO_PROGRAM_REGISTRY_H

#include "base/diagnostics.h"
#include "base/map.h"
#include "base/threads.h"
#include "etho/registry.h"

typedef struct registered_node {
    etho_node_def def;
    const char *signature;   /* As a host_use has it. NULL once it has been withdrawn. */
    const char *declaration; /* Its `extern` line. */
    const char *plugin;      /* The path, or "". */
    bool has_block;
    bool only_updates; /* Nothing is to be done when it is entered or ends. */
} registered_node;

typedef struct plugin {
    void *object, *context;
    void (*unload)(void *context);
} plugin;

struct etho_registry {
    arena memory; /* Holds this too. */
    shared_counter references;
    name_map by_name;
    ARRAY(registered_node *) nodes;
    ARRAY(plugin) plugins;
    char error[1024];
};

/* These accept NULL for the registry. */
etho_registry *etho_registry_retain(etho_registry *registry);
static inline const registered_node *find_registered(const etho_registry *in, const char *name) {
    const registered_node *found = in ? etho_map_get(&in->by_name, name) : NULL;
    return found && found->signature ? found : NULL;
}

/* Sets the registry's error, and returns the status. */
etho_status etho_registry_fail(etho_registry *registry, etho_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* As in "action Walk(live goal: vec2, pace: float)". Empty when memory is refused. */
const char *etho_signature_text(arena *in, const etho_node_info *of, bool with_defaults);
/* As in "Walk(live goal: vec2, pace: float = 2) { }". */
const char *etho_call_text(arena *in, const etho_node_info *of);
/* Spaces do not count. */
bool etho_same_signature(const char *one, const char *other);

#endif

/* The host nodes that programs may call, from the game and from plugins, and descriptions of every node. */
#ifndef ETHO_REGISTRY_H
#define ETHO_REGISTRY_H

#include "etho/host_node.h"

/* Name it in etho_compile_def. Any number of threads may use it, but none while something is added. */
typedef struct etho_registry etho_registry;

/* `allocator` may be NULL. */
ETHO_API etho_status etho_registry_create(const etho_allocator *allocator, etho_registry **registry);
/* It lives on, with its plugins, while a program or a world uses it. Accepts NULL. */
ETHO_API void etho_registry_release(etho_registry *registry);

/* Copies the def and all its texts. ETHO_ERR_NAME: the name is taken. */
ETHO_API etho_status etho_registry_add(etho_registry *registry, const etho_node_def *node);
/* Adds all the nodes of a plugin, or none. ETHO_ERR_FILE: it cannot be loaded. ETHO_ERR_DATA: it is no plugin, is of
 * another version, or has refused. */
ETHO_API etho_status etho_registry_load(etho_registry *registry, const char *path);
/* Why the last of those two failed, in words. */
ETHO_API const char *etho_registry_error(const etho_registry *registry);
/* Its nodes, in the order of adding, until NULL. Accepts NULL. */
ETHO_API const etho_node_info *etho_registry_at(const etho_registry *registry, size_t index);
/* NULL if it has no node of that name. Accepts NULL. */
ETHO_API const etho_node_info *etho_registry_find(const etho_registry *registry, const char *name);

typedef enum etho_node_origin { ETHO_FROM_LANGUAGE, ETHO_FROM_LIBRARY, ETHO_FROM_HOST } etho_node_origin;

typedef struct etho_catalog_entry {
    etho_node_info info; /* None of its texts is NULL, but for a parameter's `initial`. */
    etho_node_origin origin;
    const char *provider; /* The name of the library, the path of the plugin, or "". */
    const char *usage;    /* How it is written, as in "timeout limit { } else { }". */
} etho_catalog_entry;

/* The language's statements, the trees of the standard libraries, and the nodes of a registry, in that order. */
typedef struct etho_catalog etho_catalog;

/* `registry` may be NULL. Its allocator is used. */
ETHO_API etho_status etho_catalog_create(etho_registry *registry, etho_catalog **catalog);
ETHO_API const etho_catalog_entry *etho_catalog_entries(const etho_catalog *catalog, size_t *count);
ETHO_API void etho_catalog_free(etho_catalog *catalog);

#endif

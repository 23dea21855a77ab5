/* A plugin's side: a shared object that defines the three functions below, and does not link to Etho. */
#ifndef ETHO_PLUGIN_H
#define ETHO_PLUGIN_H

#include "etho/host_node.h"

/* Rises with every change to this header or host_node.h that a built plugin could notice. */
#define ETHO_PLUGIN_ABI 1

typedef struct etho_plugin_host {
    /* As etho_registry_add. After a failure here the plugin is refused, whatever it returns. */
    etho_status (*add)(struct etho_plugin_host *host, const etho_node_def *node);
    void *context; /* The plugin may set this, and gets it back when it is unloaded. */
} etho_plugin_host;

#ifdef __cplusplus
#define ETHO_PLUGIN_LINKAGE extern "C"
#else
#define ETHO_PLUGIN_LINKAGE
#endif

/* Goes before each of:
 *   uint32_t etho_plugin_abi(void)                  returns ETHO_PLUGIN_ABI
 *   bool etho_plugin_load(etho_plugin_host *host)   adds its nodes; after false it is not called again
 *   void etho_plugin_unload(void *context)          after the last hook of its nodes */
#ifdef _WIN32
#define ETHO_PLUGIN_EXPORT ETHO_PLUGIN_LINKAGE __declspec(dllexport)
#else
#define ETHO_PLUGIN_EXPORT ETHO_PLUGIN_LINKAGE __attribute__((visibility("default")))
#endif

#endif

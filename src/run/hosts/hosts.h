/* What a world keeps for its host nodes, and what the rest of the world asks of them. */
#ifndef ETHO_RUN_HOSTS_H
#define ETHO_RUN_HOSTS_H

#include "program/host.h"
#include "program/registry.h"
#include "run/links.h"

typedef ARRAY(etho_value) value_list;

typedef struct host_table {
    etho_registry *registry; /* The world's own, or NULL. */
    etho_world *woken;       /* Where wakes go: the world itself, or the one that it stands in for during a reload. */
    etho_mutex lock;         /* For all below but `items`, while thread-safe nodes run. */
    key_map blocks;          /* By agent and call. */
    key_map spare_blocks;    /* The first of a list, by its size. */
    value_list *items;       /* For each worker: those of the list that a node has asked for. */
} host_table;

/* `node` is the hash of a name. */
typedef struct wake {
    uint64_t agent, node;
} wake;
typedef ARRAY(wake) wake_list;

bool etho_hosts_start(etho_world *world, etho_registry *registry, uint32_t threads);
/* The node that has the name of a call in that program, or NULL. The second also needs it to fit the code. */
const registered_node *etho_host_namesake(const etho_world *world, const unit *in, const host_use *use);
const registered_node *etho_host_find(const etho_world *world, const unit *in, const host_use *use);
/* Tells a table what a routine of its agents asks of the host. */
void etho_hosts_prepare(table *in, const unit *of, const routine *code);

/* Brings all that host nodes hold into the agents' words, so that it is hashed and saved with them. It starts as
 * check_usable does. */
etho_status etho_hosts_flush(etho_world *world);
/* For when the agents' words are replaced: releases every block, and drops the wakes. */
void etho_hosts_forget(etho_world *world);
/* Tells every running host node that it is aborted. */
void etho_abort_host_nodes(etho_world *world);
void etho_hosts_free(etho_world *world);

void etho_wakes_apply(etho_world *world);
etho_status etho_wake_now(etho_world *world, wake woken);

#endif

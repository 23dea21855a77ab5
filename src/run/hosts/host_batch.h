/* One call of a host node for some rows of a window, and the parts that it is made of. */
#ifndef ETHO_RUN_HOST_BATCH_H
#define ETHO_RUN_HOST_BATCH_H

#include "program/host.h"
#include "run/services/services.h"

typedef struct host_batch {
    etho_batch shown; /* First, so that the engine's functions can get from it to the rest. */
    worker *worker;
    const host_use *use;
    const registered_node *node;
    uint32_t *saved;
    bool has_faults;   /* Until then `faulted` holds anything. */
    uint64_t *faulted; /* A bit for each row of a window. */
} host_batch;

enum { FAULT_WORDS = MAX_WINDOW_ROWS / 64, KEPT_CALLS = 64, KEPT_PORTS = 8 };

/* Opening a batch costs more than calling most nodes for one row, so a worker keeps those of its present binding. */
typedef struct kept_call {
    host_batch batch;
    uint64_t binding;
    bool is_plain; /* Its node has nothing to prepare for an update, and its ports need no checks. */
    etho_port ports[KEPT_PORTS];
} kept_call;

typedef struct kept_calls {
    kept_call items[KEPT_CALLS];
    uint64_t faulted[FAULT_WORDS];
} kept_calls;

/* host_functions.c */
extern const etho_batch_functions etho_host_functions;
/* Reports the row's first fault, as "the host node 'Walk' " and the rest, and marks the row. */
void etho_host_fault(host_batch *in, uint32_t row, const char *what, const char *cause);

static inline bool has_faulted(const host_batch *in, uint32_t row) {
    return in->has_faults && bit_at(in->faulted, row);
}

/* Only nodes that are thread-safe ever run at the same time as another. */
static inline void lock_hosts(const host_batch *in) {
    if (!in->node || in->node->def.thread_safe) etho_mutex_lock(&in->worker->world->hosts.lock);
}
static inline void unlock_hosts(const host_batch *in) {
    if (!in->node || in->node->def.thread_safe) etho_mutex_unlock(&in->worker->world->hosts.lock);
}

/* host_blocks.c: state that is not inline. */
/* NULL if the row has none. */
void *etho_block_find(const host_batch *in, uint32_t row);
/* Makes the row's block, and initializes it. False if the node is not to be called. */
bool etho_block_start(host_batch *in, uint32_t row);
/* The same for a running row whose block may have gone with a restore. Unless `restarts`, only a saved one is made. */
bool etho_block_revive(host_batch *in, uint32_t row, bool restarts);
void etho_block_release(const host_batch *in, uint32_t row);
/* Writes the row's block to its HOST_SAVED word, if it has one. */
void etho_block_save(host_batch *in, uint32_t row);
etho_status etho_blocks_save_all(etho_world *world);
void etho_blocks_release_all(etho_world *world);

/* host_ports.c: clears what a node has written to the row's refs that is no value of their type, with a fault. */
void etho_check_ports(host_batch *in, uint32_t row);

/* host_answers.c: for the rows of the batch, while the world has a journal. */
void etho_answers_note(host_batch *in, host_moment when);
void etho_answers_recall(host_batch *in, host_moment when);

/* host_nodes.c: for an open batch, with its rows. */
void etho_host_run(host_batch *in, host_moment when);
/* Checks what an update gave, and ends the leaves that are done. */
void etho_host_finish_update(host_batch *in);

/* host_calls.c */
void etho_host_call(worker *with, const site *at, host_moment when, const uint16_t *rows, uint32_t count);

/* host_agents.c */
/* Tells the running nodes of one agent, the innermost first. Code must be running. */
void etho_tell_host_nodes(etho_world *world, location at, host_moment when);
etho_status etho_wake_later(const etho_waker *waker);

#endif

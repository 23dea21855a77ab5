/* Calls the hooks of host nodes. The hooks for one agent are loops over the batch that the others get whole. */
#ifndef ETHO_RUN_HOST_HOOKS_H
#define ETHO_RUN_HOST_HOOKS_H

#include "run/hosts/host_batch.h"

static inline void clear_row(const host_batch *in, uint32_t row) {
    in->shown.state[0][row] = in->shown.state[1][row] = in->saved[row] = 0;
    if (in->shown.children) in->shown.children[row] = 0;
}

/* A per-agent hook's view of one row. Inline state lies in two columns, so the hook gets a copy. */
typedef struct row_call {
    etho_call call;
    union {
        uint32_t words[2];
        uint64_t aligned;
    } copy;
} row_call;

static inline void open_row(row_call *it, const host_batch *in, uint32_t row) {
    const etho_batch *shown = &in->shown;
    it->copy.words[0] = shown->state[0][row];
    it->copy.words[1] = shown->state[1][row];
    it->call = (etho_call){shown->context, shown, row, shown->children ? shown->children[row] : 0,
                           in->node->has_block ? etho_block_find(in, row) : &it->copy};
}

static inline void close_row(const row_call *it, const etho_batch *shown, uint32_t row) {
    shown->state[0][row] = it->copy.words[0];
    shown->state[1][row] = it->copy.words[1];
    if (shown->children) shown->children[row] = it->call.child;
}

static inline void update_rows(const host_batch *in, bool after_child) {
    const etho_batch *shown = &in->shown;
    const etho_node_def *def = &in->node->def;
    void (*whole)(const etho_batch *) = after_child ? def->child_updated_batch : def->update_batch;
    if (whole) {
        whole(shown);
        return;
    }
    for (uint32_t i = 0; i < shown->count; i++) {
        uint32_t row = shown->rows[i];
        row_call it;
        open_row(&it, in, row);
        etho_outcome outcome = after_child ? (etho_outcome)shown->child_outcomes[row] : ETHO_TICK_CHILD;
        if (after_child && def->child_updated) outcome = def->child_updated(&it.call, outcome);
        if (!after_child && def->update) outcome = def->update(&it.call);
        shown->outcomes[row] = outcome;
        close_row(&it, shown, row);
    }
}

#endif

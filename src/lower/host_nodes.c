/* The flow of a host node: a leaf that may keep running, or a loop that does to its children what it asks. */
#include "lower/host_calls.h"

static void tell_aborted_at(lowering *l, const host_call *call, label from, label to) {
    etho_bind_label(&l->b, from);
    etho_jump_if_spared(l, call->of, to);
    etho_tell_host_of_end(l, call, HOST_ABORTED, to);
}

static void leave_by_outcome(lowering *l, const host_call *call, exits to) {
    etho_emit_branch(&l->b, OP_EQUAL_I, call->outcome, constant(ETHO_SUCCESS), to.success, to.failure);
}

static void lower_leaf(lowering *l, const host_call *call, exits to) {
    builder *b = &l->b;
    const node *of = call->of;
    label ended = etho_new_label(b);
    etho_describe_position(l, of->first, of->key);
    jump_if(b, OP_LESS_I, call->outcome, constant(ETHO_RUNNING), ended);
    etho_stay_at(l, of->first, to.running);

    etho_bind_label(b, of->resume);
    etho_update_host_again(l, call, HOST_RESUMED);
    jump_unless(b, OP_LESS_I, call->outcome, constant(ETHO_RUNNING), to.running);
    etho_bind_label(b, ended);
    etho_clear_position(l);
    leave_by_outcome(l, call, to);

    etho_bind_label(b, call->faulted);
    etho_clear_position(l);
    etho_tell_host_of_end(l, call, HOST_ABORTED, to.failure);
    if (of->needs_abort) tell_aborted_at(l, call, of->abort, to.aborted);
}

typedef struct host_parent {
    const host_call *call;
    forking fork;
    operand child, child_outcome;
    home due; /* For each child: whether it was running when this tick began, and has not been ticked since. */
    label updated;
    label ticks, ticks_unasked; /* For each child. */
    label suspended;            /* For each child and one more: ticks those from there on that are due. */
} host_parent;

static void tell_child_outcome(lowering *l, const host_parent *it, label from, etho_outcome outcome) {
    etho_bind_label(&l->b, from);
    etho_emit_move(&l->b, it->child_outcome, constant(outcome));
    etho_emit_jump(&l->b, it->updated);
}

/* While a node is suspended, its children run on. */
static void tick_due_children(lowering *l, const host_parent *it) {
    builder *b = &l->b;
    uint32_t count = it->call->of->child_count;
    for (uint32_t i = 0; i < count; i++) {
        etho_bind_label(b, it->suspended + i);
        if (!it->call->of->children[i]->can_run) continue;
        jump_unless(b, OP_EQUAL_I, column(b, it->due, i), constant(0), it->ticks_unasked + i);
    }
    etho_bind_label(b, it->suspended + count);
}

static void note_due_children(lowering *l, const host_parent *it) {
    builder *b = &l->b;
    for (uint32_t i = 0; i < it->call->of->child_count; i++) {
        if (it->call->of->children[i]->can_run)
            etho_emit_move(b, column(b, it->due, i), column(b, it->fork.children[i].at, 0));
    }
}

static void clear_due(lowering *l, const host_parent *it, uint32_t child) {
    if (it->call->of->children[child]->can_run) etho_emit_move(&l->b, column(&l->b, it->due, child), constant(0));
}

/* A node that is suspended needs no call, unless it has a saved block to load. */
static void jump_if_asleep(lowering *l, const host_call *call, label to) {
    builder *b = &l->b;
    label awake = etho_new_label(b);
    jump_unless(b, OP_EQUAL_I, call->outcome, constant(ETHO_SUSPENDED), awake);
    jump_if(b, OP_EQUAL_I, column(b, call->words, HOST_SAVED), constant(0), to);
    etho_bind_label(b, awake);
}

static void abort_child(lowering *l, host_parent *it) {
    builder *b = &l->b;
    uint32_t count = it->call->of->child_count;
    label stopped = etho_new_label(b), children = etho_dispatch_index(l, it->child, count);
    for (uint32_t i = 0; i < count; i++) {
        etho_bind_label(b, children + i);
        clear_due(l, it, i);
        etho_stop_child(l, &it->fork, i, stopped);
    }
    tell_child_outcome(l, it, stopped, ETHO_ABORTED);
}

static void tick_children(lowering *l, host_parent *it) {
    builder *b = &l->b;
    label succeeded = etho_new_label(b), failed = etho_new_label(b), runs = etho_new_label(b);
    bool repeats = l->repeats;
    l->repeats = true;
    for (uint32_t i = 0; i < it->call->of->child_count; i++) {
        exits inner = {succeeded, failed, etho_new_label(b), 0, 0};
        etho_bind_label(b, it->ticks_unasked + i);
        etho_emit_move(b, it->child, constant(i));
        etho_bind_label(b, it->ticks + i);
        clear_due(l, it, i);
        etho_tick_forked(l, &it->fork, i, inner);
        etho_bind_label(b, inner.running);
        jump_if(b, OP_EQUAL_I, it->call->outcome, constant(ETHO_SUSPENDED), it->suspended + i + 1);
        etho_emit_jump(b, runs);
    }
    l->repeats = repeats;
    tell_child_outcome(l, it, succeeded, ETHO_SUCCESS);
    tell_child_outcome(l, it, failed, ETHO_FAILURE);
    tell_child_outcome(l, it, runs, ETHO_RUNNING);
}

/* Does what the node has asked for, and goes back to `decide` with its next answer. */
static void obey(lowering *l, host_parent *it, label decide, label ended, label running) {
    builder *b = &l->b;
    const host_call *call = it->call;
    label asks = etho_new_label(b), aborts = etho_new_label(b);
    etho_bind_label(b, decide);
    jump_if(b, OP_EQUAL_I, call->outcome, constant(ETHO_TICK_CHILD), asks);
    jump_if(b, OP_EQUAL_I, call->outcome, constant(ETHO_RUNNING), running);
    jump_if(b, OP_LESS_I, call->outcome, constant(ETHO_RUNNING), ended);
    etho_emit_branch(b, OP_EQUAL_I, call->outcome, constant(ETHO_SUSPENDED), it->suspended, aborts);

    etho_bind_label(b, asks);
    l->fault = call->faulted;
    etho_spend(l, call->of->source, 1);
    it->ticks = etho_dispatch_index(l, it->child, call->of->child_count);
    tick_due_children(l, it);
    etho_emit_jump(b, running);
    tick_children(l, it);
    etho_bind_label(b, aborts);
    l->fault = call->faulted;
    etho_spend(l, call->of->source, 1);
    abort_child(l, it);

    etho_bind_label(b, it->updated);
    etho_update_host_again(l, call, HOST_CHILD_UPDATED);
    etho_emit_jump(b, decide);
}

static void lower_parent(lowering *l, const host_call *call, exits to) {
    builder *b = &l->b;
    node *of = call->of;
    host_parent it = {.call = call,
                      .child = column(b, call->words, HOST_CHILD),
                      .child_outcome = column(b, call->words, HOST_CHILD_OUTCOME),
                      .due = etho_take_scratch(b, of->child_count),
                      .updated = etho_new_label(b),
                      .ticks_unasked = etho_new_labels(b, of->child_count),
                      .suspended = etho_new_labels(b, of->child_count + 1)};
    label decide = etho_new_label(b), ended = etho_new_label(b), running = etho_new_label(b);
    if (!etho_open_fork(l, of, &it.fork)) return;
    it.fork.stops_one = column(b, etho_take_scratch(b, 1), 0);
    note_due_children(l, &it);
    etho_ask_host(l, call, HOST_ENTERED, call->faulted);
    etho_emit_jump(b, decide);
    etho_bind_label(b, of->resume);
    note_due_children(l, &it);
    jump_if_asleep(l, call, it.suspended);
    etho_update_host_again(l, call, HOST_RESUMED);
    obey(l, &it, decide, ended, running);
    etho_bind_label(b, running);
    etho_stay_at(l, of->first, to.running);

    label stopped = etho_new_label(b), told = etho_new_label(b);
    label dropped = etho_new_label(b), aborted = etho_new_label(b);
    etho_end_fork_at(l, &it.fork, ended, stopped);
    etho_end_fork_at(l, &it.fork, call->faulted, dropped);
    etho_close_fork(l, &it.fork, aborted);
    etho_bind_label(b, stopped);
    etho_tell_host_of_end(l, call, HOST_ENDED, told);
    etho_bind_label(b, told);
    leave_by_outcome(l, call, to);
    etho_bind_label(b, dropped);
    etho_tell_host_of_end(l, call, HOST_ABORTED, to.failure);
    tell_aborted_at(l, call, aborted, to.aborted);
}

void etho_lower_host(lowering *l, node *of, exits to) {
    host_call call;
    if (!etho_enter_host_call(l, of, &call)) return;
    if (of->child_count) {
        lower_parent(l, &call, to);
        return;
    }
    etho_ask_host(l, &call, HOST_ENTERED, of->can_run ? call.faulted : to.failure);
    if (of->can_run)
        lower_leaf(l, &call, to);
    else
        leave_by_outcome(l, &call, to);
}

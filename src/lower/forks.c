/* Nodes under which several children can be running at once, each in a strand of its own. */
#include "lower/lowering.h"

#include "base/hash.h"

bool etho_open_fork(lowering *l, node *of, forking *it) {
    builder *b = &l->b;
    *it = (forking){of, ARENA_NEW(b->work, fork_child, of->child_count + 1), open_subroutine(l), 0, {0}};
    if (!it->children) return false;
    for (uint32_t i = 0; i <= of->child_count; i++) {
        fork_child *child = &it->children[i];
        child->stop = etho_new_label(b);
        child->stopped = etho_new_label(b);
        if (i == of->child_count || !of->children[i]->can_run) continue;
        child->at = etho_take_slot(l, 1);
        child->slot = etho_declare_slot(l, hash_add(of->key, of->children[i]->key), plain_type(ETHO_INT), child->at);
        etho_emit_move(b, column(b, child->at, 0), constant(0));
    }
    if (of->can_run) etho_describe_position(l, of->first, of->key);
    it->outer_reach = l->slot_reach;
    l->slot_reach = l->slot_top;
    return true;
}

void etho_tick_forked(lowering *l, forking *it, uint32_t index, exits to) {
    fork_child *child = &it->children[index];
    node *root = it->of->children[index];
    open_strand outer = l->strand;
    if (root->can_run) {
        strand opened = etho_open_strand(l, root, child->at);
        if (child->slot) child->slot->strand = etho_arena_copy(&l->program->memory, &opened, sizeof opened);
        child->strand = l->strand;
        l->slot_top = l->slot_reach; /* Past all that its elder siblings may be using. */
    }
    to.aborted = child->stopped;
    etho_tick_node(l, root, to);
    l->strand = outer;
}

void etho_stop_child(lowering *l, forking *it, uint32_t index, label back) {
    etho_emit_move(&l->b, it->stops_one, constant(1));
    if (it->of->children[index]->can_run)
        etho_call_subroutine(l, &it->stops, it->children[index].stop, back);
    else
        etho_emit_jump(&l->b, back);
}

void etho_stop_children(lowering *l, forking *it, uint32_t first, label back) {
    if (it->stops_one.cell) etho_emit_move(&l->b, it->stops_one, constant(0));
    if (it->of->can_run && first < it->of->child_count)
        etho_call_subroutine(l, &it->stops, it->children[first].stop, back);
    else
        etho_emit_jump(&l->b, back);
}

void etho_end_fork_at(lowering *l, forking *it, label from, label to) {
    label stopped = etho_new_label(&l->b);
    etho_bind_label(&l->b, from);
    /* The children's positions are set afresh on the next entry, so only clean-up makes stopping them necessary. */
    if (it->of->needs_abort) etho_stop_children(l, it, 0, stopped);
    etho_bind_label(&l->b, stopped);
    if (it->of->can_run) etho_clear_position(l);
    etho_emit_jump(&l->b, to);
}

void etho_close_fork(lowering *l, forking *it, label aborted) {
    node *of = it->of;
    open_strand outer = l->strand;
    label done = etho_new_label(&l->b);
    l->slot_reach = MAX(l->slot_reach, it->outer_reach);
    if (of->needs_abort) {
        etho_bind_label(&l->b, of->abort);
        etho_stop_children(l, it, 0, aborted);
    }
    for (uint32_t i = 0; i < of->child_count; i++) {
        etho_bind_label(&l->b, it->children[i].stop);
        if (!of->children[i]->can_run) continue;
        l->strand = it->children[i].strand;
        etho_abort_within(l, of->children + i, 1, it->children[i].stopped);
        etho_bind_label(&l->b, it->children[i].stopped);
        etho_clear_position(l);
        if (it->stops_one.cell) jump_unless(&l->b, OP_EQUAL_I, it->stops_one, constant(0), done);
    }
    l->strand = outer;
    etho_bind_label(&l->b, done);
    etho_return(l, &it->stops);
}

/* How many more endings of one sort decide a parallel. One needs no count. */
typedef struct tally {
    operand left;
    label decided;
} tally;

static tally open_tally(lowering *l, const node *of, uint32_t which, uint32_t needed) {
    tally made = {.decided = etho_new_label(&l->b)};
    if (needed > 1) made.left = etho_node_int(l, of, which, of->can_run, constant(needed));
    return made;
}

static void count_at(lowering *l, label from, const forking *fork, uint32_t index, const tally *in, label next) {
    builder *b = &l->b;
    etho_bind_label(b, from);
    if (!in->left.cell) {
        etho_emit_jump(b, in->decided);
        return;
    }
    if (fork->of->children[index]->can_run)
        etho_emit_move(b, column(b, fork->children[index].at, 0), constant(STRAND_ENDED));
    update(b, in->left, OP_SUBTRACT_I, constant(1));
    etho_emit_branch(b, OP_EQUAL_I, in->left, constant(0), in->decided, next);
}

void etho_lower_parallel(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    bool race = of->form == NODE_RACE;
    tally successes = open_tally(l, of, 0, race ? 1 : of->number);
    tally failures = open_tally(l, of, 1, race ? 1 : of->child_count + 1 - of->number);
    forking fork;
    if (!etho_open_fork(l, of, &fork)) return;
    etho_bind_label(b, of->resume);
    for (uint32_t i = 0; i < of->child_count; i++) {
        label next = etho_new_label(b);
        exits inner = {etho_new_label(b), etho_new_label(b), next, 0, to.broke};
        /* An instant child has ended on the tick of entry. */
        if (!of->children[i]->can_run && of->can_run) jump_if(b, OP_EQUAL_I, l->strand.at, constant(of->first), next);
        if (of->children[i]->can_run && (successes.left.cell || failures.left.cell))
            jump_if(b, OP_EQUAL_I, column(b, fork.children[i].at, 0), constant(STRAND_ENDED), next);
        etho_tick_forked(l, &fork, i, inner);
        count_at(l, inner.success, &fork, i, &successes, next);
        count_at(l, inner.failure, &fork, i, &failures, next);
        etho_bind_label(b, next);
    }
    if (of->can_run) etho_stay_at(l, of->first, to.running);
    etho_end_fork_at(l, &fork, successes.decided, to.success);
    etho_end_fork_at(l, &fork, failures.decided, to.failure);
    etho_close_fork(l, &fork, to.aborted);
}

void etho_lower_reactive(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    bool is_sequence = of->form == NODE_REACTIVE_SEQUENCE;
    label decided = etho_new_label(b), stays = etho_new_label(b);
    forking fork;
    if (!etho_open_fork(l, of, &fork)) return;
    etho_bind_label(b, of->resume);
    for (uint32_t i = 0; i < of->child_count; i++) {
        label next = etho_new_label(b), runs = etho_new_label(b);
        etho_tick_forked(l, &fork, i,
                         (exits){is_sequence ? next : decided, is_sequence ? decided : next, runs, 0, to.broke});
        etho_bind_label(b, runs);
        if (of->children[i]->can_run) etho_stop_children(l, &fork, i + 1, stays);
        etho_bind_label(b, next);
    }
    if (of->can_run) etho_clear_position(l);
    etho_emit_jump(b, is_sequence ? to.success : to.failure);
    etho_end_fork_at(l, &fork, decided, is_sequence ? to.failure : to.success);
    etho_close_fork(l, &fork, to.aborted);
    etho_bind_label(b, stays);
    if (of->can_run) etho_stay_at(l, of->first, to.running);
}

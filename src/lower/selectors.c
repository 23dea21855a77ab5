/* Nodes that test on every tick. Entering one and resuming it are the same code: the position tells them apart. */
#include "lower/lowering.h"

/* Resumes the branch, or aborts whichever is running and enters it. */
static void take_branch(lowering *l, aborter *aborts, node *branch, exits inner) {
    bool leaves_it_to_branch = !aborts->of->needs_abort && etho_finds_own_place(branch);
    etho_resume_if_running(l, branch, leaves_it_to_branch);
    if (!leaves_it_to_branch) etho_call_aborter(l, aborts);
    etho_lower_node(l, branch, inner);
}

static void abort_at(lowering *l, aborter *aborts, label from, label to) {
    etho_bind_label(&l->b, from);
    etho_call_aborter(l, aborts);
    etho_emit_jump(&l->b, to);
}

/* A `latch` or `when let`, whose condition is not evaluated while it runs. */
static void take_held_branch(lowering *l, aborter *aborts, uint32_t index, exits inner, label next, value found) {
    builder *b = &l->b;
    node *branch = aborts->of->children[index];
    const head *guard = &aborts->of->heads[index];
    label held = etho_new_label(b), test = etho_new_label(b), enter = etho_new_label(b), goes_on = etho_new_label(b);
    if (branch->can_run) etho_branch_if_running(l, branch->first, branch->end, held, test);
    etho_bind_label(b, test);
    value reference = etho_lower_head(l, guard, next);
    /* The old branch's clean-up may still read the slot, and may change what the condition read. */
    found.type = reference.type;
    if (guard->binds) etho_store(l, &found, reference);
    etho_call_aborter(l, aborts);
    if (guard->binds) etho_bind_local(l, guard->binds, found);
    etho_emit_jump(b, enter);

    etho_bind_label(b, held);
    if (guard->binds && !guard->latch)
        etho_emit_branch_on(b, etho_is_someone(l, &etho_binding_of(l, guard->binds)->held), goes_on, next);
    etho_bind_label(b, goes_on);
    etho_resume(l, branch);
    etho_bind_label(b, enter);
    etho_lower_node(l, branch, inner);
}

/* A guard is a `select` with one branch. */
void etho_lower_select(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    value found = etho_new_value(l, plain_type(ETHO_AGENT)); /* It must last through the clean-up of any branch. */
    exits inner = to;
    aborter aborts = etho_open_aborter(l, of, &inner);
    label none = etho_new_label(b);
    etho_bind_label(b, of->resume);
    for (uint32_t i = 0; i < of->child_count; i++) {
        head guard = of->form == NODE_GUARD ? (head){.test = of->value} : of->heads[i];
        scope branch = etho_open_scope(l);
        label next = etho_new_label(b);
        l->fault = none;
        if (guard.latch || guard.binds) {
            take_held_branch(l, &aborts, i, inner, next, found);
        } else {
            etho_lower_head(l, &guard, next);
            take_branch(l, &aborts, of->children[i], inner);
        }
        etho_bind_label(b, next);
        etho_close_scope(l, branch);
    }
    abort_at(l, &aborts, none, to.failure);
    etho_close_aborter(l, &aborts, of->child_count, to.aborted);
    etho_hold(b, found.parts[0]);
    etho_hold(b, found.parts[1]);
}

typedef struct contest {
    operand best, winner; /* The highest score, and its branch. */
    operand own, running; /* The running branch's score, and that branch, or -1. */
} contest;

static void enter_score(lowering *l, const node *of, uint32_t index, const contest *in) {
    builder *b = &l->b;
    const node *branch = of->children[index];
    label lower = etho_new_label(b), runs = etho_new_label(b), done = etho_new_label(b);
    /* NaN becomes the lowest score. */
    operand score = etho_compute(b, OP_MAX_F, lower_word(l, of->heads[index].test), float_constant(-INFINITY));
    if (index) jump_unless(b, OP_GREATER_F, score, in->best, lower);
    etho_emit_move(b, in->best, score);
    etho_emit_move(b, in->winner, constant(index));
    etho_bind_label(b, lower);
    if (!branch->can_run) return;
    etho_branch_if_running(l, branch->first, branch->end, runs, done);
    etho_bind_label(b, runs);
    etho_emit_move(b, in->own, score);
    etho_emit_move(b, in->running, constant(index));
    etho_bind_label(b, done);
}

/* Jumps to the label of the branch to take; those of all the branches are consecutive. */
static label choose_by_score(lowering *l, const node *of) {
    builder *b = &l->b;
    contest scores = {etho_new_temp(b), etho_new_temp(b), etho_new_temp(b), etho_new_temp(b)};
    label chosen = etho_new_label(b);
    operand margin = of->value ? lower_word(l, of->value) : constant(0);
    etho_emit_move(b, scores.running, constant(UINT32_MAX));
    for (uint32_t i = 0; i < of->child_count; i++) enter_score(l, of, i, &scores);
    jump_if(b, OP_LESS_I, scores.running, constant(0), chosen);
    jump_if(b, OP_GREATER_F, scores.best, etho_compute(b, OP_ADD_F, scores.own, margin), chosen);
    etho_emit_move(b, scores.winner, scores.running);
    etho_bind_label(b, chosen);
    return etho_dispatch_index(l, scores.winner, of->child_count);
}

void etho_lower_utility(lowering *l, node *of, exits to) {
    exits inner = to;
    aborter aborts = etho_open_aborter(l, of, &inner);
    label faulted = l->fault = etho_new_label(&l->b);
    etho_bind_label(&l->b, of->resume);
    label branches = of->child_count ? choose_by_score(l, of) : 0;
    abort_at(l, &aborts, faulted, to.failure);
    for (uint32_t i = 0; i < of->child_count; i++) {
        etho_bind_label(&l->b, branches + i);
        take_branch(l, &aborts, of->children[i], inner);
    }
    etho_close_aborter(l, &aborts, of->child_count, to.aborted);
}

void etho_lower_until(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    label over = etho_new_label(b), goes_on = etho_new_label(b), faulted = l->fault = etho_new_label(b);
    exits inner = on_success(on_failure(to, etho_new_label(b)), etho_new_label(b));
    aborter aborts = etho_open_aborter(l, of, &inner);
    etho_describe_position(l, of->first, of->key);
    etho_bind_label(b, of->resume);
    etho_lower_condition(l, of->value, over, goes_on);
    etho_bind_label(b, goes_on);
    etho_tick_node(l, of->children[0], inner);
    etho_bind_label(b, inner.success);
    etho_stay_at(l, of->first, to.running);
    etho_leave_at(l, inner.failure, to.failure);
    abort_at(l, &aborts, faulted, to.failure);
    abort_at(l, &aborts, over, to.success);
    etho_close_aborter(l, &aborts, 1, to.aborted);
}

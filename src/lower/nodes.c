/* Sends each node to its lowering, and does those that only order their children. */
#include "lower/tracing.h"

static void lower_step(lowering *l, node *of, exits to);

/* The locals of one step last to the end of the sequence. */
static void lower_sequence(lowering *l, node *of, exits to) {
    if (of->restartable) etho_lower_start(l, of);
    size_t outer_answers = l->answers.count;
    for (uint32_t i = 0; i < of->child_count; i++) {
        node *child = of->children[i];
        label next = etho_new_label(&l->b);
        if (child->can_run) l->answers.count = outer_answers;
        l->fault = to.failure;
        etho_share_queries(l, of->children + i, of->child_count - i);
        if (child->form == NODE_LET || child->form == NODE_WAIT_FOR)
            lower_step(l, child, on_success(to, next));
        else
            etho_lower_node(l, child, on_success(to, next));
        etho_bind_label(&l->b, next);
    }
    l->answers.count = outer_answers;
    etho_emit_jump(&l->b, to.success);
}

static void lower_fallback(lowering *l, node *of, exits to) {
    for (uint32_t i = 0; i < of->child_count; i++) {
        label next = etho_new_label(&l->b);
        etho_lower_node(l, of->children[i], on_failure(to, next));
        etho_bind_label(&l->b, next);
    }
    etho_emit_jump(&l->b, to.failure);
}

static void lower_let(lowering *l, node *of, exits to) {
    uint32_t top = l->b.scratch_top;
    etho_bind_local(l, of->local, etho_lower_value(l, of->value));
    if (!of->local->type.capacity) l->b.scratch_top = top;
    etho_emit_jump(&l->b, to.success);
}

value etho_lower_head(lowering *l, const head *of, label otherwise) {
    label holds = etho_new_label(&l->b);
    value reference = {0};
    if (of->binds) {
        reference = etho_lower_value(l, of->test);
        etho_emit_branch_on(&l->b, etho_is_someone(l, &reference), holds, otherwise);
    } else if (of->test) {
        etho_lower_condition(l, of->test, holds, otherwise);
    }
    etho_bind_label(&l->b, holds);
    return reference;
}

static void lower_if(lowering *l, node *of, exits to) {
    for (uint32_t i = 0; i < of->child_count; i++) {
        scope branch = etho_open_scope(l);
        label next = etho_new_label(&l->b);
        l->fault = to.failure;
        value reference = etho_lower_head(l, &of->heads[i], next);
        if (of->heads[i].binds) etho_bind_local(l, of->heads[i].binds, reference);
        etho_lower_node(l, of->children[i], to);
        etho_bind_label(&l->b, next);
        etho_close_scope(l, branch);
    }
    etho_emit_jump(&l->b, to.success);
}

static void lower_check(lowering *l, node *of, exits to) { etho_lower_condition(l, of->value, to.success, to.failure); }

static void lower_exit(lowering *l, node *of, exits to) {
    etho_emit_jump(&l->b, of->form == NODE_BREAK ? to.broke : to.failure);
}

static void lower_invert(lowering *l, node *of, exits to) {
    etho_lower_node(l, of->children[0], on_success(on_failure(to, to.success), to.failure));
}

static void lower_try(lowering *l, node *of, exits to) {
    etho_lower_node(l, of->children[0], on_failure(to, to.success));
}

static node_lowerer *const lowerers[] = {
    [NODE_SEQUENCE] = lower_sequence,
    [NODE_FALLBACK] = lower_fallback,
    [NODE_ASSIGN] = etho_lower_assign,
    [NODE_LET] = lower_let,
    [NODE_CHECK] = lower_check,
    [NODE_FAIL] = lower_exit,
    [NODE_IDLE] = etho_lower_idle,
    [NODE_LOG] = etho_lower_log,
    [NODE_PUSH] = etho_lower_push,
    [NODE_REMOVE] = etho_lower_remove,
    [NODE_WAIT] = etho_lower_wait,
    [NODE_WAIT_UNTIL] = etho_lower_wait_until,
    [NODE_WAIT_FOR] = etho_lower_wait_for,
    [NODE_IF] = lower_if,
    [NODE_SELECT] = etho_lower_select,
    [NODE_UTILITY] = etho_lower_utility,
    [NODE_GUARD] = etho_lower_select,
    [NODE_UNTIL] = etho_lower_until,
    [NODE_REACTIVE_SEQUENCE] = etho_lower_reactive,
    [NODE_REACTIVE_FALLBACK] = etho_lower_reactive,
    [NODE_PARALLEL] = etho_lower_parallel,
    [NODE_RACE] = etho_lower_parallel,
    [NODE_REPEAT] = etho_lower_counted,
    [NODE_RETRY] = etho_lower_counted,
    [NODE_FOR_RANGE] = etho_lower_counted,
    [NODE_FOR_LIST] = etho_lower_counted,
    [NODE_BREAK] = lower_exit,
    [NODE_LOOP] = etho_lower_loop,
    [NODE_TIMEOUT] = etho_lower_timeout,
    [NODE_COOLDOWN] = etho_lower_cooldown,
    [NODE_INVERT] = lower_invert,
    [NODE_TRY] = lower_try,
    [NODE_ONCE] = etho_lower_once,
    [NODE_FINALLY] = etho_lower_finally,
    [NODE_CHANCE] = etho_lower_chance,
    [NODE_CHOOSE] = etho_lower_choose,
    [NODE_SHUFFLE_SEQUENCE] = etho_lower_shuffle,
    [NODE_SHUFFLE_FALLBACK] = etho_lower_shuffle,
    [NODE_TIMELINE] = etho_lower_timeline,
    [NODE_CIRCUIT] = etho_lower_circuit,
    [NODE_MACHINE] = etho_lower_machine,
    [NODE_GOTO] = etho_lower_goto,
    [NODE_SEND] = etho_lower_message,
    [NODE_SPAWN] = etho_lower_spawn,
    [NODE_CLONE] = etho_lower_message,
    [NODE_DESTROY] = etho_lower_message,
    [NODE_ATTACH] = etho_lower_message,
    [NODE_DETACH] = etho_lower_message,
    [NODE_CHANGE] = etho_lower_message,
    [NODE_TAKE] = etho_lower_take,
    [NODE_CLAIM] = etho_lower_take,
    [NODE_FOR_AGENTS] = etho_lower_for_agents,
    [NODE_FILL] = etho_lower_fill,
    [NODE_DRAW] = etho_lower_figure,
    [NODE_HOST] = etho_lower_host,
};

static void lower_step(lowering *l, node *of, exits to) {
    if (l->b.work->failed) return;
    l->fault = to.failure;
    named_step step = {of, l->inside};
    if (of->name) l->inside = &step;
    if (l->tracing)
        etho_trace_node(l, of, to, lowerers[of->form]);
    else
        lowerers[of->form](l, of, to);
    l->inside = step.outer;
}

void etho_lower_node(lowering *l, node *of, exits to) {
    scope own = etho_open_scope(l);
    lower_step(l, of, to);
    etho_close_scope(l, own);
}

void etho_tick_node(lowering *l, node *of, exits to) {
    etho_resume_if_running(l, of, true);
    etho_lower_node(l, of, to);
}

void etho_lower_else(lowering *l, node *parent, uint32_t index, exits to, label otherwise) {
    if (index < parent->child_count)
        etho_lower_node(l, parent->children[index], to);
    else
        etho_emit_jump(&l->b, otherwise);
}

void etho_lower_block(lowering *l, node *of) {
    label after = etho_new_label(&l->b);
    etho_lower_node(l, of, (exits){after, after, after, after, after});
    etho_bind_label(&l->b, after);
}

/* Nodes that wait or measure time. Tick counts are kept in 32 bits and compared by their difference. */
#include "lower/lowering.h"

#include "base/hash.h"

static operand start_timer(lowering *l, const node *of, uint32_t which, home at, operand initial) {
    etho_emit_move(&l->b, column(&l->b, at, 0), initial);
    slot *declared = etho_declare_slot(l, hash_add(of->key, which), plain_type(ETHO_INT), at);
    if (declared) declared->is_timer = true;
    return column(&l->b, at, 0);
}

operand etho_node_timer(lowering *l, const node *of, uint32_t which, operand initial) {
    return start_timer(l, of, which, etho_take_slot(l, 1), initial);
}

void etho_lower_idle(lowering *l, node *of, exits to) {
    etho_describe_position(l, of->first, of->key);
    etho_stay_at(l, of->first, to.running);
    etho_bind_label(&l->b, of->resume);
    etho_emit_jump(&l->b, to.running);
}

void etho_lower_wait(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    operand span = etho_lower_ticks(l, of->value);
    jump_if(b, OP_LESS_I, span, constant(1), to.success);
    bool sleeps = of->sleeps && l->alarm.owner;
    operand deadline =
        start_timer(l, of, 0, sleeps ? l->alarm : etho_take_slot(l, 1), etho_compute(b, OP_ADD_I, span, now()));
    etho_describe_position(l, of->first, of->key);
    etho_stay_at(l, of->first, to.running);

    etho_bind_label(b, of->resume);
    if (!sleeps) jump_if(b, OP_LATER, deadline, now(), to.running);
    etho_leave_at(l, etho_new_label(b), to.success);
}

void etho_lower_wait_until(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    label over = etho_new_label(b), waiting = etho_new_label(b);
    l->fault = etho_new_label(b);
    etho_bind_label(b, of->resume);
    etho_lower_condition(l, of->value, over, waiting);
    etho_bind_label(b, waiting);
    etho_describe_position(l, of->first, of->key);
    etho_stay_at(l, of->first, to.running);
    etho_leave_at(l, l->fault, to.failure);
    etho_leave_at(l, over, to.success);
}

static void lower_timed_body(lowering *l, node *of, exits to, operand span, label expired) {
    builder *b = &l->b;
    scope timed = etho_open_scope(l);
    label enter = etho_new_label(b), late = etho_new_label(b);
    operand deadline = etho_node_timer(l, of, 0, etho_compute(b, OP_ADD_I, span, now()));
    exits inner = to;
    aborter aborts = etho_open_aborter(l, of, &inner);
    etho_emit_jump(b, enter);
    etho_bind_label(b, of->resume);
    jump_unless(b, OP_LATER, deadline, now(), late);
    etho_resume(l, of->children[0]);
    etho_bind_label(b, late);
    etho_call_aborter(l, &aborts);
    etho_emit_jump(b, expired);
    etho_bind_label(b, enter);
    etho_lower_node(l, of->children[0], inner);
    etho_close_aborter(l, &aborts, 1, to.aborted);
    etho_close_scope(l, timed);
}

void etho_lower_timeout(lowering *l, node *of, exits to) {
    label expired = etho_new_label(&l->b);
    operand span = etho_lower_ticks(l, of->value);
    jump_if(&l->b, OP_LESS_I, span, constant(1), expired);
    if (of->children[0]->can_run)
        lower_timed_body(l, of, to, span, expired);
    else
        etho_lower_node(l, of->children[0], to);
    etho_bind_label(&l->b, expired);
    etho_lower_else(l, of, 1, to, to.failure);
}

/* Whether the last entry was fewer than `span` ticks ago. */
static operand is_cooling(builder *b, home at, operand span) {
    operand ahead = etho_compute(b, OP_SUBTRACT_I, column(b, at, LAST_ENTRY), now());
    operand recent = etho_compute(b, OP_GREATER_I, column(b, at, LAST_EPOCH), uniform(UNIFORM_EPOCH));
    recent = etho_compute(b, OP_AND, recent, etho_compute(b, OP_LESS_I, ahead, constant(1)));
    operand earliest = etho_compute(b, OP_MULTIPLY_I, span, constant(UINT32_MAX));
    return etho_compute(b, OP_AND, recent, etho_compute(b, OP_GREATER_I, ahead, earliest));
}

operand etho_is_ready(lowering *l, const owner *cooldown) {
    home at = {cooldown, 0};
    return etho_compute(&l->b, OP_XOR, is_cooling(&l->b, at, column(&l->b, at, LAST_SPAN)), constant(1));
}

static home keep_cooldown(lowering *l, const node *of) {
    home at = etho_keep_words(l, of->key, plain_type(ETHO_HANDLE));
    if (!l->b.work->failed) l->kept.items[l->kept.count - 1].is_cooldown = true;
    return at;
}

void etho_lower_cooldown(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    label refused = etho_new_label(b), allowed = etho_new_label(b);
    home at = of->owner ? (home){of->owner, 0} : keep_cooldown(l, of);
    operand span = etho_compute(b, OP_MAX_I, etho_lower_ticks(l, of->value), constant(0));
    etho_emit_branch_on(b, is_cooling(b, at, span), refused, allowed);
    etho_bind_label(b, allowed);
    etho_emit_move(b, column(b, at, LAST_ENTRY), now());
    /* Stored 2 ahead, so that it counts as recent in this epoch and the next, and zero never does. */
    etho_emit_move(b, column(b, at, LAST_EPOCH), (operand){.bits = 2, .uniform = UNIFORM_EPOCH});
    if (of->owner) etho_emit_move(b, column(b, at, LAST_SPAN), span);
    etho_lower_node(l, of->children[0], to);
    etho_bind_label(b, refused);
    etho_lower_else(l, of, 1, to, to.failure);
}

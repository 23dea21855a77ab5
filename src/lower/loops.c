/* Nodes that run their body in rounds. */
#include "lower/lowering.h"

#include "base/hash.h"

/* Whether every round that succeeds has met a wait, and so began on an earlier tick. */
static bool always_waits(const node *of) {
    if (of->form == NODE_WAIT)
        return of->value->form == EXPR_CONSTANT && of->value->type.sort == ETHO_INT && (int32_t)of->value->words[0] > 0;
    for (uint32_t i = 0; of->form == NODE_SEQUENCE && i < of->child_count; i++)
        if (always_waits(of->children[i])) return true;
    return false;
}

static void lower_body(lowering *l, node *body, exits to, bool repeats) {
    bool outer = l->repeats;
    l->repeats |= repeats;
    etho_lower_node(l, body, to);
    l->repeats = outer;
}

static value copy_of_list(lowering *l, const node *of) {
    value source = etho_lower_value(l, of->value);
    uint32_t words = type_words(source.type);
    value copy =
        etho_value_at(l, source.type, of->can_run ? etho_take_slot(l, words) : etho_take_scratch(&l->b, words));
    etho_store(l, &copy, source);
    if (of->can_run) etho_declare_slot(l, hash_add(of->key, 2), copy.type, copy.list);
    return copy;
}

static void bind_round(lowering *l, const node *of, const value *list, operand index) {
    if (of->form == NODE_FOR_LIST)
        etho_bind_local(l, of->local, etho_list_item(l, list, index));
    else if (of->local->assigned)
        etho_bind_local(l, of->local, word_value(ETHO_INT, index));
    else
        etho_binding_of(l, of->local)->held = word_value(ETHO_INT, index);
}

void etho_lower_counted(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    value list = {0};
    operand from = of->form == NODE_FOR_RANGE ? lower_word(l, of->value) : constant(0), limit;
    if (of->form == NODE_FOR_LIST) {
        list = copy_of_list(l, of);
        limit = etho_list_length(l, &list);
    } else {
        limit = lower_word(l, of->form == NODE_FOR_RANGE ? of->limit : of->value);
        if (!is_constant(limit)) limit = etho_node_int(l, of, 1, of->can_run, limit);
    }
    operand index = etho_node_int(l, of, 0, of->can_run, from);
    bool retries = of->form == NODE_RETRY;
    label round = etho_new_label(b), next = etho_new_label(b), over = retries ? to.failure : to.success;
    exits inner = retries ? on_failure(to, next) : on_success(to, next);
    if (of->local) inner.broke = to.success;

    jump_unless(b, OP_LESS_I, is_constant(from) && is_constant(limit) ? from : index, limit, over);
    etho_bind_label(b, round);
    if (of->local) bind_round(l, of, &list, index);
    lower_body(l, of->children[0], inner, retries || !always_waits(of->children[0]));
    etho_bind_label(b, next);
    update(b, index, OP_ADD_I, constant(1));
    jump_unless(b, OP_LESS_I, index, limit, over);
    l->fault = to.failure;
    etho_spend_round(l, of->source, round);
    etho_emit_jump(b, round);
    etho_close_loop(b, round);
}

/* It starts at most one round a tick, so it spends nothing. */
void etho_lower_loop(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    node *body = of->children[0];
    bool slow = always_waits(body), timed = body->can_run && !slow;
    label round = etho_new_label(b), goes_on = etho_new_label(b), ended = etho_new_label(b);
    etho_describe_position(l, of->first, of->key);
    etho_emit_jump(b, round);
    etho_leave_at(l, of->resume, round);
    etho_bind_label(b, round);
    if (of->value) etho_lower_condition(l, of->value, goes_on, to.success);
    etho_bind_label(b, goes_on);
    operand began = timed ? etho_node_int(l, of, 0, true, now()) : constant(0);
    lower_body(l, body, on_success(to, ended), timed);
    etho_bind_label(b, ended);
    if (slow) etho_emit_jump(b, round);
    if (timed) jump_unless(b, OP_EQUAL_I, began, now(), round);
    etho_stay_at(l, of->first, to.running);
}

/* Nodes that act on how their body ends: `once` and `finally`. */
#include "lower/lowering.h"

enum { NOT_ENDED, SUCCEEDED, FAILED };

static void remember_at(lowering *l, label from, operand word, uint32_t ending, label to) {
    etho_bind_label(&l->b, from);
    etho_emit_move(&l->b, word, constant(ending));
    etho_emit_jump(&l->b, to);
}

void etho_lower_once(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    operand word = column(b, of->owner ? (home){of->owner, 0} : etho_keep_words(l, of->key, plain_type(ETHO_INT)), 0);
    jump_if(b, OP_EQUAL_I, word, constant(SUCCEEDED), to.success);
    if (of->owner) {
        etho_emit_move(b, word, constant(SUCCEEDED));
        etho_lower_node(l, of->children[0], to);
        return;
    }
    jump_if(b, OP_EQUAL_I, word, constant(FAILED), to.failure);
    exits inner = on_success(on_failure(to, etho_new_label(b)), etho_new_label(b));
    etho_lower_node(l, of->children[0], inner);
    remember_at(l, inner.success, word, SUCCEEDED, to.success);
    remember_at(l, inner.failure, word, FAILED, to.failure);
}

static void call_at(lowering *l, subroutine *it, label from, label start, label back) {
    etho_bind_label(&l->b, from);
    etho_call_subroutine(l, it, start, back);
}

void etho_lower_guarded(lowering *l, node *of, exits to, subroutine *clean_up) {
    builder *b = &l->b;
    label start = etho_new_label(b);
    exits inner = {etho_new_label(b), etho_new_label(b), to.running, etho_new_label(b), etho_new_label(b)};
    etho_lower_else(l, of, 0, inner, inner.success);
    if (of->can_run) {
        etho_bind_label(b, of->abort);
        etho_abort_within(l, of->children, MIN(of->child_count, 1), inner.aborted);
        etho_bind_label(b, inner.aborted);
        etho_jump_if_spared(l, of, to.aborted);
        etho_call_subroutine(l, clean_up, start, to.aborted);
    } else if (to.broke) {
        call_at(l, clean_up, inner.broke, start, to.broke);
    }
    call_at(l, clean_up, inner.failure, start, to.failure);
    call_at(l, clean_up, inner.success, start, to.success);
    etho_bind_label(b, start);
}

void etho_lower_finally(lowering *l, node *of, exits to) {
    subroutine clean_up = open_subroutine(l);
    etho_lower_guarded(l, of, to, &clean_up);
    bool repeats = l->repeats, in_finally = l->in_finally;
    l->repeats = l->in_finally = true;
    etho_lower_block(l, of->children[1]);
    l->repeats = repeats;
    l->in_finally = in_finally;
    etho_return(l, &clean_up);
}

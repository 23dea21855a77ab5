/* Jumps by a number, as a tree of branches: each one splits a set of rows with a vector compare. */
#include "lower/lowering.h"

/* Up to this many cases, testing them in turn takes fewer steps than halving. */
enum { SHORT_CHAIN = 5 };

void etho_add_case(lowering *l, case_list *cases, uint32_t first, label to) {
    if (cases->count && cases->items[cases->count - 1].first == first) cases->count--;
    if (cases->count && cases->items[cases->count - 1].to == to) return;
    (void)ARENA_PUSH(l->b.work, *cases, (dispatch_case){first, to});
}

/* Whether all but those that go where the first and last do are single values. */
static bool is_chain(const dispatch_case *cases, size_t count) {
    if (count > SHORT_CHAIN || cases[0].to != cases[count - 1].to) return false;
    for (size_t i = 1; i + 1 < count; i++)
        if (cases[i].to != cases[0].to && cases[i + 1].first != cases[i].first + 1) return false;
    return true;
}

static void dispatch_among(builder *b, operand on, const dispatch_case *cases, size_t count) {
    if (is_chain(cases, count)) {
        for (size_t i = 1; i + 1 < count; i++)
            if (cases[i].to != cases[0].to) jump_if(b, OP_EQUAL_I, on, constant(cases[i].first), cases[i].to);
        etho_emit_jump(b, cases[0].to);
        return;
    }
    size_t half = count / 2;
    label upper = etho_new_label(b);
    jump_unless(b, OP_LESS_I, on, constant(cases[half].first), upper);
    dispatch_among(b, on, cases, half);
    etho_bind_label(b, upper);
    dispatch_among(b, on, cases + half, count - half);
}

void etho_dispatch(lowering *l, operand on, const case_list *cases) {
    if (cases->count) dispatch_among(&l->b, on, cases->items, cases->count);
}

label etho_dispatch_index(lowering *l, operand index, uint32_t count) {
    label first = etho_new_labels(&l->b, count);
    case_list cases = {0};
    for (uint32_t i = 0; i < count; i++) etho_add_case(l, &cases, i, first + i);
    etho_dispatch(l, index, &cases);
    return first;
}

void etho_call_subroutine(lowering *l, subroutine *it, label start, label back) {
    /* Callers that go back to one place are mostly near each other. */
    uint32_t count = (uint32_t)it->returns.count, number = count;
    for (uint32_t i = count - MIN(count, 4); i < count; i++)
        if (it->returns.items[i].to == back) number = i;
    if (number == count) etho_add_case(l, &it->returns, number, back);
    etho_emit_move(&l->b, it->caller, constant(number));
    etho_emit_jump(&l->b, start);
}

void etho_return(lowering *l, const subroutine *from) {
    etho_dispatch(l, from->caller, &from->returns);
    etho_hold(&l->b, from->caller);
}

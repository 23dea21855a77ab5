/* State machines. The position alone tells the state: each has its body's positions, then one for done and one for
 * failed. The machine's own position stands for the first state before it has begun. */
#include "lower/tracing.h"

#include "base/hash.h"

enum { DONE, FAILED, ENDINGS };

static uint32_t state_start(const node *machine, uint32_t state) {
    return state ? machine->children[state]->first : machine->first;
}

static operand is_at(lowering *l, uint32_t position_number) {
    return etho_compute(&l->b, OP_EQUAL_I, l->strand.at, constant(position_number));
}

operand etho_state_has_ended(lowering *l, bool failed) {
    const open_machine *machine = l->machine;
    if (machine->done) return is_at(l, machine->done + failed);
    operand ended = is_at(l, machine->of->children[0]->end + failed);
    for (uint32_t i = 1; i < machine->of->child_count; i++)
        ended = etho_compute(&l->b, OP_OR, ended, is_at(l, machine->of->children[i]->end + failed));
    return ended;
}

/* Tests the lines of one state, or the machine's own, from `index` on, and returns the index after them. `changes` are
 * the labels of the states; those of TO_SUCCEED and TO_FAIL come before. */
static uint32_t lower_lines(lowering *l, const node *of, uint32_t index, int32_t from, label changes) {
    builder *b = &l->b;
    for (; index < of->transition_count && of->transitions[index].from == from; index++) {
        const transition *line = &of->transitions[index];
        label next = etho_new_label(b), test = etho_new_label(b);
        if (from == FROM_ANY && line->to >= 0)
            etho_branch_if_running(l, state_start(of, (uint32_t)line->to), of->children[line->to]->end + ENDINGS, next,
                                   test);
        etho_bind_label(b, test);
        etho_lower_transition(l, line, changes + (label)line->to, next);
        etho_bind_label(b, next);
    }
    return index;
}

static void lower_tests(lowering *l, const node *of, label changes, label running) {
    builder *b = &l->b;
    open_machine *machine = l->machine;
    l->fault = changes + (label)TO_FAIL;
    if (of->has_goto) {
        case_list wanted = {0};
        label none = etho_new_label(b);
        jump_if(b, OP_EQUAL_I, machine->wanted, constant(0), none);
        for (uint32_t i = 0; i < of->child_count; i++) etho_add_case(l, &wanted, i + 1, changes + i);
        etho_dispatch(l, machine->wanted, &wanted);
        etho_bind_label(b, none);
    }
    uint32_t line = lower_lines(l, of, 0, FROM_ANY, changes);
    case_list states = {0};
    label tests = etho_new_labels(b, of->child_count);
    for (uint32_t i = 0; i < of->child_count; i++) etho_add_case(l, &states, state_start(of, i), tests + i);
    etho_dispatch(l, l->strand.at, &states);
    for (uint32_t i = 0; i < of->child_count; i++) {
        const node *body = of->children[i];
        case_list places = {0};
        etho_bind_label(b, tests + i);
        machine->done = body->end;
        line = lower_lines(l, of, line, (int32_t)i, changes);
        if (i == 0) etho_add_case(l, &places, of->first, changes);
        etho_add_resumes(l, &places, body);
        etho_add_case(l, &places, body->end, running);
        etho_dispatch(l, l->strand.at, &places);
    }
}

static void lower_state(lowering *l, node *body, exits inner) {
    label endings = etho_new_labels(&l->b, ENDINGS);
    if (l->machine->of->has_goto) etho_emit_move(&l->b, l->machine->wanted, constant(0));
    etho_lower_node(l, body, on_success(on_failure(inner, endings + FAILED), endings + DONE));
    for (uint32_t i = 0; i < ENDINGS; i++) {
        etho_bind_label(&l->b, endings + i);
        etho_describe_position(l, body->end + i, hash_add(body->key, i));
        if (l->strand.positions) l->strand.positions[body->end + i - 1].point = point_of(body->mark);
        etho_stay_at(l, body->end + i, inner.running);
    }
}

void etho_lower_machine(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    open_machine *outer = l->machine, machine = {.of = of};
    l->machine = &machine;
    if (of->has_goto) machine.wanted = etho_node_int(l, of, 0, true, constant(0));
    exits inner = to;
    aborter aborts = etho_open_aborter(l, of, &inner);
    label changes = etho_new_labels(b, of->child_count - (uint32_t)TO_FAIL) - (label)TO_FAIL;
    etho_describe_position(l, of->first, of->key);
    etho_emit_move(b, l->strand.at, constant(of->first));
    etho_bind_label(b, of->resume);
    /* All tests come before all bodies, so that the rows which enter a state from anywhere do so together. */
    lower_tests(l, of, changes, to.running);
    for (int32_t state = TO_FAIL; state < (int32_t)of->child_count; state++) {
        etho_bind_label(b, changes + (label)state);
        etho_call_aborter(l, &aborts);
        if (state < 0)
            etho_emit_jump(b, state == TO_FAIL ? to.failure : to.success);
        else
            lower_state(l, of->children[state], inner);
    }
    etho_close_aborter(l, &aborts, of->child_count, to.aborted);
    l->machine = outer;
}

void etho_lower_goto(lowering *l, node *of, exits to) {
    label taken = etho_new_label(&l->b);
    jump_unless(&l->b, OP_EQUAL_I, l->machine->wanted, constant(0), taken);
    etho_emit_move(&l->b, l->machine->wanted, constant(of->number + 1));
    etho_bind_label(&l->b, taken);
    etho_lower_idle(l, of, to);
}

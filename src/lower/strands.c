/* Positions. A strand's word names the node that it runs at, and nodes are numbered in source order, so "is this
 * branch running" is a test of a range. Resuming jumps straight to the running node, and stops on the way only at
 * reactive ones. A node clears the position when it ends. */
#include "lower/lowering.h"

strand etho_open_strand(lowering *l, const node *root, home at) {
    uint32_t count = root->end - 1;
    position *positions = ARENA_NEW(&l->program->memory, position, count);
    l->strand = (open_strand){.at = column(&l->b, at, 0), .positions = positions, .position_count = count};
    return (strand){at.word, count, positions};
}

void etho_describe_position(lowering *l, uint32_t number, uint64_t key) {
    if (l->strand.positions)
        l->strand.positions[number - 1] = (position){.key = key, .innermost = l->strand.innermost, .point = l->point};
}

void etho_stay_at(lowering *l, uint32_t number, label running) {
    etho_emit_move(&l->b, l->strand.at, constant(number));
    etho_emit_jump(&l->b, running);
}

void etho_clear_position(lowering *l) { etho_emit_move(&l->b, l->strand.at, constant(0)); }

void etho_leave_at(lowering *l, label from, label to) {
    etho_bind_label(&l->b, from);
    etho_clear_position(l);
    etho_emit_jump(&l->b, to);
}

/* Dispatches on cases that end at `end`, leaving out the test for what lies beyond if nothing does. */
static void dispatch_position(lowering *l, case_list *cases, uint32_t end, label otherwise) {
    if (end <= l->strand.position_count) etho_add_case(l, cases, end, otherwise);
    etho_dispatch(l, l->strand.at, cases);
}

void etho_branch_if_running(lowering *l, uint32_t first, uint32_t end, label yes, label no) {
    case_list cases = {0};
    etho_add_case(l, &cases, 0, no);
    if (first < end) etho_add_case(l, &cases, first, yes);
    dispatch_position(l, &cases, end, no);
}

static bool tests_first(const node *of) {
    return of->form == NODE_SELECT || of->form == NODE_UTILITY || of->form == NODE_GUARD || of->form == NODE_UNTIL ||
           of->form == NODE_WAIT_UNTIL;
}

bool etho_is_reactive(const node *of) {
    return tests_first(of) || of->form == NODE_TIMEOUT || of->form == NODE_MACHINE || of->form == NODE_PARALLEL ||
           of->form == NODE_RACE || of->form == NODE_REACTIVE_SEQUENCE || of->form == NODE_REACTIVE_FALLBACK ||
           of->form == NODE_HOST;
}

/* The node at whose start this one starts, if entering that and resuming it are the same code. */
static const node *leader(const node *of) {
    while ((of->form == NODE_SEQUENCE || of->form == NODE_FALLBACK) && of->child_count) of = of->children[0];
    return of->can_run && tests_first(of) ? of : NULL;
}

bool etho_finds_own_place(const node *of) { return leader(of) != NULL; }

/* The positions at which the node's own code is resumed or aborted, and the children that they cover. */
static uint32_t covered_children(const node *of, bool aborting) {
    if (of->form == NODE_TIMEOUT || (aborting && (of->form == NODE_FINALLY || of->form == NODE_CLAIM)))
        return MIN(of->child_count, 1);
    return etho_is_reactive(of) ? of->child_count : 0;
}

static void add_resumes(lowering *l, case_list *cases, const node *of, const node *skipped, label instead) {
    if (!of->can_run) return;
    uint32_t covered = covered_children(of, false);
    bool has_own = of->form == NODE_TIMEOUT ? of->children[0]->can_run : covered || etho_node_waits(of);
    if (has_own) etho_add_case(l, cases, of->first, of == skipped ? instead : of->resume);
    for (uint32_t i = covered; i < of->child_count; i++) add_resumes(l, cases, of->children[i], skipped, instead);
}

void etho_add_resumes(lowering *l, case_list *cases, const node *of) { add_resumes(l, cases, of, NULL, 0); }

void etho_resume(lowering *l, const node *of) {
    case_list cases = {0};
    etho_add_resumes(l, &cases, of);
    etho_dispatch(l, l->strand.at, &cases);
}

void etho_resume_if_running(lowering *l, const node *of, bool enters) {
    if (!of->can_run) return;
    case_list cases = {0};
    label otherwise = etho_new_label(&l->b);
    etho_add_case(l, &cases, 0, otherwise);
    add_resumes(l, &cases, of, enters ? leader(of) : NULL, otherwise);
    dispatch_position(l, &cases, of->end, otherwise);
    etho_bind_label(&l->b, otherwise);
}

static void add_aborts(lowering *l, case_list *cases, const node *of, label otherwise) {
    if (!of->needs_abort) return;
    uint32_t covered = covered_children(of, true);
    bool has_own = of->form == NODE_TIMEOUT ? of->children[0]->needs_abort : covered || etho_node_waits(of);
    if (has_own && of->form != NODE_LOOP && of->form != NODE_TAKE && of->form != NODE_SEQUENCE) {
        etho_add_case(l, cases, of->first, of->abort);
        etho_add_case(l, cases, covered < of->child_count ? of->children[covered]->first : of->end, otherwise);
    }
    for (uint32_t i = covered; i < of->child_count; i++) add_aborts(l, cases, of->children[i], otherwise);
}

void etho_abort_within(lowering *l, node *const *nodes, uint32_t count, label then) {
    case_list cases = {0};
    etho_add_case(l, &cases, 0, then);
    for (uint32_t i = 0; i < count; i++) add_aborts(l, &cases, nodes[i], then);
    etho_dispatch(l, l->strand.at, &cases);
}

aborter etho_open_aborter(lowering *l, node *of, exits *inner) {
    if (!of->needs_abort) return (aborter){.of = of};
    inner->aborted = etho_new_label(&l->b);
    return (aborter){of, open_subroutine(l), etho_new_label(&l->b), inner->aborted};
}

void etho_call_aborter(lowering *l, aborter *it) {
    if (it->of->needs_abort) {
        label back = etho_new_label(&l->b);
        jump_if(&l->b, OP_EQUAL_I, l->strand.at, constant(0), back);
        etho_call_subroutine(l, &it->calls, it->start, back);
        etho_bind_label(&l->b, back);
    }
    if (it->of->can_run) etho_clear_position(l);
}

void etho_close_aborter(lowering *l, aborter *it, uint32_t child_count, label aborted) {
    if (!it->of->needs_abort) return;
    etho_bind_label(&l->b, it->of->abort);
    etho_call_subroutine(l, &it->calls, it->start, aborted);
    etho_bind_label(&l->b, it->start);
    etho_abort_within(l, it->of->children, child_count, it->done);
    etho_bind_label(&l->b, it->done);
    etho_return(l, &it->calls);
}

/* Writes the sites at which traced code tells what it does. */
#include "lower/tracing.h"

static bool has_new_searches(const lowering *l) { return l->tracing->search_payers.count < l->program->searches.count; }

static void charge_new_searches(lowering *l, uint32_t payer) {
    while (has_new_searches(l) && ARENA_PUSH(&l->program->memory, l->tracing->search_payers, payer)) continue;
}

/* Sites name their columns by the order of the routine's owners, so it starts with those of the plain one. */
void etho_begin_tracing(lowering *l, moment when, size_t handler_index) {
    tracing *plan = l->program->origin.tracing;
    l->tracing = when == AT_INIT || when == AT_DRAW ? NULL : plan;
    if (!l->tracing) return;
    charge_new_searches(l, 0);
    const owner *plain = plan->plain->owners.items[l->owner->index - l->program->first_owner];
    const routine *code = when == MOMENT_COUNT ? plain->handlers[handler_index].routine : plain->routines[when];
    for (uint32_t i = 0; i < code->owner_count; i++) etho_place_of(&l->b, (home){code->owners[i], 0});
}

void etho_tell(lowering *l, site request, probe_site told) {
    told.in = l->tracing;
    request.service = SERVE_PROBE;
    request.probe = etho_arena_copy(&l->program->memory, &told, sizeof told);
    etho_emit_site(&l->b, &request);
}

static uint32_t parent_of(const lowering *l, uint32_t point) {
    return l->tracing->points.items[point - 1].described.parent + 1;
}

static void tell_event(lowering *l, trace_event happened, uint32_t point, uint32_t payer) {
    if (l->tracing->depth < TRACE_COUNTS) return;
    charge_new_searches(l, payer);
    etho_tell(l, (site){0}, (probe_site){.event = happened, .point = point, .payer = payer});
}

/* Queries that share a pass are answered just before the first statement that has one. */
static void tell_entry(lowering *l, uint32_t point) {
    tell_event(l, TRACE_ENTERED, point, has_new_searches(l) ? point : parent_of(l, point));
}

static void tell_end_at(lowering *l, label from, trace_event happened, uint32_t point, label to) {
    if (from == to) return;
    etho_bind_label(&l->b, from);
    tell_event(l, happened, point, point);
    etho_emit_jump(&l->b, to);
}

/* A node that tests on every tick is resumed through its entry. */
static void enter_node(lowering *l, const node *of) {
    label enters = etho_new_label(&l->b), inside = etho_new_label(&l->b);
    if (etho_finds_own_place(of)) etho_branch_if_running(l, of->first, of->end, inside, enters);
    etho_bind_label(&l->b, enters);
    tell_entry(l, of->mark->point);
    etho_lower_traps(l, of->mark);
    etho_bind_label(&l->b, inside);
}

void etho_trace_node(lowering *l, node *of, exits to, node_lowerer *lower) {
    builder *b = &l->b;
    uint32_t outer = l->point, point = point_of(of->mark);
    if (!point) {
        lower(l, of, to);
        return;
    }
    exits inner = on_success(on_failure(to, etho_new_label(b)), etho_new_label(b));
    /* Positions tell what is running. This event only ends the node's time. */
    if (l->tracing->depth >= TRACE_COUNTS && etho_node_waits(of)) inner.running = etho_new_label(b);
    l->point = point;
    enter_node(l, of);
    l->fault = inner.failure;
    lower(l, of, inner);
    l->point = outer;
    tell_end_at(l, inner.running, TRACE_RUNNING, point, to.running);
    tell_end_at(l, inner.failure, TRACE_FAILED, point, to.failure);
    tell_end_at(l, inner.success, TRACE_SUCCEEDED, point, to.success);
}

/* For the crowd no value is told, but only that the time of a node's test has ended. */
static void tell_test(lowering *l, const trace_mark *of) {
    if (of->point && of->decides) tell_event(l, TRACE_VALUE, of->point, payer_of(l, of->point));
}

static void tell_value(lowering *l, const expr *of, value held) {
    tracing *plan = l->tracing;
    uint32_t top = l->b.scratch_top;
    site_argument *argument = etho_new_arguments(l, 1);
    if (!argument) return;
    if (!held.type.capacity) held.type = of->type;
    *argument = (site_argument){.type = traced_type(held.type), .at = etho_value_place(l, &held)};
    for (const trace_mark *mark = of->mark; mark && mark->point; mark = mark->inner) {
        etho_tell(l, (site){.arguments = argument, .argument_count = 1},
                  (probe_site){TRACE_VALUE, .point = mark->point, .payer = payer_of(l, mark->point),
                               .word = plan->value_words});
        plan->value_words += type_words(argument->type);
        plan->list_items += argument->type.capacity;
    }
    l->b.scratch_top = top;
}

value etho_trace_value(lowering *l, const expr *of) {
    if (l->trap && of->form == EXPR_TEXT) return etho_lower_known_text(l, of);
    value held = etho_lower_by_form(l, of);
    if (l->trap || !point_of(of->mark)) return held;
    if (l->tracing->depth == TRACE_VALUES)
        tell_value(l, of, held);
    else
        tell_test(l, of->mark);
    return held;
}

static void tell_truth_at(lowering *l, label from, const trace_mark *of, trace_event truth, label to) {
    etho_bind_label(&l->b, from);
    if (l->tracing->depth != TRACE_VALUES) tell_test(l, of);
    for (; l->tracing->depth == TRACE_VALUES && point_of(of); of = of->inner)
        tell_event(l, truth, of->point, payer_of(l, of->point));
    etho_emit_jump(&l->b, to);
}

void etho_trace_logic(lowering *l, const expr *of, label yes, label no) {
    label held = etho_new_label(&l->b), failed = etho_new_label(&l->b);
    etho_lower_logic_as_jumps(l, of, held, failed);
    tell_truth_at(l, failed, of->mark, TRACE_FALSE, no);
    tell_truth_at(l, held, of->mark, TRACE_TRUE, yes);
}

void etho_lower_transition(lowering *l, const transition *of, label taken, label next) {
    uint32_t point = point_of(of->mark);
    label holds = point ? etho_new_label(&l->b) : taken, ends = point ? etho_new_label(&l->b) : 0;
    etho_lower_condition(l, of->test, holds, next);
    if (!point) return;
    etho_bind_label(&l->b, holds);
    tell_entry(l, point);
    etho_lower_traps(l, of->mark);
    tell_end_at(l, ends, TRACE_SUCCEEDED, point, taken);
}

value etho_lower_line(lowering *l, const node *of) {
    uint32_t point = point_of(of->mark);
    if (point) tell_entry(l, point);
    value held = etho_lower_value(l, of->value);
    if (point) tell_event(l, TRACE_SUCCEEDED, point, point);
    return held;
}

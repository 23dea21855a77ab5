/* Lowering a program that is traced. Nothing here may change the state, the sites or the budget of the plain code. */
#ifndef ETHO_LOWER_TRACING_H
#define ETHO_LOWER_TRACING_H

#include "lower/lowering.h"
#include "program/tracing.h"

static inline uint32_t point_of(const trace_mark *mark) { return mark ? mark->point : 0; }

static inline uint32_t payer_of(const lowering *l, uint32_t point) {
    return point ? l->tracing->points.items[point - 1].payer : 0;
}

/* points.c: gives a point to each mark in the member. */
void etho_number_points(lowering *l, node *member);

/* tracing.c */
/* After etho_begin_routine. It sets `tracing`, if the routine is one to trace. */
void etho_begin_tracing(lowering *l, moment when, size_t handler_index);
/* The next four are for when `tracing` is set. */
void etho_tell(lowering *l, site request, probe_site told);
void etho_trace_node(lowering *l, node *of, exits to, node_lowerer *lower);
value etho_trace_value(lowering *l, const expr *of);
/* For `not`, `and` and `or`, which etho_lower_condition turns into jumps and not into a value. */
void etho_trace_logic(lowering *l, const expr *of, label yes, label no);
/* These two do what plain code does where `tracing` is not set. */
void etho_lower_transition(lowering *l, const transition *of, label taken, label next);
/* The value of a line of a circuit. */
value etho_lower_line(lowering *l, const node *of);

/* traps.c */
/* Tests the breakpoints of a node. Accepts NULL. */
void etho_lower_traps(lowering *l, const trace_mark *at);
/* A literal in a condition, which must add no text to the program or the world. */
value etho_lower_known_text(lowering *l, const expr *of);

#endif

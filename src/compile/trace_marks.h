/* In a program that is compiled to be traced: notes where each node and expression was written, and finds the nodes of
 * breakpoints. In any other these do nothing. */
#ifndef ETHO_COMPILE_TRACE_MARKS_H
#define ETHO_COMPILE_TRACE_MARKS_H

#include "compile/expression.h"
#include "program/tracing.h"

/* trace_marks.c */
/* Comes before the members are built. */
void etho_start_marking(compiler *c);
/* Comes before the statement is filled in, so that conditions see the names that it sees. */
void etho_mark_statement(compiler *c, const ast_stmt *written, node *built);
void etho_mark_transitions(compiler *c, const ast_stmt *written, node *built);
/* For a line of a circuit, once all signals have their types. Accepts NULL for the node. */
void etho_mark_line(compiler *c, const ast_stmt *written, node *built);
/* Gives the value, or a marked copy. */
const expr *etho_mark_value(compiler *c, const ast_expr *written, const expr *value);

/* conditions.c: compiles the trap's condition where the compiler stands, and leaves no other trace of it. */
void etho_compile_condition(compiler *c, trap *of);

#endif

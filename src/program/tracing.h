/* To be watched, a program is compiled again. The new code has the same state and asks for the same services, and
 * between those it tells the debugger what it does. */
#ifndef ETHO_PROGRAM_TRACING_H
#define ETHO_PROGRAM_TRACING_H

#include "base/source.h"
#include "etho/probe.h"
#include "program/node.h"

#include <stdio.h>

/* Each tells all that those before it tell. */
typedef enum trace_depth { TRACE_BREAKS, TRACE_COUNTS, TRACE_VALUES } trace_depth;

typedef struct breakpoint {
    etho_breakpoint asked;
    /* The leftmost node that it could be on, in the program that is being compiled; column 0 if there is none. */
    uint32_t column;
    etho_point_sort sort;
    bool can_be_hit;   /* In any call of its tree, in any program. */
    char problem[256]; /* The first that was found. */
} breakpoint;

/* A breakpoint that could be on a node. */
typedef struct trap {
    breakpoint *of;
    const expr *condition; /* Or NULL. */
    const char *problem;   /* Or NULL. */
    const struct trap *next;
} trap;

typedef struct source_piece {
    const char *text;
    size_t length;
} source_piece;

/* Where a node or an expression was written. Lowering makes a point of it. */
typedef struct trace_mark {
    etho_point_sort sort;
    const char *form;
    source_place start, end;
    source_piece text, name;
    struct trace_mark *inner; /* Of the same value, where a `live` parameter or a call stands for it. */
    const trap *traps;
    uint32_t epoch; /* As for a binding. */
    uint32_t point; /* 1 + its index; or 0 in code that is not traced. */
    bool decides;   /* A value that a node computes before it goes on to others. */
} trace_mark;

typedef enum trace_event {
    TRACE_NOTHING, /* In place of a fault in a condition. */
    TRACE_ENTERED,
    TRACE_SUCCEEDED,
    TRACE_FAILED,
    TRACE_RUNNING,
    TRACE_VALUE, /* In argument 0, if there is one. */
    TRACE_TRUE,
    TRACE_FALSE,
    TRACE_HIT,
    TRACE_READ, /* SERVE_READ for a condition, with no fault. */
    TRACE_TEXT  /* result = the number of `text` if the world has one, for a condition. */
} trace_event;

typedef struct probe_site {
    trace_event event;
    struct tracing *in;
    uint32_t point, payer; /* As in a mark. The second is the node whose time ends here. */
    uint32_t word;         /* Where a value is kept, among the `value_words`. */
    breakpoint *breakpoint;
} probe_site;

typedef struct trace_point {
    etho_point described; /* With its parent among the points of this program. */
    uint32_t payer;       /* As in a mark: its own point, or for a value that of its node. */
    bool forks;           /* Its children run in strands of their own. */
} trace_point;

typedef struct tracing {
    const etho_program *plain;
    trace_depth depth;
    breakpoint *breakpoints; /* Those that are `selected_only` are left out short of TRACE_VALUES. */
    size_t breakpoint_count;
    struct marker *marker;      /* The compiler's, while it marks what it builds. */
    const struct symbol *owner; /* Whose member the compiler is building. */

    /* These are in the new program's memory. The points are the same at every depth. */
    ARRAY(trace_point) points;
    ARRAY(uint32_t) search_payers; /* For each search, the point of the node that asks for it. */
    uint32_t value_words, list_items;
} tracing;

static inline void note_problem(breakpoint *of, const char *problem) {
    if (!of->problem[0]) snprintf(of->problem, sizeof of->problem, "%s", problem);
}

/* The type in which a value is kept. */
static inline value_type traced_type(value_type type) {
    type.capacity = MIN(type.capacity, ETHO_POINT_LIST_ITEMS);
    return type;
}

#endif

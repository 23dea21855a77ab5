/* Writes bulk code (see program/space.h) in the middle of another routine, which computes its arguments. */
#ifndef ETHO_LOWER_BULK_H
#define ETHO_LOWER_BULK_H

#include "lower/lowering.h"

typedef struct bulk_writer {
    lowering inner, *outer;
    bulk_code *code;
    label entry;
    /* One of these two is set. */
    const query *query; /* The one whose operands are being lowered. */
    const node *fill;
    crowd_plan *crowd;
    operand supplies[MAX_BULK_INPUTS]; /* For each BULK_ARGUMENT, in the outer routine. */
    bool asks_agent;                   /* Its result differs between askers at one place. */
} bulk_writer;

/* The words of input that an expression needs at most. More than MAX_BULK_INPUTS if it cannot be bulk code, as when it
 * can fault. `within` is its query, or NULL for a fill. */
uint32_t etho_bulk_words(const expr *of, const query *within);

void etho_open_bulk(bulk_writer *it, lowering *outer, bulk_code *code);
/* Whether the expression's value comes from outside the bulk code; it is then in `supplied`. */
bool etho_bulk_input(bulk_writer *it, const expr *of, value *supplied);
/* The word of scratch in which the code leaves that value. */
uint32_t etho_bulk_result(bulk_writer *it, operand result);
/* Gives the site `leading` arguments, for the caller to fill in, and then those of the code. */
site_argument *etho_close_bulk(bulk_writer *it, uint32_t leading, site *request);

/* tallies.c */
/* Whether a query can be answered by tallies, and how many of those and of inputs it then needs at most. */
bool etho_can_tally(const expr *query_expr, uint32_t *tallies, uint32_t *inputs);
/* Answers queries of one population, reach, range and centre in one pass. */
void etho_tally_queries(lowering *l, answer *queries, uint32_t count);
/* A SERVE_TALLY or SERVE_FIND whose search has its crowd. False when memory is refused. */
bool etho_open_search(lowering *l, const expr *query_expr, operand range, site *request);
/* `arguments` has room for the range and the centre. Returns where the results are. */
home etho_emit_search(lowering *l, site *request, site_argument *arguments, operand range, value centre,
                      uint32_t words);

#endif

/* Queries that look at the same neighbours share one pass. A later one is answered early if nothing that it reads
 * changes on the way to it; it cannot fault or draw, so nobody can tell, except by the budget that it spares. */
#include <string.h>

#include "lower/bulk.h"

enum { LOOKAHEAD = 1024, MAX_WRITES = 64 };

typedef struct group {
    lowering *l;
    answer queries[MAX_TALLIES];
    uint32_t count, tallies, inputs;
    const variable *written[MAX_WRITES];
    uint32_t write_count;
    int32_t steps_left; /* The search ends when this runs out. */
} group;

static bool is_settled(group *it, const expr *of, const local *other) {
    if (it->steps_left-- <= 0) return false;
    if (of->form == EXPR_LOCAL)
        return of->local == other || (!of->local->assigned && etho_binding_of(it->l, of->local)->held.type.sort);
    for (uint32_t i = 0; of->form == EXPR_VARIABLE && i < it->write_count; i++)
        if (it->written[i] == of->variable) return false;
    /* A func reads nothing but its arguments. */
    for (uint32_t i = 0; i + (of->form == EXPR_BIND) < of->count; i++)
        if (!is_settled(it, of->operands[i], other)) return false;
    return true;
}

static bool is_same(const expr *a, const expr *b) {
    if (a->form != b->form || a->function != b->function || a->count != b->count || a->number != b->number ||
        a->type.sort != b->type.sort || memcmp(a->words, b->words, sizeof a->words) != 0)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!is_same(a->operands[i], b->operands[i])) return false;
    return true;
}

static bool has_same_neighbours(const expr *a, const expr *b) {
    return a->query->population == b->query->population && a->query->reach == b->query->reach &&
           a->query->from_point == b->query->from_point &&
           is_same(a->operands[QUERY_RANGE], b->operands[QUERY_RANGE]) &&
           is_same(a->operands[QUERY_CENTRE], b->operands[QUERY_CENTRE]);
}

static bool is_answered(const lowering *l, const expr *query_expr) {
    for (size_t i = l->answers.count; i-- && l->answers.count - i <= LOOKAHEAD;)
        if (l->answers.items[i].query == query_expr) return true;
    return false;
}

static void offer(group *it, const expr *of) {
    uint32_t tallies, inputs;
    if (is_answered(it->l, of) || (it->count && !has_same_neighbours(it->queries[0].query, of))) return;
    if (!is_settled(it, of, of->query->other) || !etho_can_tally(of, &tallies, &inputs)) return;
    if (etho_bulk_words(of->operands[QUERY_RANGE], of->query) > MAX_BULK_INPUTS ||
        etho_bulk_words(of->operands[QUERY_CENTRE], of->query) > MAX_BULK_INPUTS)
        return;
    if (it->tallies + tallies > MAX_TALLIES || it->inputs + inputs > MAX_BULK_INPUTS) return;
    it->queries[it->count++] = (answer){of, {.type = of->type}};
    it->tallies += tallies;
    it->inputs += inputs;
}

/* The group's first query must be one that is sure to be reached. */
static void search_expr(group *it, const expr *of) {
    if (!of || it->steps_left-- <= 0) return;
    if (of->form == EXPR_QUERY) {
        offer(it, of);
        return;
    }
    bool branches = of->form == EXPR_AND || of->form == EXPR_OR || of->form == EXPR_IF;
    for (uint32_t i = 0; i + (of->form == EXPR_BIND) < of->count && (!i || !branches || it->count); i++)
        search_expr(it, of->operands[i]);
}

static void note_write(group *it, const expr *target) {
    while (target->form == EXPR_PART || target->form == EXPR_ITEM) target = target->operands[0];
    if (target->form != EXPR_VARIABLE) return;
    if (it->write_count == MAX_WRITES)
        it->steps_left = 0;
    else
        it->written[it->write_count++] = target->variable;
}

static void search_node(group *it, const node *of) {
    switch (of->form) {
    case NODE_ASSIGN:
    case NODE_LET:
    case NODE_CHECK:
    case NODE_LOG:
    case NODE_CHANGE:
    case NODE_SEND:
    case NODE_SEQUENCE:
    case NODE_IF: break;
    default: it->steps_left = 0;
    }
    if (of->can_run) it->steps_left = 0;
    if (it->steps_left-- <= 0) return;
    search_expr(it, of->value);
    if (of->form == NODE_ASSIGN) note_write(it, of->target);
    for (uint32_t i = 0; i < of->child_count && it->steps_left > 0; i++) {
        if (of->heads) search_expr(it, of->heads[i].test);
        if (!it->count) return;
        search_node(it, of->children[i]);
    }
}

void etho_share_queries(lowering *l, node *const *statements, uint32_t count) {
    /* The world's changes to fields are seen at once. */
    if (l->owner->sort == OWNER_WORLD || l->b.work->failed) return;
    group it;
    it.l = l;
    it.count = it.tallies = it.inputs = it.write_count = 0;
    it.steps_left = LOOKAHEAD;
    for (uint32_t i = 0; i < count && it.steps_left > 0 && (!i || it.count); i++) search_node(&it, statements[i]);
    if (it.count < 2) return;
    etho_tally_queries(l, it.queries, it.count);
    for (uint32_t i = 0; i < it.count; i++) (void)ARENA_PUSH(l->b.work, l->answers, it.queries[i]);
}

/* Any query, and `for` over agents, as a loop over the agents that the world has found. */
#include "lower/bulk.h"

typedef struct agent_loop {
    label round, over;
    source_place source;
    value other;
} agent_loop;

/* Gives a cursor over the agents that are found, and its end. */
static home find_agents(lowering *l, const expr *of, bool only_counts) {
    operand range = lower_word(l, of->operands[QUERY_RANGE]);
    value centre = etho_lower_value(l, of->operands[QUERY_CENTRE]);
    site_argument *arguments = etho_new_arguments(l, 2);
    site request = {.service = SERVE_FIND, .arguments = arguments, .argument_count = 2};
    if (!arguments || !etho_open_search(l, of, range, &request)) return (home){0};
    ((search_plan *)request.search)->only_counts = only_counts;
    return etho_emit_search(l, &request, arguments, range, centre, 2);
}

/* Falls through for each agent that passes `where`. */
static agent_loop open_loop(lowering *l, const expr *of, label over) {
    builder *b = &l->b;
    agent_loop loop = {etho_new_label(b), over, of->source, {.type = plain_type(ETHO_AGENT)}};
    home cursor = find_agents(l, of, false);
    label passes = etho_new_label(b);
    etho_bind_label(b, loop.round);
    jump_if(b, OP_EQUAL_I, column(b, cursor, 0), column(b, cursor, 1), over);
    site next = {.service = SERVE_NEXT, .target = etho_place_of(b, cursor)};
    loop.other = etho_serve_value(l, &next, of->query->other->type, false);
    etho_binding_of(l, of->query->other)->held = loop.other;
    update(b, column(b, cursor, 0), OP_ADD_I, constant(1));
    l->repeats = true;
    etho_lower_condition(l, of->operands[QUERY_CONDITION], passes, loop.round);
    etho_bind_label(b, passes);
    return loop;
}

/* The search has paid for the rounds, but not for the size of an addon's. */
static void close_loop(lowering *l, const agent_loop *loop) {
    if (l->program->base) etho_spend_round(l, loop->source, loop->round);
    etho_emit_jump(&l->b, loop->round);
    etho_close_loop(&l->b, loop->round);
}

void etho_lower_for_agents(lowering *l, node *of, exits to) {
    bool repeats = l->repeats;
    label next = etho_new_label(&l->b);
    agent_loop loop = open_loop(l, of->value, to.success);
    exits inner = on_success(to, next);
    inner.broke = to.success;
    etho_lower_node(l, of->children[0], inner);
    etho_bind_label(&l->b, next);
    l->fault = to.failure;
    close_loop(l, &loop);
    l->repeats = repeats;
}

static value zeroed(lowering *l, value_type type) {
    value made = etho_new_value(l, type);
    etho_store(l, &made, (value){.type = type});
    return made;
}

static value apply_to_two(lowering *l, function which, value left, value right) {
    return etho_apply(l, which, (value[3]){left, right}, (source_place){0});
}

/* Replaces `kept` with a number that beats it, or is the first, and tells whether it did. A NaN never does. */
static operand keep_extreme(lowering *l, function beats, const value *kept, operand has_one, value number) {
    builder *b = &l->b;
    operand is_number = apply_to_two(l, FN_EQUAL, number, number).parts[0];
    operand wins = etho_compute_pick(b, has_one, apply_to_two(l, beats, number, *kept).parts[0], is_number);
    for (uint32_t i = 0; i < sort_words(kept->type.sort); i++)
        etho_emit_move(b, kept->parts[i], etho_compute_pick(b, wins, number.parts[i], kept->parts[i]));
    update(b, has_one, OP_OR, wins);
    return wins;
}

/* What a loop keeps from round to round. */
typedef struct totals {
    value count, kept, chosen;
    value has_one; /* For each part of `kept`. */
} totals;

static void add_to_totals(lowering *l, query_form form, const totals *it, value each, const value *other) {
    builder *b = &l->b;
    function beats = form == QUERY_MIN ? FN_LESS : FN_GREATER;
    if (form == QUERY_SUM || form == QUERY_MEAN) {
        etho_store(l, &it->kept, apply_to_two(l, FN_ADD, it->kept, each));
    } else if (each.type.sort == ETHO_VEC2 || each.type.sort == ETHO_VEC3) {
        for (uint32_t i = 0; i < sort_words(each.type.sort); i++) {
            value part = word_value(ETHO_FLOAT, it->kept.parts[i]);
            keep_extreme(l, beats, &part, it->has_one.parts[i], word_value(ETHO_FLOAT, each.parts[i]));
        }
    } else {
        operand wins = keep_extreme(l, beats, &it->kept, it->has_one.parts[0], each);
        for (uint32_t i = 0; form < QUERY_SUM && i < sort_words(ETHO_AGENT); i++)
            etho_emit_move(b, it->chosen.parts[i], etho_compute_pick(b, wins, other->parts[i], it->chosen.parts[i]));
    }
}

static value mean_of(lowering *l, const totals *it) {
    value count = word_value(ETHO_INT, etho_compute(&l->b, OP_MAX_I, it->count.parts[0], constant(1)));
    return apply_to_two(l, FN_DIVIDE, it->kept,
                        etho_convert(l, count, it->kept.type.sort == ETHO_DOUBLE ? ETHO_DOUBLE : ETHO_FLOAT));
}

static value query_by_loop(lowering *l, const expr *of) {
    builder *b = &l->b;
    query_form form = of->query->form;
    const expr *valued = of->operands[QUERY_VALUE];
    bool repeats = l->repeats;
    uint32_t scratch_top = b->scratch_top;
    totals it = {.count = zeroed(l, plain_type(form == QUERY_ANY ? ETHO_BOOL : ETHO_INT))};
    it.kept = zeroed(l, valued->type);
    it.chosen = zeroed(l, of->query->other->type);
    it.has_one = zeroed(l, plain_type(ETHO_VEC3));

    agent_loop loop = open_loop(l, of, etho_new_label(b));
    update(b, it.count.parts[0], OP_ADD_I, constant(1));
    if (form == QUERY_ANY) etho_emit_jump(b, loop.over);
    if (form > QUERY_ANY) {
        value each = etho_lower_value(l, valued);
        each.type = valued->type;
        add_to_totals(l, form, &it, each, &loop.other);
    }
    close_loop(l, &loop);
    etho_bind_label(b, loop.over);
    l->repeats = repeats;
    b->scratch_top = scratch_top;
    if (form < QUERY_SUM) return form <= QUERY_ANY ? it.count : it.chosen;
    return form == QUERY_MEAN ? mean_of(l, &it) : it.kept;
}

static bool counts_all_found(const expr *of) {
    const expr *condition = of->operands[QUERY_CONDITION];
    return of->query->form <= QUERY_ANY && condition->form == EXPR_CONSTANT && condition->words[0];
}

static value count_found(lowering *l, const expr *of) {
    builder *b = &l->b;
    uint32_t scratch_top = b->scratch_top;
    home cursor = find_agents(l, of, true);
    operand count = etho_compute(b, OP_SUBTRACT_I, column(b, cursor, 1), column(b, cursor, 0));
    b->scratch_top = scratch_top;
    if (of->query->form == QUERY_COUNT) return word_value(ETHO_INT, count);
    return word_value(ETHO_BOOL, etho_compute(b, OP_GREATER_I, count, constant(0)));
}

value etho_lower_query(lowering *l, const expr *of) {
    for (size_t i = l->answers.count; i--;)
        if (l->answers.items[i].query == of) return l->answers.items[i].result;
    uint32_t tallies, inputs;
    if (!etho_can_tally(of, &tallies, &inputs)) return (counts_all_found(of) ? count_found : query_by_loop)(l, of);
    answer alone = {of, {.type = of->type}};
    etho_tally_queries(l, &alone, 1);
    return alone.result;
}

/* Queries whose `where` and value are plain arithmetic. The world answers them for whole batches of neighbours. */
#include <math.h>

#include "lower/bulk.h"

enum {
    BASE_GRIDS = 4, /* For one population; searches of further ranges share a grid that suits its density. */
    ADDON_GRIDS = 1,
    WIDE_RANGES_A_WORLD = 8,
    FINALLY_SEARCH = 1 << 12 /* What a search may cost in a `finally` block, whatever is left of the budget. */
};

static bool find_crowd(lowering *l, const query *of, float range, uint32_t *index) {
    etho_program *program = l->program;
    uint32_t grids = 0;
    for (*index = 0; *index < program->crowds.count; ++*index) {
        const crowd_plan *known = program->crowds.items[*index];
        if (known->population != of->population || known->reach != of->reach) continue;
        if (known->range == range) return true;
        grids += known->range > 0;
    }
    if (range > 0 && grids >= (program->base ? ADDON_GRIDS : BASE_GRIDS)) return find_crowd(l, of, 0, index);
    crowd_plan *made = ARENA_NEW(&program->memory, crowd_plan, 1);
    if (made) *made = (crowd_plan){.population = of->population, .reach = of->reach, .range = range};
    return made && ARENA_PUSH(&program->memory, program->crowds, made);
}

/* A read that is never reached still tells the world to freeze the variable. */
static void freeze_own_body(lowering *l, const query *of) {
    body_part last = of->reach == REACH_TOUCHING ? BODY_SOLID : BODY_POS;
    for (body_part part = BODY_POS; of->reach != REACH_ALL && !of->from_point && part <= last; part++) {
        const variable *read = l->program->space.body[part];
        if (read) (void)ARENA_PUSH(l->b.work, l->b.sites, (site){.service = SERVE_READ, .variable = read});
    }
}

/* `nearest` need not look at all of a range that is a large part of the world. */
static bool looks_outwards(const lowering *l, const query *of, float range) {
    etho_extent extent = l->program->space.extent;
    float wide = extent.width > 0 ? MAX(extent.width, extent.height) / WIDE_RANGES_A_WORLD : INFINITY;
    return of->form == QUERY_NEAREST && range >= wide;
}

bool etho_open_search(lowering *l, const expr *query_expr, operand range, site *request) {
    etho_program *program = l->program;
    search_plan *made = ARENA_NEW(&program->memory, search_plan, 1);
    float known = is_constant(range) ? float_from_bits(range.bits) : 0;
    bool suits_cells = known > 0 && known < INFINITY && !looks_outwards(l, query_expr->query, known);
    if (!made || !find_crowd(l, query_expr->query, suits_cells ? known : 0, &made->crowd)) return false;
    made->index = (uint32_t)program->searches.count;
    made->from_point = query_expr->query->from_point;
    made->range = known;
    /* A loop has to be given every agent that its `where` might refuse. */
    made->wants_one =
        query_expr->query->form == QUERY_ANY && query_expr->operands[QUERY_CONDITION]->form == EXPR_CONSTANT;
    freeze_own_body(l, query_expr->query);
    request->source = query_expr->source;
    request->search = made;
    return ARENA_PUSH(&program->memory, program->searches, made);
}

home etho_emit_search(lowering *l, site *request, site_argument *arguments, operand range, value centre,
                      uint32_t words) {
    builder *b = &l->b;
    etho_spend(l, request->source, 1);
    arguments[0] = etho_argument_of(l, word_value(ETHO_FLOAT, range), plain_type(ETHO_FLOAT));
    arguments[1] = request->search->from_point ? etho_argument_of(l, centre, plain_type(ETHO_VEC2)) : arguments[0];
    home results = etho_take_scratch(b, words), ok = etho_take_scratch(b, 1);
    request->count = etho_place_of(b, (home){l->program->budget, 0});
    request->number = l->in_finally ? FINALLY_SEARCH : 0;
    request->result = etho_place_of(b, results);
    request->ok = etho_place_of(b, ok);
    etho_emit_site(b, request);
    etho_leave_unless(l, column(b, ok, 0));
    return results;
}

static bool picks_agent(query_form form) { return form == QUERY_BEST || form == QUERY_NEAREST; }

bool etho_can_tally(const expr *query_expr, uint32_t *tallies, uint32_t *inputs) {
    const query *asked = query_expr->query;
    const expr *valued = query_expr->operands[QUERY_VALUE];
    etho_sort sort = valued->type.sort;
    *tallies = sort_words(sort) + (asked->form == QUERY_MEAN);
    *inputs = etho_bulk_words(valued, asked) + etho_bulk_words(query_expr->operands[QUERY_CONDITION], asked);
    return asked->form != QUERY_EACH && asked->reach != REACH_TOUCHING && sort != ETHO_DOUBLE &&
           (!picks_agent(asked->form) || sort == ETHO_FLOAT || sort == ETHO_INT) && *inputs <= MAX_BULK_INPUTS;
}

static tally_sort tally_sort_of(query_form form, bool whole) {
    if (picks_agent(form)) return whole ? TALLY_BEST_INT : TALLY_BEST_FLOAT;
    if (form == QUERY_MIN) return whole ? TALLY_MIN_INT : TALLY_MIN_FLOAT;
    if (form == QUERY_MAX) return whole ? TALLY_MAX_INT : TALLY_MAX_FLOAT;
    return whole ? TALLY_SUM_INT : TALLY_SUM_FLOAT;
}

/* Returns its first word among the results. Equal tallies are made once. */
static uint32_t add_tally(search_plan *to, tally_plan *tallies, tally_plan added) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < to->tally_count; word += tally_words(&tallies[i++]))
        if (tallies[i].sort == added.sort && tallies[i].value == added.value && tallies[i].test == added.test)
            return word;
    tallies[to->tally_count++] = added;
    to->result_words += tally_words(&added);
    return word;
}

/* Where a query's result will be among the search's. */
typedef struct result_words {
    uint32_t parts[MAX_ITEM_WORDS], count;
} result_words;

static result_words add_query(bulk_writer *code, search_plan *to, tally_plan *tallies, const expr *of) {
    query_form form = of->query->form;
    result_words words = {0};
    code->query = of->query;
    operand truth = lower_word(&code->inner, of->operands[QUERY_CONDITION]);
    uint32_t test = is_constant(truth) && truth.bits ? NO_TEST : etho_bulk_result(code, truth);
    if (form <= QUERY_ANY || form == QUERY_MEAN)
        words.count = add_tally(to, tallies, (tally_plan){TALLY_COUNT, 0, test});
    if (form <= QUERY_ANY) return words;
    etho_sort sort = of->operands[QUERY_VALUE]->type.sort;
    value each = etho_lower_value(&code->inner, of->operands[QUERY_VALUE]);
    for (uint32_t i = 0; i < sort_words(sort); i++) {
        tally_plan part = {tally_sort_of(form, sort == ETHO_INT), etho_bulk_result(code, each.parts[i]), test};
        words.parts[i] = add_tally(to, tallies, part);
    }
    if (picks_agent(form)) words.parts[1] = words.parts[0] + 1;
    return words;
}

static value read_result(builder *b, const expr *of, home results, const result_words *words) {
    query_form form = of->query->form;
    operand count = column(b, results, words->count);
    if (form == QUERY_COUNT) return word_value(ETHO_INT, etho_steadied(b, count));
    if (form == QUERY_ANY) return word_value(ETHO_BOOL, etho_compute(b, OP_GREATER_I, count, constant(0)));
    value made = {.type = of->type};
    if (form == QUERY_MEAN) count = etho_compute(b, OP_I_TO_F, count, count);
    for (uint32_t i = 0; i < sort_words(of->type.sort); i++) {
        operand part = column(b, results, words->parts[i]);
        made.parts[i] = form == QUERY_MEAN ? etho_compute(b, OP_SHARE_F, part, count) : etho_steadied(b, part);
    }
    return made;
}

/* `nearest` with a wide range, or none, looks close by first, and then further and further. */
static home search_outwards(lowering *l, site *request, site_argument *arguments, value centre) {
    builder *b = &l->b;
    operand cells = etho_new_temp(b);
    label again = etho_new_label(b), done = etho_new_label(b);
    etho_emit_move(b, cells, float_constant(1));
    etho_bind_label(b, again);
    home found = etho_emit_search(l, request, arguments, cells, centre, request->search->result_words);
    jump_unless(b, OP_EQUAL_I, etho_compute(b, OP_OR, column(b, found, 0), column(b, found, 1)), constant(0), done);
    jump_if(b, OP_EQUAL_F, cells, float_constant(INFINITY), done);
    operand is_far = etho_compute(b, OP_GREATER_F, cells, float_constant(32));
    operand further = etho_compute(b, OP_MULTIPLY_F, cells, float_constant(4));
    etho_emit_move(b, cells, etho_compute_pick(b, is_far, float_constant(INFINITY), further));
    etho_emit_jump(b, again);
    etho_close_loop(b, again);
    etho_bind_label(b, done);
    return found;
}

void etho_tally_queries(lowering *l, answer *queries, uint32_t count) {
    const expr *first = queries[0].query;
    uint32_t scratch_top = l->b.scratch_top;
    operand range = lower_word(l, first->operands[QUERY_RANGE]);
    value centre = etho_lower_value(l, first->operands[QUERY_CENTRE]);
    site request = {.service = SERVE_TALLY};
    bulk_writer *code = ARENA_NEW(l->b.work, bulk_writer, 1);
    tally_plan tallies[MAX_TALLIES] = {0};
    result_words words[MAX_TALLIES];
    if (!code || !etho_open_search(l, first, range, &request)) return;
    search_plan *made = (search_plan *)request.search;

    etho_open_bulk(code, l, &made->code);
    code->crowd = l->program->crowds.items[made->crowd];
    for (uint32_t i = 0; i < count; i++) words[i] = add_query(code, made, tallies, queries[i].query);
    site_argument *arguments = etho_close_bulk(code, SEARCH_ARGUMENTS, &request);
    made->tallies = etho_arena_copy(&l->program->memory, tallies, made->tally_count * sizeof *tallies);
    if (!arguments) return;
    made->wants_one = true;
    for (uint32_t i = 0; i < count; i++) made->wants_one &= queries[i].query->query->form == QUERY_ANY;
    made->in_cells = count == 1 && looks_outwards(l, first->query, made->range);
    made->is_fixed = first->query->reach == REACH_WITHIN && is_constant(range) && !made->from_point &&
                     !made->in_cells && !code->asks_agent;
    home results = made->in_cells ? search_outwards(l, &request, arguments, centre)
                                  : etho_emit_search(l, &request, arguments, range, centre, made->result_words);
    for (uint32_t i = 0; i < count; i++) queries[i].result = read_result(&l->b, queries[i].query, results, &words[i]);
    l->b.scratch_top = scratch_top;
}

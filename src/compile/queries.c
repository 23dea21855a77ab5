/* Questions about many agents: `count(o in Bird within 5)` and the like, and `for` over agents. */
#include <math.h>

#include "compile/statement.h"

typedef enum value_place { VALUE_NONE, VALUE_FIRST, VALUE_LAST } value_place;

static const struct query_name {
    const char *name;
    value_place value;
} query_names[] = {
    [QUERY_EACH] = {"for", VALUE_NONE},   [QUERY_COUNT] = {"count", VALUE_NONE},     [QUERY_ANY] = {"any", VALUE_NONE},
    [QUERY_BEST] = {"best", VALUE_LAST},  [QUERY_NEAREST] = {"nearest", VALUE_NONE}, [QUERY_SUM] = {"sum", VALUE_FIRST},
    [QUERY_MEAN] = {"mean", VALUE_FIRST}, [QUERY_MIN] = {"min", VALUE_FIRST},        [QUERY_MAX] = {"max", VALUE_FIRST},
};

/* A query on its way to being built. */
typedef struct asking {
    const ast_query *written;
    span at;
    query *made;
    const variable *pos; /* NULL if it measures nothing. */
    const expr *operands[QUERY_OPERANDS];
    local **held_centre;
    const expr *centre;
} asking;

/* A reference stands for that agent's frozen position. */
static const expr *centre_of(compiler *c, const ast_expr *written) {
    const expr *given = etho_expression(c, written);
    if (!given || !is_sort(given->type, ETHO_AGENT)) return etho_coerce(c, given, plain_type(ETHO_VEC2), written->at);
    return etho_frozen_position(c, etho_position(c, "within", false, written->at), given);
}

/* What stands outside the scope of the query's variable. False after an error. */
static bool read_reach(compiler *c, asking *it) {
    const ast_query *written = it->written;
    query *made = it->made;
    bool measures = written->range || made->form == QUERY_NEAREST;
    made->reach = written->touching ? REACH_TOUCHING : measures ? REACH_WITHIN : REACH_ALL;
    made->from_point = written->centre;
    it->operands[QUERY_RANGE] = written->range ? etho_expect_sort(c, written->range, ETHO_FLOAT)
                                               : etho_float_constant(c, INFINITY, INFINITY, TYPE_FIRM);
    if (written->centre) {
        it->centre = centre_of(c, written->centre);
        it->held_centre = made->form == QUERY_NEAREST ? etho_held_local(c, it->centre) : NULL;
        it->operands[QUERY_CENTRE] = it->held_centre ? etho_read_local(c, *it->held_centre) : it->centre;
    } else {
        it->operands[QUERY_CENTRE] = etho_make_leaf(c, EXPR_CONSTANT, plain_type(ETHO_VEC2));
    }
    if (made->reach == REACH_ALL) return true;
    const char *word = written->touching ? "touching" : written->range ? "within" : "nearest";
    it->pos = etho_position(c, word, !made->from_point, it->at);
    return it->pos && etho_require_size(c, it->at);
}

static const expr *closeness(compiler *c, const asking *it) {
    const expr *other = etho_read_local(c, it->made->other);
    const expr *from = it->made->from_point ? it->operands[QUERY_CENTRE] : etho_frozen_position(c, it->pos, NULL);
    const expr *way = other ? etho_way_between(c, from, etho_frozen_position(c, it->pos, other)) : NULL;
    local **held = etho_held_local(c, way);
    if (!held) return NULL;
    const expr *read = etho_read_local(c, *held);
    const expr *squared = etho_operation(c, FN_DOT, "dot", 2, (const expr *[]){read, read}, it->at);
    return etho_with_held(c, held, way, etho_operation(c, FN_NEGATE, "-", 1, &squared, it->at));
}

static const expr *query_value(compiler *c, const asking *it) {
    query_form form = it->made->form;
    if (form == QUERY_NEAREST) return closeness(c, it);
    if (!it->written->value) return etho_word_constant(c, plain_type(ETHO_INT), 0);
    const expr *value = etho_firm(c, etho_expression(c, it->written->value));
    if (!value) return NULL;
    if (!is_number(value->type) && (form == QUERY_BEST || !is_vector(value->type))) {
        return COMPLAIN(c, it->written->value->at, "'%s' needs a number%s here, but this is %s", query_names[form].name,
                        form == QUERY_BEST ? "" : " or a vector", etho_type_name(c, value->type));
    }
    return form == QUERY_MEAN && value->type.sort == ETHO_INT ? etho_firm(c, etho_cast(c, value, ETHO_FLOAT)) : value;
}

static value_type result_type(const asking *it) {
    query_form form = it->made->form;
    if (form == QUERY_BEST || form == QUERY_NEAREST) return it->made->other->type;
    if (form >= QUERY_SUM) return it->operands[QUERY_VALUE]->type;
    return plain_type(form == QUERY_ANY ? ETHO_BOOL : ETHO_INT);
}

/* Leaves the query's variable bound. */
static const expr *build_query(compiler *c, query_form form, const ast_query *written, span at) {
    asking it = {.written = written, .at = at, .made = ARENA_NEW(c->nodes, query, 1)};
    if (!it.made) return NULL;
    it.made->form = form;
    const symbol *population = etho_expect_global(c, written->population, AGENT_SYMBOLS, "kind or behaviour");
    bool sound = read_reach(c, &it);
    it.made->other = etho_declare_local(c, written->variable.text, population ? population->type : (value_type){0});
    note_declaration(c, written->variable);
    if (!population || !it.made->other || !sound) return NULL;
    c->in.locals->read_only = "the agent that a query is looking at";
    it.made->population = population->owner;
    it.operands[QUERY_CONDITION] = written->condition ? etho_expect_sort(c, written->condition, ETHO_BOOL)
                                                      : etho_word_constant(c, plain_type(ETHO_BOOL), true);
    it.operands[QUERY_VALUE] = query_value(c, &it);
    expr *whole =
        it.operands[QUERY_VALUE] ? etho_make(c, EXPR_QUERY, result_type(&it), QUERY_OPERANDS, it.operands) : NULL;
    if (whole) whole->query = it.made;
    return it.held_centre ? etho_with_held(c, it.held_centre, it.centre, whole) : whole;
}

static void *report_unknown_query(compiler *c, ast_name name) {
    nearest search = etho_nearest_start(name.text);
    for (size_t form = QUERY_COUNT; form < COUNT_OF(query_names); form++)
        etho_nearest_offer(&search, query_names[form].name);
    return etho_complain(c, name.at, etho_nearest_best(&search),
                         "unknown query '%s'; there are count, any, nearest, best, sum, mean, min and max", name.text);
}

const expr *etho_query(compiler *c, const ast_expr *written) {
    static const char *const shapes[] = {"(o in Kind ...)", "(value for o in Kind ...)", "(o in Kind ... by score)"};
    const ast_query *parts = written->query;
    query_form form = QUERY_COUNT;
    while (form <= QUERY_MAX && !same_text(query_names[form].name, written->name.text)) form++;
    if (form > QUERY_MAX) return report_unknown_query(c, written->name);
    value_place wanted = query_names[form].value;
    if (wanted != (!parts->value ? VALUE_NONE : parts->value_first ? VALUE_FIRST : VALUE_LAST))
        return COMPLAIN(c, written->at, "write this as %s%s", written->name.text, shapes[wanted]);
    if (c->in.constant) return COMPLAIN(c, written->at, "%s must be constant, but a query is not", c->in.constant);
    local_name *outer_locals = c->in.locals;
    const expr *made = build_query(c, form, parts, written->at);
    etho_unbind_names(c, outer_locals);
    return made;
}

bool etho_for_agents(compiler *c, const ast_stmt *written, node *into) {
    const ast_expr *source = written->value;
    ast_query everyone = {.variable = written->name, .population = source->name};
    bool names_population = written->kind == STMT_FOR_EACH && source->kind == AST_NAME &&
                            etho_is_word(c, source, source->name.text) &&
                            etho_find_global(c->in.home, source->name.text, AGENT_SYMBOLS);
    if (!names_population && (source->kind != AST_QUERY || source->name.text)) return false;
    into->form = NODE_FOR_AGENTS;
    into->value = build_query(c, QUERY_EACH, names_population ? &everyone : source->query, source->at);
    c->in.instant = "a 'for' over agents";
    return true;
}

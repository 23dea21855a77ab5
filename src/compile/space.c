/* The world's size, Body, and the ways between points. */
#include "base/float_bits.h"
#include "compile/expression.h"

#define MAX_EXTENT 1e18f

static float measure(compiler *c, const ast_expr *written) {
    value_type real = plain_type(ETHO_FLOAT);
    const expr *value = etho_constant(c, written, &real, "the world's size");
    float length = value ? float_from_bits(value->words[0]) : 0;
    if (!value || (length > 0 && length <= MAX_EXTENT)) return length;
    COMPLAIN(c, written->at, "the world's size must be above 0, and at most 1e18");
    return 0;
}

bool etho_resolve_size(compiler *c, const symbol *size) {
    const ast_decl *written = size->declaration;
    if (!written) return true;
    etho_extent *extent = &c->program->space.extent;
    extent->width = measure(c, written->value);
    extent->height = measure(c, written->measure);
    extent->wraps = written->wraps;
    return extent->width > 0 && extent->height > 0;
}

bool etho_require_size(compiler *c, span at) { return !c->extent || etho_require(c, c->extent, at); }

const expr *etho_world_measure(compiler *c, ast_name name) {
    if (!etho_require_size(c, name.at)) return NULL;
    etho_extent extent = c->program->space.extent;
    if (same_text(name.text, "wraps")) return etho_word_constant(c, plain_type(ETHO_BOOL), extent.wraps);
    expr *size = etho_make_leaf(c, EXPR_CONSTANT, plain_type(ETHO_VEC2));
    if (!size) return NULL;
    size->words[0] = float_bits(extent.width);
    size->words[1] = float_bits(extent.height);
    return size;
}

/* An addon's own Body would not be the one that the world knows. */
static const symbol *find_body(const compiler *c) {
    return etho_find_global(c->symbols->base ? c->symbols->base : c->symbols, "Body", SYMBOL_BEHAVIOUR);
}

void etho_describe_body(compiler *c) {
    static const struct {
        const char *name;
        etho_sort sort;
    } parts[BODY_PARTS] = {
        {"pos", ETHO_VEC2}, {"radius", ETHO_FLOAT}, {"box", ETHO_VEC2}, {"boxes", ETHO_VEC2}, {"solid", ETHO_BOOL}};
    const symbol *body = find_body(c);
    for (body_part part = BODY_POS; body && part < BODY_PARTS; part++) {
        const symbol *found = etho_table_get(body->members, parts[part].name, SYMBOL_VARIABLE);
        if (found && found->type.sort == parts[part].sort && !found->type.capacity == (part != BODY_BOXES))
            c->program->space.body[part] = found->variable;
    }
}

const variable *etho_position(compiler *c, const char *what, bool own, span at) {
    const symbol *body = find_body(c);
    symbol *pos = body ? etho_table_get(body->members, "pos", SYMBOL_VARIABLE) : NULL;
    if (!pos) return COMPLAIN(c, at, "'%s' needs positions; write 'use space' at the top of the file", what);
    if (!etho_require(c, pos, at)) return NULL;
    if (!is_sort(pos->type, ETHO_VEC2)) return COMPLAIN(c, at, "'%s' needs Body.pos to be a vec2", what);
    if (!own || etho_sees_behaviour(c->in.scope, body)) return pos->variable;
    if (etho_own_owner(c->in.scope) == c->symbols->world)
        return COMPLAIN(c, at,
                        "'%s' measures from a position, and the world has none; write 'within r of p' or offset(a, b)",
                        what);
    return COMPLAIN(c, at, "'%s' measures from this agent's position; name Body after 'has' or 'needs'", what);
}

const expr *etho_frozen_position(compiler *c, const variable *pos, const expr *agent) {
    expr *read = pos ? etho_make(c, EXPR_OTHER, pos->type, agent != NULL, &agent) : NULL;
    if (read) read->variable = pos;
    return read;
}

const expr *etho_way_between(compiler *c, const expr *from, const expr *to) {
    return etho_make(c, EXPR_OFFSET, plain_type(ETHO_VEC2), 2, (const expr *[]){from, to});
}

const expr *etho_offset(compiler *c, const ast_expr *call, const expr **values, uint32_t count) {
    const ast_argument *first = call->arguments;
    value_type point = plain_type(ETHO_VEC2);
    if (!etho_require_size(c, call->at)) return NULL;
    if (count == 2) {
        const expr *from = etho_coerce(c, values[0], point, first->value->at);
        return etho_way_between(c, from, etho_coerce(c, values[1], point, first->next->value->at));
    }
    const variable *pos = etho_position(c, "offset", true, call->at);
    if (is_sort(values[0]->type, ETHO_AGENT)) {
        const expr *from = etho_frozen_position(c, pos, NULL);
        return etho_way_between(c, from, etho_frozen_position(c, pos, values[0]));
    }
    expr *own = pos ? etho_make_leaf(c, EXPR_VARIABLE, point) : NULL;
    if (own) own->variable = pos;
    return etho_way_between(c, own, etho_coerce(c, values[0], point, first->value->at));
}

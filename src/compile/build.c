/* Makes expressions, counting their size and depth. */
#include "base/float_bits.h"
#include "compile/expression.h"

static checked_expr *allocate_expr(compiler *c) {
    c->size += c->weight;
    return ARENA_NEW(c->nodes, checked_expr, 1);
}

expr *etho_make(compiler *c, expr_form form, value_type type, uint32_t count, const expr *const *operands) {
    uint32_t depth = 0;
    uint8_t age_tests = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!operands[i]) return NULL;
        depth = MAX(depth, details_of(operands[i])->depth);
        age_tests = MAX(age_tests, details_of(operands[i])->age_tests);
    }
    checked_expr *made = type.sort && etho_depth_fits(c, depth + 1) ? allocate_expr(c) : NULL;
    if (!made) return NULL;
    made->depth = depth + 1;
    made->age_tests = age_tests;
    made->follows_time = form == EXPR_TIME && type.sort == ETHO_FLOAT;
    made->expr.form = form;
    made->expr.type = type;
    made->expr.source = c->place;
    made->expr.count = count;
    if (!count) return &made->expr;
    made->expr.operands = etho_arena_copy(c->nodes, (const void *)operands, count * sizeof(const expr *));
    return made->expr.operands ? &made->expr : NULL;
}

expr *etho_make_leaf(compiler *c, expr_form form, value_type type) { return etho_make(c, form, type, 0, NULL); }

expr *etho_make_unary(compiler *c, expr_form form, value_type type, const expr *operand) {
    return etho_make(c, form, type, 1, &operand);
}

expr *etho_retype(compiler *c, const expr *of, value_type type) {
    checked_expr *copy = of ? allocate_expr(c) : NULL;
    if (!copy) return NULL;
    *copy = *details_of(of);
    copy->expr.type = type;
    copy->firmness = TYPE_FIRM;
    return &copy->expr;
}

const expr *etho_firm(compiler *c, const expr *of) {
    return of && details_of(of)->firmness != TYPE_FIRM ? etho_retype(c, of, of->type) : of;
}

const expr *etho_word_constant(compiler *c, value_type type, uint32_t word) {
    expr *made = etho_make_leaf(c, EXPR_CONSTANT, type);
    if (made) made->words[0] = word;
    return made;
}

const expr *etho_float_constant(compiler *c, float value, double wide, firmness how) {
    expr *made = etho_make_leaf(c, EXPR_CONSTANT, plain_type(ETHO_FLOAT));
    if (!made) return NULL;
    made->words[0] = float_bits(value);
    edit_details(made)->wide = wide;
    edit_details(made)->firmness = how;
    return made;
}

const expr *etho_double_constant(compiler *c, double value) {
    expr *made = etho_make_leaf(c, EXPR_CONSTANT, plain_type(ETHO_DOUBLE));
    if (!made) return NULL;
    made->words[0] = (uint32_t)double_bits(value);
    made->words[1] = (uint32_t)(double_bits(value) >> 32);
    return made;
}

const expr *etho_text_constant(compiler *c, const char *text, span at) {
    size_t length = strlen(text);
    if (length > MAX_TEXT_BYTES)
        return COMPLAIN(c, at, "this text is longer than the limit of %d bytes", MAX_TEXT_BYTES);
    expr *made = etho_make_leaf(c, EXPR_TEXT, plain_type(ETHO_TEXT));
    if (made) made->text = (text_literal){text, (uint32_t)length};
    return made;
}

local *etho_new_local(compiler *c, value_type type, uint64_t key) {
    checked_local *made = type.sort ? ARENA_NEW(c->nodes, checked_local, 1) : NULL;
    if (!made) return NULL;
    made->local = (local){.type = type, .key = key};
    return &made->local;
}

const expr *etho_read_local(compiler *c, local *read) {
    expr *made = read ? etho_make_leaf(c, EXPR_LOCAL, read->type) : NULL;
    if (made) made->local = read;
    return made;
}

const expr *etho_vector_part(compiler *c, const expr *vector, uint32_t part) {
    expr *read = etho_make_unary(c, EXPR_PART, plain_type(ETHO_FLOAT), vector);
    if (read) read->number = part;
    return read;
}

local **etho_held_local(compiler *c, const expr *value) {
    local *held = value ? etho_new_local(c, value->type, c->in.key) : NULL;
    return held ? etho_arena_copy(c->nodes, (const void *)&held, sizeof(local *)) : NULL;
}

const expr *etho_with_held(compiler *c, local **held, const expr *value, const expr *result) {
    expr *whole = result ? etho_make(c, EXPR_BIND, result->type, 2, (const expr *[]){value, result}) : NULL;
    if (whole) whole->locals = held;
    return whole;
}

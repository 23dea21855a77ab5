/* Keeps waves and cycles true in a long run. A float's steps grow with it, so after some days `time` no longer tells
 * one tick from the next. What takes only the small part of it is therefore built twice: in floats, which are faster,
 * for a young world, and in doubles for an old one. */
#include "compile/expression.h"

/* Until then, a float holds `time` to within 0.00004 s. */
#define YOUNG_SECONDS 1000.0f

/* Each doubles the code inside it, so those around this many use only doubles. */
enum { MAX_NESTED_AGE_TESTS = 4 };

static const expr *is_young(compiler *c) {
    const expr *sides[] = {etho_make_leaf(c, EXPR_TIME, plain_type(ETHO_FLOAT)),
                           etho_float_constant(c, YOUNG_SECONDS, YOUNG_SECONDS, TYPE_FIRM)};
    return etho_operation(c, FN_LESS, "<", COUNT_OF(sides), sides, c->at);
}

const expr *etho_by_age(compiler *c, const expr *young, const expr *old) {
    if (!young || details_of(young)->age_tests >= MAX_NESTED_AGE_TESTS) return young ? old : NULL;
    expr *either = etho_make(c, EXPR_IF, young->type, 3, (const expr *[]){is_young(c), young, old});
    if (either) edit_details(either)->age_tests++;
    return either;
}

static bool is_periodic(function applied) {
    return applied == FN_MODULO || applied == FN_FRACT || (applied >= FN_SIN && applied <= FN_TAN);
}

const expr *etho_follow_time(compiler *c, expr *made) {
    if (!is_sort(made->type, ETHO_FLOAT) || made->function > FN_LERP) return made;
    for (uint32_t i = 0; i < made->count; i++) edit_details(made)->follows_time |= follows_time(made->operands[i]);
    if (!follows_time(made) || !is_periodic(made->function)) return made;
    const expr *wide = etho_cast(c, made, ETHO_DOUBLE);
    return etho_by_age(c, made, etho_cast(c, wide, ETHO_FLOAT));
}

const expr *etho_bind_time(compiler *c, const char *name, const expr *value, local **held) {
    value_type wide = plain_type(ETHO_DOUBLE);
    *held = etho_new_local(c, wide, hash_name(c->in.key, name));
    expr *read = etho_make_unary(c, EXPR_CONVERT, value->type, etho_read_local(c, *held));
    if (read) edit_details(read)->follows_time = true;
    etho_bind_name(c, name, read);
    return etho_by_age(c, etho_make_unary(c, EXPR_CONVERT, wide, value), etho_cast(c, value, ETHO_DOUBLE));
}

/* Conversions between types. */
#include "compile/expression.h"

static bool is_none(const expr *value) { return is_sort(value->type, ETHO_AGENT) && is_open(value); }

static bool is_kind(const owner *of) { return of && of->sort == OWNER_KIND; }

/* A behaviour's reference promises nothing, as a read through it faults if the agent lacks the behaviour. */
static bool is_same_representation(value_type from, value_type to) {
    return from.sort == to.sort && from.enumeration == to.enumeration && (from.owner == to.owner || !is_kind(to.owner));
}

static const expr *convert_operation(compiler *c, const expr *value, value_type to) {
    return etho_make_unary(c, EXPR_CONVERT, to, value);
}

static const expr *int_to_float(compiler *c, const expr *value) {
    int32_t whole = (int32_t)value->words[0];
    if (value->form == EXPR_CONSTANT) return etho_float_constant(c, (float)whole, whole, TYPE_FROM_INT);
    expr *converted = etho_make_unary(c, EXPR_CONVERT, plain_type(ETHO_FLOAT), value);
    if (converted) edit_details(converted)->firmness = TYPE_FROM_INT;
    return converted;
}

/* Arithmetic on a float literal, or on `time`, is done again in doubles. */
static const expr *float_to_double(compiler *c, const expr *value) {
    value_type wide = plain_type(ETHO_DOUBLE);
    firmness how = details_of(value)->firmness;
    if (how == TYPE_FIRM && !follows_time(value)) return convert_operation(c, value, wide);
    if (value->form == EXPR_CONSTANT) return etho_double_constant(c, details_of(value)->wide);
    if (value->form == EXPR_CONVERT) return etho_cast(c, value->operands[0], ETHO_DOUBLE);

    const expr *operands[3];
    for (uint32_t i = 0; i < value->count; i++) {
        const expr *operand = value->operands[i];
        operands[i] = is_sort(operand->type, ETHO_FLOAT) ? float_to_double(c, operand) : operand;
    }
    expr *redone = etho_make(c, value->form, wide, value->count, operands);
    if (redone) redone->function = value->function;
    return redone;
}

const expr *etho_cast(compiler *c, const expr *value, etho_sort to) {
    if (!value || value->type.sort == to) return value;
    if (!is_number(value->type)) return etho_cast(c, convert_operation(c, value, plain_type(ETHO_INT)), to);
    if (value->type.sort == ETHO_INT && to == ETHO_FLOAT) return int_to_float(c, value);
    if (value->type.sort == ETHO_FLOAT && to == ETHO_DOUBLE) return float_to_double(c, value);
    const expr *converted = convert_operation(c, value, plain_type(to));
    if (!follows_time(value)) return converted;
    return etho_by_age(c, converted, etho_cast(c, float_to_double(c, value), to));
}

/* if value is Kind then value else none */
static const expr *narrow(compiler *c, const expr *value, value_type to) {
    local **held = etho_held_local(c, value);
    if (!held) return NULL;
    const expr *read = etho_read_local(c, *held);
    expr *test = etho_make_unary(c, EXPR_IS, plain_type(ETHO_BOOL), read);
    if (test) test->owner = to.owner;
    const expr *sides[] = {test, etho_retype(c, read, to), etho_word_constant(c, to, 0)};
    return etho_with_held(c, held, value, etho_make(c, EXPR_IF, to, COUNT_OF(sides), sides));
}

static const char *advice(value_type from, value_type to) {
    if (is_number(from) && is_sort(to, ETHO_INT)) return "; int(...) drops the fraction";
    if (is_sort(from, ETHO_DOUBLE) && is_sort(to, ETHO_FLOAT)) return "; float(...) rounds it";
    if (is_number(from) && is_sort(to, ETHO_BOOL)) return "; compare it, as in x != 0";
    if (is_sort(from, ETHO_AGENT) && is_sort(to, ETHO_BOOL)) return "; compare it with none, or use 'if let'";
    if ((is_sort(from, ETHO_BOOL) || is_sort(from, ETHO_ENUM)) && is_number(to)) return "; int(...) gives its number";
    if (is_sort(to, ETHO_TEXT)) return "; \"{...}\" formats a value";
    return "";
}

static const expr *mismatch(compiler *c, const expr *value, value_type to, span at) {
    return COMPLAIN(c, at, "expected %s, but this is %s%s", etho_type_name(c, to),
                    is_none(value) ? "none" : etho_type_name(c, value->type), advice(value->type, to));
}

static const expr *coerce_list_literal(compiler *c, const expr *value, value_type to, span at) {
    if (value->count > to.capacity) {
        return COMPLAIN(c, at, "%lu items do not fit in %s", (unsigned long)value->count, etho_type_name(c, to));
    }
    const expr **items = ARENA_NEW(c->nodes, const expr *, value->count);
    if (!items) return NULL;
    for (uint32_t i = 0; i < value->count; i++) items[i] = etho_coerce(c, value->operands[i], item_type(to), at);
    return etho_make(c, EXPR_LIST, to, value->count, items);
}

/* Whether the items fit in a smaller capacity is only known, and tested, when the program runs. */
static const expr *coerce_list(compiler *c, const expr *value, value_type to, span at) {
    value_type from = value->type;
    if (value->form == EXPR_LIST) return coerce_list_literal(c, value, to, at);
    if (!is_same_representation(from, to)) return mismatch(c, value, to, at);
    return from.capacity == to.capacity ? etho_retype(c, value, to) : convert_operation(c, value, to);
}

const expr *etho_coerce(compiler *c, const expr *value, value_type to, span at) {
    if (!value || !to.sort) return NULL;
    value_type from = value->type;
    if (etho_same_type(from, to)) return value;
    if (from.capacity && to.capacity) return coerce_list(c, value, to, at);
    if (from.capacity || to.capacity) return mismatch(c, value, to, at);
    if (is_number(from) && is_number(to) && from.sort < to.sort) return etho_cast(c, value, to.sort);
    if (is_same_representation(from, to)) return etho_retype(c, value, to);
    if (from.sort != ETHO_AGENT || to.sort != ETHO_AGENT || is_kind(from.owner)) return mismatch(c, value, to, at);
    return value->form == EXPR_CONSTANT ? etho_retype(c, value, to) : narrow(c, value, to);
}

value_type etho_common_type(const expr *a, const expr *b) {
    value_type first = item_type(a->type), second = item_type(b->type), common = first;
    if (!a->type.capacity != !b->type.capacity) return (value_type){0};
    if (is_untyped_list(first) || is_untyped_list(second)) return is_untyped_list(first) ? b->type : a->type;
    if (is_number(first) && is_number(second)) {
        common.sort = MAX(first.sort, second.sort);
    } else if (first.sort != second.sort || first.enumeration != second.enumeration) {
        return (value_type){0};
    } else if (first.owner != second.owner && !is_none(b)) {
        common.owner = is_none(a) ? second.owner : NULL;
    }
    common.capacity = MAX(a->type.capacity, b->type.capacity);
    return common;
}

/* The types that operators and built-in functions take and give. */
#include "compile/expression.h"
#include "compile/habits.h"

enum { MAX_OPERANDS = 3 };

typedef enum domain {
    OF_NUMBERS, /* And vectors; ints stay ints. */
    OF_REALS,   /* And vectors; ints become floats. */
    OF_INTS,
    OF_VECTORS,
    OF_ORDERED,
    OF_ANYTHING
} domain;

static domain domain_of(function applied) {
    if (applied == FN_EQUAL || applied == FN_NOT_EQUAL) return OF_ANYTHING;
    if (applied >= FN_LESS && applied <= FN_GREATER_EQUAL) return OF_ORDERED;
    if ((applied >= FN_BIT_AND && applied <= FN_SHIFT_RIGHT) || applied == FN_RANDOM_INT) return OF_INTS;
    if (applied >= FN_LENGTH && applied <= FN_DOT) return OF_VECTORS;
    bool of_reals = applied == FN_DIVIDE || applied == FN_RANDOM || (applied >= FN_FLOOR && applied <= FN_LERP);
    return of_reals ? OF_REALS : OF_NUMBERS;
}

function etho_operator_function(ast_operator op) {
    static const function functions[] = {
        [OPERATOR_EQUAL] = FN_EQUAL,
        [OPERATOR_NOT_EQUAL] = FN_NOT_EQUAL,
        [OPERATOR_LESS] = FN_LESS,
        [OPERATOR_LESS_EQUAL] = FN_LESS_EQUAL,
        [OPERATOR_GREATER] = FN_GREATER,
        [OPERATOR_GREATER_EQUAL] = FN_GREATER_EQUAL,
        [OPERATOR_BIT_OR] = FN_BIT_OR,
        [OPERATOR_BIT_XOR] = FN_BIT_XOR,
        [OPERATOR_BIT_AND] = FN_BIT_AND,
        [OPERATOR_SHIFT_LEFT] = FN_SHIFT_LEFT,
        [OPERATOR_SHIFT_RIGHT] = FN_SHIFT_RIGHT,
        [OPERATOR_ADD] = FN_ADD,
        [OPERATOR_SUBTRACT] = FN_SUBTRACT,
        [OPERATOR_MULTIPLY] = FN_MULTIPLY,
        [OPERATOR_DIVIDE] = FN_DIVIDE,
        [OPERATOR_FLOOR_DIVIDE] = FN_FLOOR_DIVIDE,
        [OPERATOR_REMAINDER] = FN_MODULO,
        [OPERATOR_MAX] = FN_MAX,
        [OPERATOR_MIN] = FN_MIN,
    };
    return functions[op];
}

/* The widest number, or the vector if there is one; with the sort 0 if they do not go together. */
static value_type arithmetic_type(uint32_t count, const expr *const *operands, bool takes_scalars) {
    etho_sort number = ETHO_INT, vector = 0;
    for (uint32_t i = 0; i < count; i++) {
        value_type type = operands[i]->type;
        if (is_number(type) && takes_scalars)
            number = MAX(number, type.sort);
        else if (is_vector(type) && (!vector || vector == type.sort))
            vector = type.sort;
        else
            return (value_type){0};
    }
    return plain_type(!vector ? number : number == ETHO_DOUBLE ? 0 : vector);
}

static value_type operand_type(domain takes, uint32_t count, const expr *const *operands) {
    if (takes == OF_ANYTHING || takes == OF_ORDERED) {
        value_type type = etho_common_type(operands[0], operands[1]);
        bool fits = takes == OF_ANYTHING ? !is_untyped_list(type) : is_number(type) || is_sort(type, ETHO_ENUM);
        return fits ? type : (value_type){0};
    }
    value_type type = arithmetic_type(count, operands, takes != OF_VECTORS);
    if (takes == OF_REALS && type.sort == ETHO_INT) type.sort = ETHO_FLOAT;
    return takes == OF_INTS && type.sort != ETHO_INT ? (value_type){0} : type;
}

static const char *advice(domain takes, uint32_t count, const expr *const *operands) {
    value_type first = operands[0]->type, last = operands[count - 1]->type;
    if (takes == OF_ANYTHING) return "";
    if (takes == OF_INTS) return is_sort(first, ETHO_BOOL) ? "; bools have 'and', 'or' and '!='" : "; it takes ints";
    if (takes == OF_VECTORS) return "; it takes vectors of one size";
    if (takes == OF_ORDERED) return "; it compares numbers, or members of one enum";
    if (is_sort(first, ETHO_TEXT) || is_sort(last, ETHO_TEXT)) return "; texts are joined as in \"{a}{b}\"";
    if (is_sort(first, ETHO_DOUBLE) || is_sort(last, ETHO_DOUBLE)) {
        if (is_vector(first) || is_vector(last)) return "; vectors hold floats, so use float(...)";
    }
    return "; it takes numbers, or vectors of one size";
}

static const expr *refuse_operands(compiler *c, domain takes, const char *name, uint32_t count,
                                   const expr *const *operands, span at) {
    const char *types = etho_type_name(c, operands[0]->type);
    for (uint32_t i = 1; i < count; i++) {
        types = etho_phrase(c, "%s%s%s", types, i + 1 < count ? ", " : " and ", etho_type_name(c, operands[i]->type));
    }
    return COMPLAIN(c, at, "'%s' does not work on %s%s", name, types, advice(takes, count, operands));
}

static const expr *convert_operand(compiler *c, const expr *operand, value_type type, span at) {
    if (is_vector(type) && is_number(operand->type)) return etho_cast(c, operand, ETHO_FLOAT);
    if (type.sort == ETHO_AGENT && operand->type.sort == ETHO_AGENT) return operand;
    if (type.capacity) type.capacity = operand->type.capacity;
    return etho_coerce(c, operand, type, at);
}

const expr *etho_operation(compiler *c, function applied, const char *name, uint32_t count, const expr *const *operands,
                           span at) {
    for (uint32_t i = 0; i < count; i++) {
        if (!operands[i]) return NULL;
    }
    domain takes = domain_of(applied);
    value_type type = operand_type(takes, count, operands);
    if (!type.sort) return refuse_operands(c, takes, name, count, operands, at);

    const expr *converted[MAX_OPERANDS];
    bool has_literal = false;
    for (uint32_t i = 0; i < count; i++) {
        converted[i] = convert_operand(c, operands[i], type, at);
        has_literal |= is_open(operands[i]);
    }
    if (takes == OF_ANYTHING || takes == OF_ORDERED) type = plain_type(ETHO_BOOL);
    if (takes == OF_VECTORS && applied != FN_NORMALIZE) type = plain_type(ETHO_FLOAT);
    expr *made = etho_make(c, EXPR_APPLY, type, count, converted);
    if (!made) return NULL;
    made->function = applied;
    if (applied == FN_RANDOM || applied == FN_RANDOM_INT)
        made->key = etho_next_key(c);
    else if (has_literal && type.sort == ETHO_FLOAT)
        edit_details(made)->firmness = TYPE_OPEN;
    return etho_follow_time(c, made);
}

const expr *etho_binary(compiler *c, const ast_expr *written) {
    const expr *sides[2];
    if (written->op == OPERATOR_AND || written->op == OPERATOR_OR) {
        sides[0] = etho_expect_sort(c, written->left, ETHO_BOOL);
        sides[1] = etho_expect_sort(c, written->right, ETHO_BOOL);
        return etho_make(c, written->op == OPERATOR_AND ? EXPR_AND : EXPR_OR, plain_type(ETHO_BOOL), 2, sides);
    }
    /* A literal has no effects, so it can wait to learn the type of the other side. */
    const ast_expr *both[] = {written->left, written->right};
    size_t first = etho_is_whole_literal(written->left);
    sides[first] = etho_open_expression(c, both[first]);
    sides[!first] = etho_expression_beside(c, both[!first], sides[first] ? sides[first]->type : (value_type){0});
    ast_operator op = written->op;
    etho_warn_of_power(c, written);
    return etho_operation(c, etho_operator_function(op), etho_operator_text(op), 2, sides, written->name.at);
}

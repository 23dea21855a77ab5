/* Operators and built-in functions, as operations on words. */
#include "lower/lowering.h"

/* The operation for ints, floats and doubles, where one does it all. */
typedef struct op_choice {
    op whole, real, wide;
} op_choice;

static const op_choice direct_ops[FN_RANDOM_INT + 1] = {
    [FN_ADD] = {OP_ADD_I, OP_ADD_F, OP_ADD_D},
    [FN_SUBTRACT] = {OP_SUBTRACT_I, OP_SUBTRACT_F, OP_SUBTRACT_D},
    [FN_MULTIPLY] = {OP_MULTIPLY_I, OP_MULTIPLY_F, OP_MULTIPLY_D},
    [FN_DIVIDE] = {.real = OP_DIVIDE_F, .wide = OP_DIVIDE_D},
    [FN_BIT_AND] = {.whole = OP_AND},
    [FN_BIT_OR] = {.whole = OP_OR},
    [FN_BIT_XOR] = {.whole = OP_XOR},
    [FN_SHIFT_LEFT] = {.whole = OP_SHIFT_LEFT},
    [FN_SHIFT_RIGHT] = {.whole = OP_SHIFT_RIGHT},
    [FN_EQUAL] = {OP_EQUAL_I, OP_EQUAL_F, OP_EQUAL_D},
    [FN_LESS] = {OP_LESS_I, OP_LESS_F, OP_LESS_D},
    [FN_LESS_EQUAL] = {.real = OP_AT_MOST_F, .wide = OP_AT_MOST_D},
    [FN_MIN] = {OP_MIN_I, OP_MIN_F, OP_MIN_D},
    [FN_MAX] = {OP_MAX_I, OP_MAX_F, OP_MAX_D},
    [FN_FLOOR] = {.real = OP_FLOOR_F, .wide = OP_FLOOR_D},
    [FN_CEIL] = {.real = OP_CEIL_F, .wide = OP_CEIL_D},
    [FN_ROUND] = {.real = OP_ROUND_F, .wide = OP_ROUND_D},
    [FN_FRACT] = {.real = OP_FRACT_F},
    [FN_SQRT] = {.real = OP_SQRT_F, .wide = OP_SQRT_D},
    [FN_SIN] = {.real = OP_SIN_F, .wide = OP_SIN_D},
    [FN_COS] = {.real = OP_COS_F, .wide = OP_COS_D},
    [FN_ATAN2] = {.real = OP_ATAN2_F, .wide = OP_ATAN2_D},
    [FN_EXP] = {.real = OP_EXP_F, .wide = OP_EXP_D},
    [FN_LN] = {.real = OP_LN_F, .wide = OP_LN_D},
    [FN_POW] = {.real = OP_POW_F, .wide = OP_POW_D},
};

static bool is_vector(etho_sort sort) { return sort == ETHO_VEC2 || sort == ETHO_VEC3; }

static value double_constant(double number) {
    uint64_t bits = double_bits(number);
    return (value){.type = plain_type(ETHO_DOUBLE),
                   .parts = {constant((uint32_t)bits), constant((uint32_t)(bits >> 32))}};
}

static value wide(lowering *l, op code, const value *left, const value *right, etho_sort result) {
    value made = {.type = plain_type(result)};
    etho_compute_wide(&l->b, code, left->parts, right->parts, made.parts);
    return made;
}

/* A function of two numbers of one sort that a single operation does. */
static value direct(lowering *l, function which, value left, value right) {
    op_choice ops = direct_ops[which];
    if (left.type.sort == ETHO_DOUBLE) return wide(l, ops.wide, &left, &right, ETHO_DOUBLE);
    op code = left.type.sort == ETHO_FLOAT ? ops.real : ops.whole;
    return word_value(left.type.sort, etho_compute(&l->b, code, left.parts[0], right.parts[0]));
}

static value negated_truth(lowering *l, operand truth) {
    return word_value(ETHO_BOOL, etho_compute(&l->b, OP_XOR, truth, constant(1)));
}

static value change_sign(lowering *l, value of, op code, uint32_t mask) {
    operand *top = &of.parts[of.type.sort == ETHO_DOUBLE];
    *top = etho_compute(&l->b, code, *top, constant(mask));
    return of;
}

static value negate(lowering *l, value of) {
    if (of.type.sort != ETHO_INT) return change_sign(l, of, OP_XOR, MATHS_SIGN);
    return direct(l, FN_MULTIPLY, of, word_value(ETHO_INT, constant(UINT32_MAX)));
}

static value divide_ints(lowering *l, function which, operand left, operand right) {
    uint32_t divisor = right.bits, shift = 0;
    op code = which == FN_MODULO ? OP_MODULO_I : OP_DIVIDE_I;
    if (is_constant(right) && (int32_t)divisor > 0 && (divisor & (divisor - 1)) == 0) {
        while (divisor >> shift > 1) shift++;
        code = which == FN_MODULO ? OP_AND : OP_SHIFT_RIGHT;
        right = constant(which == FN_MODULO ? divisor - 1 : shift);
    }
    return word_value(ETHO_INT, etho_compute(&l->b, code, left, right));
}

static value divide_down(lowering *l, function which, value left, value right, source_place source) {
    value zero = {.type = right.type};
    operand sound = negated_truth(l, direct(l, FN_EQUAL, right, zero).parts[0]).parts[0];
    etho_fault_unless(l, sound, source, which == FN_MODULO ? "'%' by zero" : "'//' by zero");
    if (left.type.sort == ETHO_INT) return divide_ints(l, which, left.parts[0], right.parts[0]);
    value quotient = direct(l, FN_DIVIDE, left, right);
    quotient = direct(l, FN_FLOOR, quotient, quotient);
    return which == FN_MODULO ? direct(l, FN_SUBTRACT, left, direct(l, FN_MULTIPLY, quotient, right)) : quotient;
}

/* Dividing by a power of two is exactly multiplying by its inverse, which is far faster. */
static value divide(lowering *l, value left, value right) {
    uint32_t bits = right.parts[0].bits, exponent = bits >> 23 & 0xFF;
    if (left.type.sort != ETHO_FLOAT || !is_constant(right.parts[0]) || bits << 9 || exponent == 0 || exponent >= 254)
        return direct(l, FN_DIVIDE, left, right);
    return direct(l, FN_MULTIPLY, left, word_value(ETHO_FLOAT, float_constant(1.0f / float_from_bits(bits))));
}

static value is_before(lowering *l, value left, value right, bool or_equal) {
    bool real = left.type.sort == ETHO_FLOAT || left.type.sort == ETHO_DOUBLE;
    if (or_equal && !real) return negated_truth(l, direct(l, FN_LESS, right, left).parts[0]);
    return word_value(ETHO_BOOL, direct(l, or_equal ? FN_LESS_EQUAL : FN_LESS, left, right).parts[0]);
}

static value sign_of(lowering *l, value of) {
    value zero = {.type = of.type};
    operand above = is_before(l, zero, of, false).parts[0], below = is_before(l, of, zero, false).parts[0];
    return etho_convert(l, word_value(ETHO_INT, etho_compute(&l->b, OP_SUBTRACT_I, above, below)), of.type.sort);
}

static value one_like(lowering *l, value of) {
    return etho_convert(l, word_value(ETHO_INT, constant(1)), of.type.sort);
}

/* A cosine from a sine, or the reverse. Unlike 1 - x * x, this product keeps its digits near 1. */
static value other_leg(lowering *l, value of) {
    value one = one_like(l, of);
    value squared = direct(l, FN_MULTIPLY, direct(l, FN_SUBTRACT, one, of), direct(l, FN_ADD, one, of));
    return direct(l, FN_SQRT, squared, squared);
}

static value apply_to_numbers(lowering *l, function which, const value *of, source_place source) {
    bool whole = of[0].type.sort == ETHO_INT;
    switch (which) {
    case FN_DIVIDE: return divide(l, of[0], of[1]);
    case FN_FLOOR_DIVIDE:
    case FN_MODULO: return divide_down(l, which, of[0], of[1], source);
    case FN_NEGATE: return negate(l, of[0]);
    case FN_ABS: return whole ? direct(l, FN_MAX, of[0], negate(l, of[0])) : change_sign(l, of[0], OP_AND, ~MATHS_SIGN);
    case FN_SIGN: return sign_of(l, of[0]);
    case FN_TAN: return direct(l, FN_DIVIDE, direct(l, FN_SIN, of[0], of[0]), direct(l, FN_COS, of[0], of[0]));
    case FN_ASIN: return direct(l, FN_ATAN2, of[0], other_leg(l, of[0]));
    case FN_ACOS: return direct(l, FN_ATAN2, other_leg(l, of[0]), of[0]);
    case FN_ATAN: return direct(l, FN_ATAN2, of[0], one_like(l, of[0]));
    case FN_CLAMP: return direct(l, FN_MIN, direct(l, FN_MAX, of[0], of[1]), of[2]);
    case FN_LERP: return direct(l, FN_ADD, of[0], direct(l, FN_MULTIPLY, direct(l, FN_SUBTRACT, of[1], of[0]), of[2]));
    case FN_FRACT:
        if (of[0].type.sort == ETHO_DOUBLE) return direct(l, FN_SUBTRACT, of[0], direct(l, FN_FLOOR, of[0], of[0]));
        return direct(l, which, of[0], of[0]);
    default: return direct(l, which, of[0], of[of[1].type.sort != 0]);
    }
}

static value apply_by_parts(lowering *l, function which, const value *of, source_place source) {
    value made = {0};
    for (int i = 0; i < 3; i++)
        if (is_vector(of[i].type.sort)) made.type = of[i].type;
    if (!made.type.sort) return apply_to_numbers(l, which, of, source);
    for (uint32_t part = 0; part < sort_words(made.type.sort); part++) {
        value numbers[3] = {0};
        for (int i = 0; i < 3 && of[i].type.sort; i++)
            numbers[i] = word_value(ETHO_FLOAT, of[i].parts[is_vector(of[i].type.sort) ? part : 0]);
        made.parts[part] = apply_to_numbers(l, which, numbers, source).parts[0];
    }
    return made;
}

static operand dot(builder *b, const value *left, const value *right) {
    operand sum = etho_compute(b, OP_MULTIPLY_F, left->parts[0], right->parts[0]);
    for (uint32_t i = 1; i < sort_words(left->type.sort); i++)
        sum = etho_compute(b, OP_ADD_F, sum, etho_compute(b, OP_MULTIPLY_F, left->parts[i], right->parts[i]));
    return sum;
}

static operand length(builder *b, const value *of) {
    operand squared = dot(b, of, of);
    return etho_compute(b, OP_SQRT_F, squared, squared);
}

/* Scales a vector whose squares would overflow or lose digits, and leaves any other as it is. */
static value squarable(builder *b, value of) {
    operand rest = of.parts[1], unsigned_part = constant(~MATHS_SIGN);
    if (of.type.sort == ETHO_VEC3)
        rest = etho_compute(b, OP_MAX_I, etho_compute(b, OP_AND, rest, unsigned_part),
                            etho_compute(b, OP_AND, of.parts[2], unsigned_part));
    operand scale = etho_compute(b, OP_SAFE_SCALE_F, of.parts[0], rest);
    for (uint32_t i = 0; i < sort_words(of.type.sort); i++)
        of.parts[i] = etho_compute(b, OP_MULTIPLY_F, of.parts[i], scale);
    return of;
}

static value normalize(builder *b, value of) {
    of = squarable(b, of);
    operand size = length(b, &of);
    for (uint32_t i = 0; i < sort_words(of.type.sort); i++)
        of.parts[i] = etho_compute(b, OP_SHARE_F, of.parts[i], size);
    return of;
}

operand etho_values_equal(lowering *l, const value *left, const value *right) {
    if (left->type.capacity) return etho_lists_equal(l, left, right);
    etho_sort sort = left->type.sort;
    if (sort == ETHO_DOUBLE) return direct(l, FN_EQUAL, *left, *right).parts[0];
    value one = sort == ETHO_AGENT ? etho_live_reference(l, left) : *left;
    value other = sort == ETHO_AGENT ? etho_live_reference(l, right) : *right;
    op test = sort == ETHO_FLOAT || is_vector(sort) ? OP_EQUAL_F : OP_EQUAL_I;
    operand equal = etho_compute(&l->b, test, one.parts[0], other.parts[0]);
    for (uint32_t i = 1; i < sort_words(sort); i++)
        equal = etho_compute(&l->b, OP_AND, equal, etho_compute(&l->b, test, one.parts[i], other.parts[i]));
    return equal;
}

static site request_about(lowering *l, service asked, const value *of) {
    uint32_t count = 1;
    while (count < 3 && of[count].type.sort) count++;
    site_argument *arguments = etho_new_arguments(l, count);
    for (uint32_t i = 0; arguments && i < count; i++) arguments[i] = etho_argument_of(l, of[i], of[i].type);
    return (site){.service = asked, .arguments = arguments, .argument_count = arguments ? count : 0};
}

static value ask_of_texts(lowering *l, service asked, const value *texts, etho_sort result) {
    site request = request_about(l, asked, texts);
    return etho_serve_value(l, &request, plain_type(result), false);
}

static value fixed_point(lowering *l, const value *of, source_place source) {
    site request = request_about(l, SERVE_FIXED, of);
    request.source = source;
    etho_spend_on_text(l, &request);
    return etho_serve_value(l, &request, plain_type(ETHO_TEXT), true);
}

/* There are always three operands; those that the function lacks are zeroed. */
value etho_apply(lowering *l, function which, const value *of, source_place source) {
    switch (which) {
    case FN_EQUAL: return word_value(ETHO_BOOL, etho_values_equal(l, &of[0], &of[1]));
    case FN_NOT_EQUAL: return negated_truth(l, etho_values_equal(l, &of[0], &of[1]));
    case FN_LESS:
    case FN_LESS_EQUAL: return is_before(l, of[0], of[1], which == FN_LESS_EQUAL);
    case FN_GREATER:
    case FN_GREATER_EQUAL: return is_before(l, of[1], of[0], which == FN_GREATER_EQUAL);
    case FN_LENGTH: return word_value(ETHO_FLOAT, length(&l->b, &of[0]));
    case FN_DISTANCE: {
        value between = apply_by_parts(l, FN_SUBTRACT, of, source);
        return word_value(ETHO_FLOAT, length(&l->b, &between));
    }
    case FN_NORMALIZE: return normalize(&l->b, of[0]);
    case FN_DOT: return word_value(ETHO_FLOAT, dot(&l->b, &of[0], &of[1]));
    case FN_TEXT_ORDER: return ask_of_texts(l, SERVE_TEXT_ORDER, of, ETHO_INT);
    case FN_TEXT_NUMBER: return ask_of_texts(l, SERVE_TEXT_NUMBER, of, ETHO_DOUBLE);
    case FN_TEXT_LENGTH: return ask_of_texts(l, SERVE_TEXT_LENGTH, of, ETHO_INT);
    case FN_FIXED: return fixed_point(l, of, source);
    default: return apply_by_parts(l, which, of, source);
    }
}

static value widen(lowering *l, op code, operand word) {
    value twice = {.parts = {word, word}};
    return wide(l, code, &twice, &twice, ETHO_DOUBLE);
}

value etho_convert(lowering *l, value from, etho_sort to) {
    etho_sort sort = from.type.sort;
    operand word = from.parts[0];
    if (sort == to) return from;
    if (sort == ETHO_DOUBLE) return wide(l, to == ETHO_INT ? OP_D_TO_I : OP_D_TO_F, &from, &from, to);
    if (to == ETHO_DOUBLE) return widen(l, sort == ETHO_FLOAT ? OP_F_TO_D : OP_I_TO_D, word);
    if (sort == ETHO_FLOAT) return word_value(to, etho_compute(&l->b, OP_F_TO_I, word, word));
    if (to == ETHO_FLOAT) return word_value(to, etho_compute(&l->b, OP_I_TO_F, word, word));
    from.type = plain_type(to);
    return from;
}

operand etho_lower_ticks(lowering *l, const expr *duration) {
    value span = etho_lower_value(l, duration);
    if (span.type.sort == ETHO_INT) return span.parts[0];
    value ticks = direct(l, FN_MULTIPLY, etho_convert(l, span, ETHO_DOUBLE), double_constant(l->program->rate));
    return wide(l, OP_D_TO_TICKS, &ticks, &ticks, ETHO_INT).parts[0];
}

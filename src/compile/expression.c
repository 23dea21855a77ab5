/* Expressions by their form: literals, lists, choices and durations. */
#include "compile/expression.h"
#include "base/numbers.h"
#include "compile/trace_marks.h"

static bool is_hex(const char *digits) { return digits[0] == '0' && digits[1] == 'x'; }

/* False if it does not fit. */
static bool read_int(const char *digits, bool negated, uint32_t *word) {
    bool hex = is_hex(digits);
    uint64_t value = 0, most = hex ? UINT32_MAX : (uint64_t)INT32_MAX + negated;
    for (digits += hex ? 2 : 0; *digits && value <= most; digits++) {
        value = value * (hex ? 16 : 10) + (uint64_t)(*digits <= '9' ? *digits - '0' : (*digits | 0x20) - 'a' + 10);
    }
    *word = (uint32_t)(negated ? 0 - value : value);
    return value <= most;
}

static const expr *int_literal(compiler *c, const ast_expr *written, bool negated) {
    uint32_t word;
    if (!read_int(written->name.text, negated, &word)) {
        return COMPLAIN(c, written->at, "this number does not fit in an int, which has 32 bits%s",
                        is_hex(written->name.text) ? "" : "; with a decimal point it is a float");
    }
    return etho_word_constant(c, plain_type(ETHO_INT), word);
}

static const expr *decimal_literal(compiler *c, const char *digits) {
    size_t length = strlen(digits);
    return etho_float_constant(c, etho_parse_float(digits, length), etho_parse_double(digits, length), TYPE_OPEN);
}

static const expr *none_literal(compiler *c) {
    expr *none = etho_make_leaf(c, EXPR_CONSTANT, plain_type(ETHO_AGENT));
    if (none) edit_details(none)->firmness = TYPE_OPEN;
    return none;
}

/* NULL if any could not be built. */
static const expr **all_items(compiler *c, const ast_expr *written, uint32_t *count) {
    for (const ast_expr *item = written->items; item; item = item->next) ++*count;
    const expr **items = ARENA_NEW(c->nodes, const expr *, *count), **next = items;
    bool complete = items;
    for (const ast_expr *item = written->items; items && item; item = item->next, next++) {
        *next = etho_expression(c, item);
        complete &= *next != NULL;
    }
    return complete ? items : NULL;
}

static const expr *format(compiler *c, const ast_expr *written) {
    uint32_t count = 0;
    const expr **pieces = all_items(c, written, &count);
    return pieces ? etho_make(c, EXPR_FORMAT, plain_type(ETHO_TEXT), count, pieces) : NULL;
}

static const expr *list_literal(compiler *c, const ast_expr *written) {
    uint32_t count = 0;
    const expr **items = all_items(c, written, &count);
    if (!items) return NULL;
    if (!count) return etho_make_leaf(c, EXPR_LIST, (value_type){.sort = ETHO_LIST, .capacity = 1});
    if (count > MAX_LIST_CAPACITY) return COMPLAIN(c, written->at, "a list holds at most %d items", MAX_LIST_CAPACITY);

    checked_expr so_far = *details_of(items[0]);
    const ast_expr *item = written->items;
    for (uint32_t i = 0; i < count; i++, item = item->next) {
        if (items[i]->type.capacity) return COMPLAIN(c, item->at, "a list cannot hold lists");
        value_type common = etho_common_type(&so_far.expr, items[i]);
        if (!common.sort) return etho_coerce(c, items[i], so_far.expr.type, item->at);
        so_far.expr.type = common;
        so_far.firmness = MIN(so_far.firmness, details_of(items[i])->firmness);
    }
    value_type list = so_far.expr.type;
    for (uint32_t i = 0; i < count; i++) items[i] = etho_coerce(c, items[i], list, written->at);
    list.capacity = count;
    return etho_make(c, EXPR_LIST, list, count, items);
}

static const expr *unary(compiler *c, const ast_expr *written) {
    if (written->op == OPERATOR_NOT) {
        return etho_make_unary(c, EXPR_NOT, plain_type(ETHO_BOOL), etho_expect_sort(c, written->left, ETHO_BOOL));
    }
    if (written->left->kind == AST_INT) return int_literal(c, written->left, true);
    const expr *operand = etho_expression(c, written->left);
    return etho_operation(c, FN_NEGATE, "-", 1, &operand, written->at);
}

static const expr *reference_test(compiler *c, const ast_expr *written) {
    bool asks_kind = written->kind == AST_IS;
    const expr *reference = etho_expect_sort(c, written->left, ETHO_AGENT);
    const symbol *named = asks_kind ? etho_expect_global(c, written->name, SYMBOL_KIND, "kind")
                                    : etho_expect_global(c, written->name, SYMBOL_BEHAVIOUR, "behaviour");
    if (!reference || !named) return NULL;
    uint32_t count = asks_kind || !etho_is_word(c, written->left, "self");
    expr *test = etho_make(c, asks_kind ? EXPR_IS : EXPR_HAS, plain_type(ETHO_BOOL), count, &reference);
    if (test) test->owner = named->owner;
    return test;
}

static const expr *choice(compiler *c, const ast_expr *written) {
    const expr *test = etho_expect_sort(c, written->condition, ETHO_BOOL);
    const expr *yes = etho_open_expression(c, written->left), *no = etho_open_expression(c, written->right);
    if (!yes || !no) return NULL;
    value_type type = etho_common_type(yes, no);
    if (is_untyped_list(type)) return etho_expression(c, written->left);
    if (!type.sort) {
        return COMPLAIN(c, written->right->at, "the two sides of this 'if' differ: %s, and here %s",
                        etho_type_name(c, yes->type), etho_type_name(c, no->type));
    }
    yes = etho_coerce(c, yes, type, written->left->at);
    no = etho_coerce(c, no, type, written->right->at);
    expr *made = etho_make(c, EXPR_IF, type, 3, (const expr *[]){test, yes, no});
    if (made && is_sort(type, ETHO_FLOAT) && (is_open(yes) || is_open(no))) edit_details(made)->firmness = TYPE_OPEN;
    return made;
}

static const expr *by_form(compiler *c, const ast_expr *written) {
    switch ((ast_expr_kind)written->kind) {
    case AST_INT: return int_literal(c, written, false);
    case AST_DECIMAL: return decimal_literal(c, written->name.text);
    case AST_TRUE:
    case AST_FALSE: return etho_word_constant(c, plain_type(ETHO_BOOL), written->kind == AST_TRUE);
    case AST_NONE: return none_literal(c);
    case AST_TEXT: return etho_text_constant(c, written->name.text, written->at);
    case AST_FORMAT: return format(c, written);
    case AST_LIST: return list_literal(c, written);
    case AST_NAME: return etho_name(c, written->name);
    case AST_MEMBER: return etho_member_access(c, written);
    case AST_INDEX: return etho_item_access(c, written);
    case AST_CALL: return etho_call_value(c, written);
    case AST_UNARY: return unary(c, written);
    case AST_BINARY: return etho_binary(c, written);
    case AST_IS:
    case AST_HAS: return reference_test(c, written);
    case AST_QUERY: return etho_query(c, written);
    case AST_IF: return choice(c, written);
    }
    return NULL;
}

const expr *etho_open_expression(compiler *c, const ast_expr *written) {
    source_place outer = c->place;
    etho_move_to(c, written->kind == AST_BINARY ? written->name.at : written->at);
    c->depth++;
    const expr *value = etho_depth_fits(c, 1) ? etho_mark_value(c, written, by_form(c, written)) : NULL;
    if (is_indexing(c) && value) etho_index_code(c, written->at, value->type);
    c->depth--;
    c->place = outer;
    return value;
}

const expr *etho_expression(compiler *c, const ast_expr *written) {
    const expr *value = etho_open_expression(c, written);
    if (!value || !is_untyped_list(value->type)) return value;
    return COMPLAIN(c, written->at, "nothing tells the type of this empty list; give one, as in list<int, 8>");
}

static const ast_expr *without_minus(const ast_expr *written) {
    return written->kind == AST_UNARY && written->op != OPERATOR_NOT ? written->left : written;
}

bool etho_is_whole_literal(const ast_expr *written) { return without_minus(written)->kind == AST_INT; }

const expr *etho_expression_beside(compiler *c, const ast_expr *written, value_type other) {
    const ast_expr *number = without_minus(written);
    bool is_real = is_vector(other) || (is_number(other) && other.sort != ETHO_INT);
    uint32_t word;
    if (!is_real || number->kind != AST_INT || is_hex(number->name.text) ||
        read_int(number->name.text, number != written, &word))
        return etho_open_expression(c, written);
    const expr *value = decimal_literal(c, number->name.text);
    if (number != written) value = etho_operation(c, FN_NEGATE, "-", 1, &value, written->at);
    return etho_mark_value(c, written, value);
}

const expr *etho_expect(compiler *c, const ast_expr *written, value_type type) {
    const symbol *grid = etho_same_type(type, c->symbols->field_type) ? etho_named_field(c, written) : NULL;
    return grid ? etho_field_value(c, grid)
                : etho_coerce(c, etho_expression_beside(c, written, type), type, written->at);
}

const expr *etho_expect_sort(compiler *c, const ast_expr *written, etho_sort sort) {
    return etho_expect(c, written, plain_type(sort));
}

static const expr *literal_ticks(compiler *c, const ast_duration *written) {
    if (c->rate && !etho_require(c, c->rate, written->at)) return NULL;
    const char *digits = written->amount->name.text;
    int power_of_ten = written->unit == UNIT_MILLISECONDS ? -3 : 0;
    int64_t ticks = etho_decimal_ticks(digits, strlen(digits), power_of_ten, c->program->rate);
    if (ticks > INT32_MAX)
        return COMPLAIN(c, written->at, "this is longer than the limit of %ld ticks", (long)INT32_MAX);
    return etho_word_constant(c, plain_type(ETHO_INT), (uint32_t)ticks);
}

const expr *etho_duration(compiler *c, const ast_duration *written) {
    const ast_expr *amount = written->amount;
    if (written->unit == UNIT_TICKS) return etho_expect_sort(c, amount, ETHO_INT);
    if (amount->kind == AST_DECIMAL || (amount->kind == AST_INT && !is_hex(amount->name.text))) {
        return literal_ticks(c, written);
    }
    const expr *value = etho_expression(c, amount);
    if (value && is_sort(value->type, ETHO_FLOAT) && written->unit == UNIT_SECONDS) return value;
    value = etho_coerce(c, value, plain_type(ETHO_DOUBLE), amount->at);
    if (written->unit == UNIT_SECONDS) return value;
    return etho_operation(c, FN_DIVIDE, "/", 2, (const expr *[]){value, etho_double_constant(c, 1000)}, written->at);
}

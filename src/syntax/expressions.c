#include "syntax/parser.h"

typedef enum level {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_NEGATE
} level;

static ast_expr *parse_level(parser *p, level loosest);

static ast_expr *new_expr(parser *p, ast_expr_kind kind, span start) {
    ast_expr *expr = NEW_NODE(p, expr);
    *expr = (ast_expr){.kind = (uint8_t)kind, .depth = 1, .at = start};
    return expr;
}

/* Makes `parent` deep and long enough to hold `child`, which it returns. */
static ast_expr *adopt(parser *p, ast_expr *parent, ast_expr *child) {
    if (child->depth >= MAX_EXPRESSION_DEPTH)
        etho_parse_fail(p, p->last,
                        "this expression is too long; the limit is %d operations in a chain, so split it with 'let'",
                        MAX_EXPRESSION_DEPTH);
    else
        parent->depth = (uint16_t)MAX(parent->depth, child->depth + 1);
    parent->at = since(p, parent->at);
    return child;
}

static ast_expr *wrap(parser *p, ast_expr_kind kind, ast_expr *left) {
    ast_expr *expr = new_expr(p, kind, left->at);
    expr->left = adopt(p, expr, left);
    return expr;
}

static ast_expr *take_leaf(parser *p, ast_expr_kind kind) {
    ast_expr *expr = new_expr(p, kind, p->now.at);
    expr->name = (ast_name){p->now.text, p->now.at};
    advance(p);
    return expr;
}

static ast_expr *missing_value(parser *p) {
    etho_parse_expected(p, "a value", NULL);
    return &p->spare.expr;
}

static void parse_reach(parser *p, ast_expr *expr) {
    ast_query *query = expr->query;
    if (accept_on_line(p, WORD_WITHIN)) {
        query->range = adopt(p, expr, etho_parse_value(p));
        if (accept_on_line(p, WORD_OF)) query->centre = adopt(p, expr, etho_parse_value(p));
    } else {
        query->touching = accept_on_line(p, WORD_TOUCHING);
    }
}

static void parse_query_clauses(parser *p, ast_expr *expr) {
    ast_query *query = expr->query;
    parse_reach(p, expr);
    if (accept_on_line(p, WORD_WHERE)) query->condition = adopt(p, expr, etho_parse_condition(p));
    if (!query->range && !query->touching) parse_reach(p, expr);
    expr->at = since(p, expr->at);
}

ast_expr *etho_parse_loop_query(parser *p, ast_name variable, ast_expr *population) {
    bool has_clause = at_word(p, WORD_WITHIN) || at_word(p, WORD_TOUCHING) || at_word(p, WORD_WHERE);
    if (!has_clause || population->kind != AST_NAME) return population;
    ast_expr *expr = new_expr(p, AST_QUERY, population->at);
    expr->query = NEW_NODE(p, query);
    *expr->query = (ast_query){.variable = variable, .population = population->name};
    parse_query_clauses(p, expr);
    return expr;
}

/* From the variable's name to the closing bracket. `value` is what stood before `for`, or NULL. */
static void parse_query(parser *p, ast_expr *call, const token *opener, ast_expr *value) {
    ast_query *query = call->query = NEW_NODE(p, query);
    call->kind = AST_QUERY;
    *query = (ast_query){.value = value ? adopt(p, call, value) : NULL, .value_first = value != NULL};
    query->variable = etho_parse_name(p, "a name, as in 'o in Kind'");
    etho_parse_word(p, WORD_IN);
    query->population = etho_parse_name(p, "the name of a kind or a behaviour");
    parse_query_clauses(p, call);
    if (!value && accept_word(p, WORD_BY)) query->value = adopt(p, call, etho_parse_expression(p));
    if (!query->condition && accept_word(p, WORD_WHERE)) query->condition = adopt(p, call, etho_parse_condition(p));
    if (at(p, TOKEN_NAME))
        etho_parse_expected(p, "')'; a query goes on with 'within' or 'touching', then 'where'",
                            (const word[]){WORD_WITHIN, WORD_TOUCHING, WORD_WHERE, NOT_A_WORD});
    etho_parse_close(p, opener);
}

/* If they turn out to be a query, `call` becomes that. It may be NULL. */
static ast_argument *parse_arguments_of(parser *p, ast_expr *call) {
    token opener = p->now;
    if (opener.starts_line || !accept(p, TOKEN_OPEN_PAREN)) return NULL;
    if (call && at(p, TOKEN_NAME) && p->second.word == WORD_IN) {
        parse_query(p, call, &opener, NULL);
        return NULL;
    }
    ast_argument *first = NULL, **tail = &first;
    for (bool has_names = false; etho_parse_more(p, &opener);) {
        ast_argument *argument = NEW_NODE(p, argument);
        if (at(p, TOKEN_NAME) && p->second.kind == TOKEN_COLON) {
            argument->name = etho_parse_label(p, "a name");
            advance(p);
            has_names = true;
        }
        argument->value = etho_parse_expression(p);
        if (call && !first && !has_names && accept_word(p, WORD_FOR)) {
            parse_query(p, call, &opener, argument->value);
            return NULL;
        }
        if (at_word(p, WORD_S) || at_word(p, WORD_MS))
            etho_parse_fail(p, p->now.at,
                            "a duration is not a value; pass a plain number, as in 0.5 for seconds, or 'wait random(1, "
                            "2) seconds'");
        if (has_names && !argument->name.text && (at(p, TOKEN_COMMA) || at(p, TOKEN_CLOSE_PAREN)))
            etho_parse_fail(p, argument->value->at, "an argument without a name cannot follow a named one");
        APPEND(tail, argument);
    }
    return first;
}

ast_argument *etho_parse_arguments(parser *p) { return parse_arguments_of(p, NULL); }

static ast_expr *parse_name_or_call(parser *p) {
    ast_expr *expr = take_leaf(p, AST_NAME);
    if (!continues_with(&p->now, TOKEN_OPEN_PAREN)) return expr;
    expr->kind = AST_CALL;
    ast_argument *arguments = parse_arguments_of(p, expr);
    if (expr->kind == AST_CALL) expr->arguments = arguments;
    for (ast_argument *one = arguments; one && !p->failed; one = one->next) adopt(p, expr, one->value);
    expr->at = since(p, expr->at);
    return expr;
}

static ast_expr *parse_list(parser *p) {
    token opener = p->now;
    ast_expr *list = new_expr(p, AST_LIST, opener.at), **tail = &list->items;
    advance(p);
    while (etho_parse_more(p, &opener)) APPEND(tail, adopt(p, list, etho_parse_expression(p)));
    list->at = since(p, list->at);
    return list;
}

static ast_expr *parse_format(parser *p) {
    ast_expr *format = new_expr(p, AST_FORMAT, p->now.at), **tail = &format->items;
    while (!p->failed) {
        bool is_last = p->now.kind == TOKEN_TEXT_TAIL;
        if (*p->now.text)
            APPEND(tail, take_leaf(p, AST_TEXT));
        else
            advance(p);
        if (is_last) break;
        if (at(p, TOKEN_TEXT_MIDDLE) || at(p, TOKEN_TEXT_TAIL))
            etho_parse_fail(p, p->now.at, "'{}' in a text needs a value inside; write \\{ for the brace itself");
        APPEND(tail, adopt(p, format, etho_parse_expression(p)));
        if (at(p, TOKEN_COLON))
            etho_parse_fail(p, p->now.at, "a value in a text has no format; for two decimals, write {fixed(x, 2)}");
        if (!at(p, TOKEN_TEXT_MIDDLE) && !at(p, TOKEN_TEXT_TAIL))
            etho_parse_expected(p, "the '}' that ends this value in the text", NULL);
    }
    format->at = since(p, format->at);
    return format;
}

static ast_expr *parse_group(parser *p) {
    token opener = p->now;
    advance(p);
    ast_expr *inner = etho_parse_expression(p);
    if (at(p, TOKEN_COMMA)) {
        etho_parse_fail(p, p->now.at, "expected ')'; %s",
                        inner->kind == AST_TEXT ? "values go inside a text, as in \"x is {x}\""
                                                : "a vector is written vec2(x, y)");
    }
    if (at_word(p, WORD_S) || at_word(p, WORD_MS) || at_word(p, WORD_TICKS) || at_word(p, WORD_SECONDS))
        etho_parse_fail(p, p->now.at, "a unit stands outside brackets, as in 'wait 2s' or 'wait (a + b) seconds'");
    etho_parse_close(p, &opener);
    inner->at = since(p, opener.at);
    return inner;
}

/* An `else if` chain is read in a loop, linked backwards through `next` until the depths are known. */
static ast_expr *parse_conditional(parser *p) {
    ast_expr *last = NULL;
    do {
        ast_expr *choice = new_expr(p, AST_IF, p->now.at);
        advance(p);
        choice->condition = adopt(p, choice, etho_parse_condition(p));
        etho_parse_word(p, WORD_THEN);
        choice->left = adopt(p, choice, etho_parse_expression(p));
        etho_parse_word(p, WORD_ELSE);
        choice->next = last;
        last = choice;
    } while (at_word(p, WORD_IF));
    ast_expr *rest = etho_parse_expression(p);
    while (last && !p->failed) {
        last->right = adopt(p, last, rest);
        rest = last;
        last = rest->next;
        rest->next = NULL;
    }
    return rest;
}

static ast_expr *parse_word_value(parser *p) {
    switch (p->now.word) {
    case WORD_TRUE: return take_leaf(p, AST_TRUE);
    case WORD_FALSE: return take_leaf(p, AST_FALSE);
    case WORD_NONE: return take_leaf(p, AST_NONE);
    case WORD_IF: return parse_conditional(p);
    default: return p->now.word && p->now.word <= LAST_RESERVED_WORD ? missing_value(p) : parse_name_or_call(p);
    }
}

static ast_expr *parse_primary(parser *p) {
    switch (p->failed ? TOKEN_END : p->now.kind) {
    case TOKEN_NAME: return parse_word_value(p);
    case TOKEN_INT: return take_leaf(p, AST_INT);
    case TOKEN_DECIMAL: return take_leaf(p, AST_DECIMAL);
    case TOKEN_TEXT: return take_leaf(p, AST_TEXT);
    case TOKEN_TEXT_HEAD: return parse_format(p);
    case TOKEN_OPEN_PAREN: return parse_group(p);
    case TOKEN_OPEN_BRACKET: return parse_list(p);
    default: return missing_value(p);
    }
}

static ast_expr *parse_index(parser *p, ast_expr *list) {
    token opener = p->now;
    ast_expr *expr = wrap(p, AST_INDEX, list);
    advance(p);
    expr->right = adopt(p, expr, etho_parse_expression(p));
    etho_parse_close(p, &opener);
    return expr;
}

static ast_expr *parse_suffixes(parser *p, ast_expr *expr) {
    while (!p->now.starts_line) {
        if (accept(p, TOKEN_DOT)) {
            expr = wrap(p, AST_MEMBER, expr);
            expr->name = etho_parse_label(p, "a name after '.'");
            if (continues_with(&p->now, TOKEN_OPEN_PAREN))
                etho_parse_fail(p, expr->name.at, "there are no methods; write %s(x) in place of x.%s()",
                                expr->name.text, expr->name.text);
        } else if (at(p, TOKEN_OPEN_BRACKET)) {
            expr = parse_index(p, expr);
        } else {
            break;
        }
        expr->at = since(p, expr->at);
    }
    return expr;
}

static ast_expr *parse_operand(parser *p, level loosest) {
    bool is_not = at_word(p, WORD_NOT);
    if (!is_not && !(at(p, TOKEN_OPERATOR) && p->now.op == OPERATOR_SUBTRACT))
        return parse_suffixes(p, parse_primary(p));
    if (is_not && loosest > LEVEL_NOT) etho_parse_fail(p, p->now.at, "'not' needs brackets here, as in (not x)");
    ast_expr *expr = new_expr(p, AST_UNARY, p->now.at);
    expr->op = is_not ? OPERATOR_NOT : OPERATOR_NEGATE;
    advance(p);
    etho_parse_descend(p);
    expr->left = adopt(p, expr, parse_level(p, is_not ? LEVEL_NOT : LEVEL_NEGATE));
    p->nesting--;
    return expr;
}

/* Of the binary operator at hand. */
static level level_ahead(const parser *p) {
    static const uint8_t levels[] = {
        [OPERATOR_EQUAL] = LEVEL_COMPARE,     [OPERATOR_NOT_EQUAL] = LEVEL_COMPARE,
        [OPERATOR_LESS] = LEVEL_COMPARE,      [OPERATOR_LESS_EQUAL] = LEVEL_COMPARE,
        [OPERATOR_GREATER] = LEVEL_COMPARE,   [OPERATOR_GREATER_EQUAL] = LEVEL_COMPARE,
        [OPERATOR_BIT_OR] = LEVEL_BIT_OR,     [OPERATOR_BIT_XOR] = LEVEL_BIT_XOR,
        [OPERATOR_BIT_AND] = LEVEL_BIT_AND,   [OPERATOR_SHIFT_LEFT] = LEVEL_SHIFT,
        [OPERATOR_SHIFT_RIGHT] = LEVEL_SHIFT, [OPERATOR_ADD] = LEVEL_SUM,
        [OPERATOR_SUBTRACT] = LEVEL_SUM,      [OPERATOR_MULTIPLY] = LEVEL_PRODUCT,
        [OPERATOR_DIVIDE] = LEVEL_PRODUCT,    [OPERATOR_FLOOR_DIVIDE] = LEVEL_PRODUCT,
        [OPERATOR_REMAINDER] = LEVEL_PRODUCT,
    };
    if (p->failed || p->now.starts_line) return LEVEL_NONE;
    switch (p->now.word) {
    case WORD_OR: return LEVEL_OR;
    case WORD_AND: return LEVEL_AND;
    case WORD_IS:
    case WORD_HAS: return LEVEL_COMPARE;
    default: return p->now.kind == TOKEN_OPERATOR ? (level)levels[p->now.op] : LEVEL_NONE;
    }
}

static ast_expr *parse_test(parser *p, ast_expr *left) {
    ast_expr *expr = wrap(p, p->now.word == WORD_IS ? AST_IS : AST_HAS, left);
    advance(p);
    if (at_word(p, WORD_NONE) || at_word(p, WORD_NOT))
        etho_parse_fail(p, p->now.at, "write 'x == none', 'x != none' or 'not x is Kind'");
    expr->name = etho_parse_name(p, "the name of a kind or a behaviour");
    expr->at = since(p, expr->at);
    return expr;
}

static ast_expr *parse_binary(parser *p, ast_expr *left, level own) {
    ast_expr *expr = wrap(p, AST_BINARY, left);
    expr->op = own == LEVEL_OR ? OPERATOR_OR : own == LEVEL_AND ? OPERATOR_AND : p->now.op;
    expr->name.at = p->now.at;
    if (expr->op == OPERATOR_FLOOR_DIVIDE && !p->floor_divide.start) p->floor_divide = p->now.at;
    advance(p);
    expr->right = adopt(p, expr, parse_level(p, own + 1));
    return expr;
}

static ast_expr *parse_level(parser *p, level loosest) {
    ast_expr *expr = parse_operand(p, loosest);
    for (level own; (own = level_ahead(p)) >= loosest;) {
        expr = at_word(p, WORD_IS) || at_word(p, WORD_HAS) ? parse_test(p, expr) : parse_binary(p, expr, own);
        if (own == LEVEL_COMPARE && level_ahead(p) == LEVEL_COMPARE)
            etho_parse_fail(p, p->now.at, "comparisons cannot be chained; write 'a < b and b < c'");
    }
    return expr;
}

ast_expr *etho_parse_expression(parser *p) {
    etho_parse_descend(p);
    ast_expr *expr = parse_level(p, LEVEL_OR);
    p->nesting--;
    return expr;
}

ast_expr *etho_parse_value(parser *p) { return p->now.starts_line ? missing_value(p) : etho_parse_expression(p); }

ast_expr *etho_parse_condition(parser *p) {
    ast_expr *condition = etho_parse_value(p);
    if (continues_with(&p->now, TOKEN_ASSIGN) && !p->now.op)
        etho_parse_fail(p, p->now.at, "'=' assigns; to compare, write '=='");
    if (at_word(p, WORD_IN) && !p->now.starts_line)
        etho_parse_fail(p, p->now.at, "'in' is not a test; look through a list with 'for item in list'");
    return condition;
}

ast_expr *etho_parse_place(parser *p) {
    ast_expr *expr = new_expr(p, AST_NAME, p->now.at);
    expr->name = etho_parse_name(p, "a variable");
    return parse_suffixes(p, expr);
}

ast_expr *etho_parse_sum(parser *p) { return parse_level(p, LEVEL_SUM); }

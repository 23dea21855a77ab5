/* Durations and types. */
#include "syntax/parser.h"

static bool is_number(const ast_expr *expr) {
    if (expr->kind == AST_UNARY && expr->op == OPERATOR_NEGATE) expr = expr->left;
    return expr->kind == AST_INT || expr->kind == AST_DECIMAL;
}

ast_duration *etho_parse_duration(parser *p) {
    ast_duration *duration = NEW_NODE(p, duration);
    span start = p->now.at;
    duration->amount = etho_parse_value(p);
    if (accept_on_line(p, WORD_TICKS) || accept_on_line(p, WORD_TICK)) {
        duration->unit = UNIT_TICKS;
    } else if (accept_on_line(p, WORD_SECONDS) || accept_on_line(p, WORD_SECOND)) {
        duration->unit = UNIT_SECONDS;
    } else if (!p->now.starts_line && (at_word(p, WORD_S) || at_word(p, WORD_MS))) {
        duration->unit = p->now.word == WORD_S ? UNIT_SECONDS : UNIT_MILLISECONDS;
        if (!is_number(duration->amount))
            etho_parse_fail(p, p->now.at, "'%s' follows only a plain number; write 'seconds' after an expression",
                            p->now.text);
        advance(p);
    } else {
        etho_parse_expected(p, "a unit of time, as in 2s, 200ms, 3 ticks or n seconds",
                            (const word[]){WORD_TICKS, WORD_SECONDS, WORD_MS, WORD_S, NOT_A_WORD});
    }
    duration->at = since(p, start);
    return duration;
}

static void parse_list_type(parser *p, ast_type *type) {
    if (!advance_if(p, at(p, TOKEN_OPERATOR) && p->now.op == OPERATOR_LESS))
        etho_parse_expected(p, "'<', as in list<int, 8>", NULL);
    etho_parse_descend(p);
    type->item = etho_parse_type(p);
    if (!accept(p, TOKEN_COMMA)) etho_parse_expected(p, "',' and a capacity, as in list<int, 8>", NULL);
    type->capacity = etho_parse_sum(p);
    p->nesting--;
    if (at(p, TOKEN_OPERATOR) && p->now.op == OPERATOR_GREATER_EQUAL) {
        /* In `list<int, 8>= x`, leave the `=`. */
        p->last = (span){p->now.at.start, 1};
        p->now = (token){.kind = TOKEN_ASSIGN, .at = {p->last.start + 1, 1}};
    } else if (!advance_if(p, at(p, TOKEN_OPERATOR) && p->now.op == OPERATOR_GREATER)) {
        etho_parse_expected(p, "'>'", NULL);
    }
}

ast_type *etho_parse_type(parser *p) {
    ast_type *type = NEW_NODE(p, type);
    bool is_list = at_word(p, WORD_LIST);
    type->name = etho_parse_name(p, "a type");
    if (is_list) parse_list_type(p, type);
    type->at = since(p, type->name.at);
    return type;
}

ast_type *etho_parse_annotation(parser *p) { return accept(p, TOKEN_COLON) ? etho_parse_type(p) : NULL; }

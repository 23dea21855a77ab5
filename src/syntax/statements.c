#include <string.h>

#include "syntax/parser.h"

ast_stmt *etho_new_statement(parser *p, ast_stmt_kind kind) {
    ast_stmt *stmt = NEW_NODE(p, stmt);
    stmt->kind = (uint8_t)kind;
    stmt->at = p->now.at;
    return stmt;
}

ast_stmt *etho_end_statement(parser *p, ast_stmt *stmt) {
    stmt->at = since(p, stmt->at);
    return stmt;
}

void etho_parse_children(parser *p, ast_stmt *parent, statement_parser *parse_child) {
    ast_stmt **tail = &parent->children;
    for (braces list = etho_braces_open(p, HOLDS_STATEMENTS); etho_braces_next(p, &list);) {
        ast_stmt *child = parse_child(p);
        if (child->kind == STMT_LET && parent->kind != STMT_BLOCK && parent->kind != STMT_CIRCUIT)
            etho_parse_fail(p, child->at,
                            "'let' can stand only in a sequence; put it in { } with the statements that use it");
        if (etho_braces_keep(p, &list))
            APPEND(tail, child), parent->child_count++;
        else
            parent->flags |= FLAG_LOST_CHILD;
    }
}

static void parse_any_children(parser *p, ast_stmt *stmt) { etho_parse_children(p, stmt, etho_parse_statement); }

ast_stmt *etho_parse_block(parser *p) {
    ast_stmt *block = etho_new_statement(p, STMT_BLOCK);
    parse_any_children(p, block);
    return etho_end_statement(p, block);
}

ast_stmt *etho_parse_else(parser *p) { return accept_word(p, WORD_ELSE) ? etho_parse_block(p) : NULL; }

ast_item *etho_parse_fields(parser *p) {
    token opener = p->now;
    if (opener.starts_line || !accept(p, TOKEN_OPEN_PAREN)) return NULL;
    ast_item *first = NULL, **tail = &first;
    while (etho_parse_more(p, &opener)) {
        ast_item *field = NEW_NODE(p, item);
        field->name = etho_parse_name(p, "the name of a field");
        if (at(p, TOKEN_COLON)) etho_parse_fail(p, p->now.at, "name the field alone; its type comes from the event");
        APPEND(tail, field);
    }
    return first;
}

static ast_name parse_name_on_line(parser *p, const char *what) {
    if (p->now.starts_line) etho_parse_expected(p, what, NULL);
    return etho_parse_label(p, what);
}

static void parse_body(parser *p, ast_stmt *stmt) { stmt->body = etho_parse_block(p); }

static void parse_body_and_else(parser *p, ast_stmt *stmt) {
    parse_body(p, stmt);
    stmt->otherwise = etho_parse_else(p);
}

static void parse_value(parser *p, ast_stmt *stmt) { stmt->value = etho_parse_condition(p); }

static void parse_value_and_body(parser *p, ast_stmt *stmt) {
    parse_value(p, stmt);
    parse_body(p, stmt);
}

static void parse_let(parser *p, ast_stmt *stmt) {
    stmt->name = etho_parse_name(p, "a name for the local");
    stmt->type = etho_parse_annotation(p);
    if (!accept_equals(p)) etho_parse_expected(p, "'=' and a value", NULL);
    stmt->value = etho_parse_expression(p);
}

static void parse_wait(parser *p, ast_stmt *stmt) {
    if (accept_on_line(p, WORD_UNTIL)) {
        stmt->kind = STMT_WAIT_UNTIL;
        parse_value(p, stmt);
    } else if (accept_on_line(p, WORD_FOR)) {
        stmt->kind = STMT_WAIT_FOR;
        stmt->name = parse_name_on_line(p, "the name of an event");
        stmt->fields = etho_parse_fields(p);
        if (accept_on_line(p, WORD_WHERE)) parse_value(p, stmt);
        if (p->last.start != stmt->name.at.start) stmt->flags = FLAG_BINDS;
    } else {
        stmt->duration = etho_parse_duration(p);
    }
}

/* After `reactive` or `shuffle`. */
static void parse_order(parser *p, ast_stmt *stmt) {
    bool shuffles = stmt->kind == STMT_SHUFFLE_SEQUENCE;
    if (accept_word(p, WORD_FALLBACK))
        stmt->kind = shuffles ? STMT_SHUFFLE_FALLBACK : STMT_REACTIVE_FALLBACK;
    else if (!accept_word(p, WORD_SEQUENCE))
        etho_parse_expected(p, "'sequence' or 'fallback'", (const word[]){WORD_SEQUENCE, WORD_FALLBACK, NOT_A_WORD});
    if (shuffles) stmt->arguments = etho_parse_arguments(p);
    parse_any_children(p, stmt);
}

static void parse_parallel(parser *p, ast_stmt *stmt) {
    if (accept_word(p, WORD_ALL))
        stmt->flags = FLAG_ALL;
    else if (accept_word(p, WORD_ANY))
        stmt->flags = FLAG_ANY;
    else if (at(p, TOKEN_OPEN_BRACE))
        etho_parse_expected(p, "'all', 'any' or a number after 'parallel'", NULL);
    else
        parse_value(p, stmt);
    parse_any_children(p, stmt);
}

static void parse_for(parser *p, ast_stmt *stmt) {
    stmt->name = etho_parse_name(p, "a name, as in 'for i in 0..3'");
    etho_parse_word(p, WORD_IN);
    stmt->value = etho_parse_value(p);
    if (accept(p, TOKEN_RANGE)) {
        stmt->kind = STMT_FOR_RANGE;
        stmt->limit = etho_parse_expression(p);
    } else {
        stmt->value = etho_parse_loop_query(p, stmt->name, stmt->value);
    }
    parse_body(p, stmt);
}

static void parse_timeout(parser *p, ast_stmt *stmt) {
    stmt->duration = etho_parse_duration(p);
    parse_body_and_else(p, stmt);
}

static void parse_cooldown(parser *p, ast_stmt *stmt) {
    if (at(p, TOKEN_NAME) && p->second.kind == TOKEN_COLON) {
        stmt->name = etho_parse_name(p, "a name for the cooldown");
        accept(p, TOKEN_COLON);
    }
    parse_timeout(p, stmt);
}

static void parse_once(parser *p, ast_stmt *stmt) {
    if (continues_with(&p->now, TOKEN_NAME)) stmt->name = etho_parse_label(p, "a name");
    parse_body(p, stmt);
}

static void parse_do(parser *p, ast_stmt *stmt) {
    parse_body(p, stmt);
    etho_parse_word(p, WORD_FINALLY);
    stmt->otherwise = etho_parse_block(p);
}

static void parse_chance(parser *p, ast_stmt *stmt) {
    parse_value(p, stmt);
    parse_body_and_else(p, stmt);
}

static void parse_goto(parser *p, ast_stmt *stmt) { stmt->name = parse_name_on_line(p, "the name of a state"); }

static void parse_send(parser *p, ast_stmt *stmt) {
    stmt->name = parse_name_on_line(p, "the name of an event");
    stmt->arguments = etho_parse_arguments(p);
    (void)ARENA_PUSH(p->in.memory, p->in.file->sends, stmt);
    etho_parse_word(p, WORD_TO);
    if (continues_with(&p->second, TOKEN_NAME) && accept_word(p, WORD_ALL)) stmt->flags = FLAG_ALL;
    stmt->target = etho_parse_value(p);
    if (stmt->flags && stmt->target->kind != AST_NAME)
        etho_parse_fail(p, stmt->target->at, "expected the name of a kind after 'all'");
}

static void parse_clone(parser *p, ast_stmt *stmt) {
    stmt->arguments = etho_parse_arguments(p);
    if (accept_on_line(p, WORD_AS)) stmt->target = etho_parse_place(p);
}

/* Only what follows it tells a count from the kind, so either is first read as an expression. */
static void parse_spawn(parser *p, ast_stmt *stmt) {
    ast_expr *first = etho_parse_value(p);
    bool is_count = continues_with(&p->now, TOKEN_NAME) && p->now.word != WORD_AS;
    if (is_count || (first->kind != AST_NAME && first->kind != AST_CALL)) {
        stmt->value = first;
        stmt->name = parse_name_on_line(p, "the name of a kind");
        parse_clone(p, stmt);
        return;
    }
    stmt->name = first->name;
    stmt->arguments = first->arguments;
    if (accept_on_line(p, WORD_AS)) stmt->target = etho_parse_place(p);
}

static void parse_destroy(parser *p, ast_stmt *stmt) {
    if (at(p, TOKEN_OPEN_PAREN) && !p->now.starts_line && p->second.kind == TOKEN_CLOSE_PAREN)
        etho_parse_arguments(p);
    else if (!at_statement_end(p))
        stmt->target = etho_parse_value(p);
}

static void parse_attach(parser *p, ast_stmt *stmt) {
    stmt->name = parse_name_on_line(p, "the name of a behaviour");
    stmt->arguments = etho_parse_arguments(p);
    if (accept_on_line(p, WORD_TO)) stmt->target = etho_parse_value(p);
}

static void parse_detach(parser *p, ast_stmt *stmt) {
    stmt->name = parse_name_on_line(p, "the name of a behaviour");
    if (accept_on_line(p, WORD_FROM)) stmt->target = etho_parse_value(p);
}

static void parse_claim(parser *p, ast_stmt *stmt) {
    stmt->target = etho_parse_value(p);
    parse_body_and_else(p, stmt);
}

static void parse_take(parser *p, ast_stmt *stmt) {
    parse_value(p, stmt);
    etho_parse_word(p, WORD_FROM);
    parse_claim(p, stmt);
}

static void parse_fill(parser *p, ast_stmt *stmt) {
    stmt->name = parse_name_on_line(p, "the name of a field");
    if (!accept_equals(p)) etho_parse_expected(p, "'=' and a value", NULL);
    stmt->value = etho_parse_expression(p);
    if (accept_on_line(p, WORD_WHERE)) stmt->limit = etho_parse_condition(p);
}

static void parse_draw(parser *p, ast_stmt *stmt) {
    stmt->name = parse_name_on_line(p, "what to draw, as in 'draw circle(pos, 1)'");
    stmt->arguments = etho_parse_arguments(p);
}

static void parse_nothing(parser *p, ast_stmt *stmt) { (void)p, (void)stmt; }

/* By first word. `parse_rest` may refine the kind. */
static const struct form {
    ast_stmt_kind kind;
    void (*parse_rest)(parser *p, ast_stmt *stmt);
} forms[WORD_COUNT] = {
    [WORD_ATTACH] = {STMT_ATTACH, parse_attach},
    [WORD_BREAK] = {STMT_BREAK, parse_nothing},
    [WORD_CHANCE] = {STMT_CHANCE, parse_chance},
    [WORD_CHECK] = {STMT_CHECK, parse_value},
    [WORD_CHOOSE] = {STMT_CHOOSE, etho_parse_choose},
    [WORD_CIRCUIT] = {STMT_CIRCUIT, etho_parse_circuit},
    [WORD_CLAIM] = {STMT_CLAIM, parse_claim},
    [WORD_CLONE] = {STMT_CLONE, parse_clone},
    [WORD_COOLDOWN] = {STMT_COOLDOWN, parse_cooldown},
    [WORD_DESTROY] = {STMT_DESTROY, parse_destroy},
    [WORD_DETACH] = {STMT_DETACH, parse_detach},
    [WORD_DO] = {STMT_DO, parse_do},
    [WORD_DRAW] = {STMT_DRAW, parse_draw},
    [WORD_FILL] = {STMT_FILL, parse_fill},
    [WORD_HALT] = {STMT_HALT, parse_nothing},
    [WORD_RESUME] = {STMT_RESUME, parse_nothing},
    [WORD_FAIL] = {STMT_FAIL, parse_nothing},
    [WORD_FALLBACK] = {STMT_FALLBACK, parse_any_children},
    [WORD_FOR] = {STMT_FOR_EACH, parse_for},
    [WORD_GOTO] = {STMT_GOTO, parse_goto},
    [WORD_GUARD] = {STMT_GUARD, parse_value_and_body},
    [WORD_IDLE] = {STMT_IDLE, parse_nothing},
    [WORD_IF] = {STMT_IF, etho_parse_if},
    [WORD_INVERT] = {STMT_INVERT, parse_body},
    [WORD_LET] = {STMT_LET, parse_let},
    [WORD_LOG] = {STMT_LOG, parse_value},
    [WORD_LOOP] = {STMT_LOOP, parse_body},
    [WORD_MACHINE] = {STMT_MACHINE, etho_parse_machine},
    [WORD_ONCE] = {STMT_ONCE, parse_once},
    [WORD_PARALLEL] = {STMT_PARALLEL, parse_parallel},
    [WORD_RACE] = {STMT_RACE, parse_any_children},
    [WORD_REACTIVE] = {STMT_REACTIVE_SEQUENCE, parse_order},
    [WORD_REPEAT] = {STMT_REPEAT, parse_value_and_body},
    [WORD_RETRY] = {STMT_RETRY, parse_value_and_body},
    [WORD_SELECT] = {STMT_SELECT, etho_parse_select},
    [WORD_SEND] = {STMT_SEND, parse_send},
    [WORD_SEQUENCE] = {STMT_BLOCK, parse_any_children},
    [WORD_SHUFFLE] = {STMT_SHUFFLE_SEQUENCE, parse_order},
    [WORD_SPAWN] = {STMT_SPAWN, parse_spawn},
    [WORD_SUCCEED] = {STMT_SUCCEED, parse_nothing},
    [WORD_TAKE] = {STMT_TAKE, parse_take},
    [WORD_TIMELINE] = {STMT_TIMELINE, etho_parse_timeline},
    [WORD_TIMEOUT] = {STMT_TIMEOUT, parse_timeout},
    [WORD_TRY] = {STMT_TRY, parse_body},
    [WORD_UNTIL] = {STMT_UNTIL, parse_value_and_body},
    [WORD_UTILITY] = {STMT_UTILITY, etho_parse_utility},
    [WORD_WAIT] = {STMT_WAIT, parse_wait},
    [WORD_WHILE] = {STMT_WHILE, parse_value_and_body},
};

static void parse_assignment(parser *p, ast_stmt *stmt) {
    stmt->target = etho_parse_place(p);
    ast_operator extreme = accept_on_line(p, WORD_MAX)   ? OPERATOR_MAX
                           : accept_on_line(p, WORD_MIN) ? OPERATOR_MIN
                                                         : OPERATOR_NONE;
    stmt->op = (uint8_t)(extreme ? extreme : p->now.op);
    if (!(extreme ? accept_equals(p) : accept(p, TOKEN_ASSIGN))) etho_parse_expected(p, "'=' and a value", NULL);
    stmt->value = etho_parse_expression(p);
}

static void parse_call(parser *p, ast_stmt *stmt) {
    stmt->name = etho_parse_name(p, "a statement");
    stmt->arguments = etho_parse_arguments(p);
    if (!continues_with(&p->now, TOKEN_OPEN_BRACE)) return;
    stmt->flags = FLAG_BRACES;
    parse_any_children(p, stmt);
}

bool etho_starts_statement(word first) { return forms[first].parse_rest; }

ast_stmt *etho_parse_statement(parser *p) {
    if (at(p, TOKEN_OPEN_BRACE)) return etho_parse_block(p);
    const struct form *form = &forms[p->now.word];
    ast_stmt *stmt = etho_new_statement(p, form->kind);
    if (etho_at_assignment(p)) {
        stmt->kind = STMT_ASSIGN;
        parse_assignment(p, stmt);
    } else if (form->parse_rest && !(form->kind >= STMT_FILL && continues_with(&p->second, TOKEN_OPEN_PAREN))) {
        advance(p);
        form->parse_rest(p, stmt);
    } else if (at(p, TOKEN_NAME) && continues_with(&p->second, TOKEN_OPEN_PAREN)) {
        stmt->kind = STMT_CALL;
        parse_call(p, stmt);
    } else {
        etho_reject_statement(p);
    }
    return etho_end_statement(p, stmt);
}

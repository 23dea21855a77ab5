#include "syntax/parser.h"

/* Starts a line that has to begin with `first`. */
static ast_stmt *start_line(parser *p, ast_stmt_kind kind, word first, const char *expected) {
    ast_stmt *stmt = etho_new_statement(p, kind);
    if (!accept_word(p, first)) etho_parse_expected(p, expected, (const word[]){first, NOT_A_WORD});
    return stmt;
}

static ast_stmt *end_with_body(parser *p, ast_stmt *stmt) {
    stmt->body = etho_parse_block(p);
    return etho_end_statement(p, stmt);
}

static void parse_guard(parser *p, ast_stmt *branch) {
    if (accept_word(p, WORD_LET)) {
        branch->name = etho_parse_name(p, "a name for the reference");
        if (!accept_equals(p)) etho_parse_expected(p, "'='", NULL);
        branch->value = etho_parse_expression(p);
    } else {
        branch->value = etho_parse_condition(p);
    }
}

void etho_parse_if(parser *p, ast_stmt *stmt) {
    ast_stmt **tail = &stmt->children;
    do {
        ast_stmt *branch = etho_new_statement(p, STMT_BRANCH);
        branch->at = p->last;
        parse_guard(p, branch);
        APPEND(tail, end_with_body(p, branch));
        stmt->child_count++;
        if (!accept_word(p, WORD_ELSE)) return;
    } while (accept_word(p, WORD_IF));
    stmt->otherwise = etho_parse_block(p);
}

static ast_stmt *parse_when(parser *p) {
    ast_stmt *branch = start_line(p, STMT_BRANCH, WORD_WHEN, "'when' or 'else' inside 'select'");
    parse_guard(p, branch);
    if (accept_word(p, WORD_LATCH)) branch->flags = FLAG_LATCH;
    return end_with_body(p, branch);
}

void etho_parse_select(parser *p, ast_stmt *stmt) {
    ast_stmt **tail = &stmt->children;
    for (braces list = etho_braces_open(p, HOLDS_STATEMENTS); etho_braces_next(p, &list);) {
        if (stmt->otherwise) etho_parse_fail(p, p->now.at, "'else' must be the last branch of a 'select'");
        bool is_else = at_word(p, WORD_ELSE);
        ast_stmt *branch = is_else ? etho_parse_else(p) : parse_when(p);
        if (!etho_braces_keep(p, &list)) continue;
        if (is_else)
            stmt->otherwise = branch;
        else
            APPEND(tail, branch), stmt->child_count++;
    }
}

static ast_stmt *parse_score(parser *p) {
    ast_stmt *branch = start_line(p, STMT_BRANCH, WORD_SCORE, "'score' inside 'utility'");
    branch->value = etho_parse_value(p);
    return end_with_body(p, branch);
}

void etho_parse_utility(parser *p, ast_stmt *stmt) {
    stmt->arguments = etho_parse_arguments(p);
    etho_parse_children(p, stmt, parse_score);
}

static ast_stmt *parse_choice(parser *p) {
    if (!at_word(p, WORD_WEIGHT) || etho_at_assignment(p)) return etho_parse_statement(p);
    ast_stmt *choice = etho_new_statement(p, STMT_WEIGHT);
    advance(p);
    choice->value = etho_parse_value(p);
    return end_with_body(p, choice);
}

void etho_parse_choose(parser *p, ast_stmt *stmt) { etho_parse_children(p, stmt, parse_choice); }

static ast_stmt *parse_entry(parser *p) {
    ast_stmt *entry = start_line(p, STMT_AT, WORD_AT, "'at' inside 'timeline'");
    entry->duration = etho_parse_duration(p);
    if (accept_word(p, WORD_EVERY)) {
        entry->period = etho_parse_duration(p);
        if (accept_word(p, WORD_TIMES)) entry->value = etho_parse_value(p);
    } else if (at_word(p, WORD_TIMES)) {
        etho_parse_fail(p, p->now.at, "'times' needs an 'every' before it, as in 'at 0s every 1s times 3'");
    }
    return end_with_body(p, entry);
}

void etho_parse_timeline(parser *p, ast_stmt *stmt) { etho_parse_children(p, stmt, parse_entry); }

static ast_stmt *parse_register(parser *p) {
    ast_stmt *stmt = etho_new_statement(p, STMT_REGISTER);
    advance(p);
    stmt->name = etho_parse_name(p, "a name for the block");
    stmt->type = etho_parse_annotation(p);
    if (accept_equals(p)) stmt->value = etho_parse_expression(p);
    return etho_end_statement(p, stmt);
}

static ast_stmt *parse_circuit_line(parser *p) {
    if (at_word(p, WORD_BLOCK) && continues_with(&p->second, TOKEN_NAME)) return parse_register(p);
    if (!at_word(p, WORD_LET) && !etho_at_assignment(p))
        etho_parse_expected(p, "'block', 'let' or an assignment inside 'circuit'",
                            (const word[]){WORD_BLOCK, WORD_LET, NOT_A_WORD});
    if (p->failed) return &p->spare.stmt;
    ast_stmt *line = etho_parse_statement(p);
    if (line->op)
        etho_parse_fail(p, line->at, "a circuit drives with a plain '=', not '%s='", etho_operator_text(line->op));
    return line;
}

void etho_parse_circuit(parser *p, ast_stmt *stmt) { etho_parse_children(p, stmt, parse_circuit_line); }

static ast_stmt *parse_transition(parser *p) {
    ast_stmt *line = etho_new_statement(p, STMT_TRANSITION);
    advance(p);
    line->value = etho_parse_condition(p);
    if (!accept(p, TOKEN_ARROW)) etho_parse_expected(p, "'->' and the state to go to", NULL);
    if (accept_word(p, WORD_SUCCEED))
        line->flags = FLAG_SUCCEED;
    else if (accept_word(p, WORD_FAIL))
        line->flags = FLAG_FAIL;
    else
        line->name = etho_parse_label(p, "the name of a state");
    return etho_end_statement(p, line);
}

/* The `when` lines go to `owner`, all others to `holder`. */
static void parse_with_transitions(parser *p, ast_stmt *owner, ast_stmt *holder, statement_parser *parse_other) {
    ast_stmt **transitions = &owner->transitions, **others = &holder->children;
    for (braces list = etho_braces_open(p, HOLDS_STATEMENTS); etho_braces_next(p, &list);) {
        bool is_transition = at_word(p, WORD_WHEN) && !etho_at_assignment(p);
        ast_stmt *line = is_transition ? parse_transition(p) : parse_other(p);
        if (!etho_braces_keep(p, &list)) continue;
        if (is_transition)
            APPEND(transitions, line);
        else
            APPEND(others, line), holder->child_count++;
    }
}

static ast_stmt *parse_state(parser *p) {
    ast_stmt *state = start_line(p, STMT_STATE, WORD_STATE, "'state' or 'when' inside 'machine'");
    state->name = etho_parse_label(p, "a name for the state");
    state->body = etho_new_statement(p, STMT_BLOCK);
    parse_with_transitions(p, state, state->body, etho_parse_statement);
    etho_end_statement(p, state->body);
    return etho_end_statement(p, state);
}

void etho_parse_machine(parser *p, ast_stmt *stmt) {
    size_t errors_before = p->in.errors->error_count;
    parse_with_transitions(p, stmt, stmt, parse_state);
    if (stmt->children) return;
    if (p->in.errors->error_count == errors_before) etho_parse_fail(p, stmt->at, "a machine needs at least one state");
    p->failed = true;
}

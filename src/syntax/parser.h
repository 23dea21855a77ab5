/* What the parts of the parser share.
 *
 * An error sets `failed`. From then on nothing matches and nothing more is reported, so a rule can be written straight
 * down with no checks. The nearest list of statements or declarations then drops its item, skips to the next and goes
 * on. Refused memory works alike: nodes are replaced by spares, the lexer ends, and the tree is thrown away. */
#ifndef ETHO_SYNTAX_PARSER_H
#define ETHO_SYNTAX_PARSER_H

#include "syntax/lexer.h"
#include "syntax/parse.h"

typedef struct parser {
    lexer in;
    token now, second, third;
    span last; /* Of the token before `now`. */
    token_kind last_kind;
    bool failed;
    unsigned nesting;
    node_allowance *nodes;
    span floor_divide;      /* The first `//` of this statement, which may have been meant as a comment. */
    span misaligned_brace;  /* The first `{` of this declaration whose `}` stands too far left. */
    bool reported_unclosed; /* In this declaration. */
    struct {
        ast_expr expr;
        ast_stmt stmt;
        ast_decl decl;
        ast_type type;
        ast_item item;
        ast_argument argument;
        ast_parameter parameter;
        ast_duration duration;
        ast_query query;
    } spare;
} parser;

/* Past the allowance this reports an error, mutes later ones and ends the lexer. */
void etho_parse_count(parser *p, size_t nodes);

static inline void *node_or_spare(parser *p, void *spare, size_t size) {
    etho_parse_count(p, 1);
    void *node = etho_arena_take(p->in.memory, size);
    if (!node) p->failed = true;
    return node ? node : spare;
}
#define NEW_NODE(p, sort) ((ast_##sort *)node_or_spare(p, &(p)->spare.sort, sizeof(ast_##sort)))

/* `tail` points at the list's last link. */
#define APPEND(tail, node) (*(tail) = (node), (tail) = &(*(tail))->next)

static inline void advance(parser *p) {
    p->last = p->now.at;
    p->last_kind = p->now.kind;
    p->now = p->second;
    p->second = p->third;
    etho_lexer_next(&p->in, &p->third);
}

static inline bool at(const parser *p, token_kind kind) { return p->now.kind == kind && !p->failed; }
static inline bool at_word(const parser *p, word which) { return p->now.word == which && !p->failed; }
static inline bool continues_with(const token *next, token_kind kind) {
    return next->kind == kind && !next->starts_line;
}
static inline bool touches(span first, span second) { return first.start + first.length == second.start; }
static inline span since(const parser *p, span start) { return span_join(start, p->last); }

static inline bool advance_if(parser *p, bool matches) {
    matches = matches && !p->failed;
    if (matches) advance(p);
    return matches;
}

static inline bool accept(parser *p, token_kind kind) { return advance_if(p, p->now.kind == kind); }
static inline bool accept_word(parser *p, word which) { return advance_if(p, p->now.word == which); }
static inline bool accept_equals(parser *p) { return advance_if(p, p->now.kind == TOKEN_ASSIGN && !p->now.op); }
/* For an optional part that could also start the next statement. */
static inline bool accept_on_line(parser *p, word which) { return !p->now.starts_line && accept_word(p, which); }

static inline bool at_statement_end(const parser *p) {
    return p->now.starts_line || p->now.kind == TOKEN_SEMICOLON || p->now.kind == TOKEN_CLOSE_BRACE ||
           p->now.kind == TOKEN_END;
}

/* parser.c: errors, names and brackets. */
void etho_parse_fail(parser *p, span where, const char *format, ...) PRINTF_LIKE(3, 4);
/* "expected <what>, found ...", offering the nearest of `words`, which ends with NOT_A_WORD and may be NULL. */
void etho_parse_expected(parser *p, const char *what, const word *words);
void etho_parse_word(parser *p, word which);
/* Any word: for enum members, states, fields after a dot. */
ast_name etho_parse_label(parser *p, const char *what);
/* Any word that is not reserved. */
ast_name etho_parse_name(parser *p, const char *what);
/* Counts a level of nesting, which the caller takes off again. Fails past the limit. */
void etho_parse_descend(parser *p);
/* Takes the `)` or `]` that matches `opener`. */
void etho_parse_close(parser *p, const token *opener);
/* For `while`, after a `(` or `[`: takes a comma or the closing bracket, and tells whether an item follows. */
bool etho_parse_more(parser *p, const token *opener);

/* braces.c: lists of statements or declarations, and recovery. */
typedef enum brace_content { HOLDS_DECLARATIONS, HOLDS_MEMBERS, HOLDS_STATEMENTS } brace_content;
typedef struct braces {
    brace_content content;
    bool is_open;
    token opener;
    uint32_t item_start;
} braces;
braces etho_braces_open(parser *p, brace_content content);
/* For `while`: whether an item follows. If not, it has taken the `}`. */
bool etho_braces_next(parser *p, braces *list);
/* After each item: whether it is sound. If not, the rest of it has been skipped. */
bool etho_braces_keep(parser *p, const braces *list);
/* Whether the name at hand starts an assignment, whatever word it is. */
bool etho_at_assignment(const parser *p);

/* expressions.c */
ast_expr *etho_parse_expression(parser *p);
/* An expression that starts on the line of the word before it. */
ast_expr *etho_parse_value(parser *p);
ast_expr *etho_parse_condition(parser *p);
/* A name with any `.member` and `[index]` after it. */
ast_expr *etho_parse_place(parser *p);
/* NULL if no `(` follows on this line. */
ast_argument *etho_parse_arguments(parser *p);
/* The reach and `where` of a `for` over agents, or `population` itself if neither follows. */
ast_expr *etho_parse_loop_query(parser *p, ast_name variable, ast_expr *population);
/* An expression that ends before a comparison, such as the `>` of a list's type. */
ast_expr *etho_parse_sum(parser *p);

/* types.c */
ast_duration *etho_parse_duration(parser *p);
/* `: type`, or NULL. */
ast_type *etho_parse_annotation(parser *p);
ast_type *etho_parse_type(parser *p);

/* statements.c */
typedef ast_stmt *statement_parser(parser *p);
ast_stmt *etho_new_statement(parser *p, ast_stmt_kind kind);
ast_stmt *etho_end_statement(parser *p, ast_stmt *stmt);
bool etho_starts_statement(word first);
ast_stmt *etho_parse_statement(parser *p);
ast_stmt *etho_parse_block(parser *p);
/* `else { }`, or NULL. */
ast_stmt *etho_parse_else(parser *p);
void etho_parse_children(parser *p, ast_stmt *parent, statement_parser *parse_child);
/* The names in `Event(a, b)`; NULL if no `(` follows on this line. */
ast_item *etho_parse_fields(parser *p);

/* rejections.c: each reports the token at hand. */
void etho_reject_statement(parser *p);
void etho_reject_member(parser *p);

/* composites.c: statements whose braces hold lines of their own sort. Each starts after its first word. */
void etho_parse_select(parser *p, ast_stmt *stmt);
void etho_parse_utility(parser *p, ast_stmt *stmt);
void etho_parse_choose(parser *p, ast_stmt *stmt);
void etho_parse_timeline(parser *p, ast_stmt *stmt);
void etho_parse_circuit(parser *p, ast_stmt *stmt);
void etho_parse_machine(parser *p, ast_stmt *stmt);
void etho_parse_if(parser *p, ast_stmt *stmt);

#endif

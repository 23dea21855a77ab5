/* The words and marks that source is made of. */
#ifndef ETHO_SYNTAX_TOKEN_H
#define ETHO_SYNTAX_TOKEN_H

#include "syntax/tree.h"

/* clang-format off */
/* Those up to TRUE are reserved. The others mean something only in their place, and are plain names elsewhere. */
#define WORDS(X) \
    X(AND, "and") X(ELSE, "else") X(FALSE, "false") X(IF, "if") \
    X(LET, "let") X(NONE, "none") X(NOT, "not") X(OR, "or") \
    X(TRUE, "true") X(ACTION, "action") X(AGENT, "agent") X(ALL, "all") \
    X(ANY, "any") X(AS, "as") X(AT, "at") X(ATTACH, "attach") \
    X(BEHAVIOUR, "behaviour") X(BLOCK, "block") X(BREAK, "break") X(CHANCE, "chance") \
    X(CHECK, "check") X(CHOOSE, "choose") X(CIRCUIT, "circuit") X(CLAIM, "claim") \
    X(CLONE, "clone") X(COMPOSITE, "composite") X(CONDITION, "condition") X(CONST, "const") \
    X(COOLDOWN, "cooldown") X(DECORATOR, "decorator") X(DESTROY, "destroy") X(DETACH, "detach") \
    X(DO, "do") X(DRAW, "draw") X(ENUM, "enum") X(EVENT, "event") \
    X(EVERY, "every") X(EXTERN, "extern") X(FAIL, "fail") X(FALLBACK, "fallback") \
    X(FINALLY, "finally") X(FOR, "for") X(FROM, "from") X(FUNC, "func") \
    X(GOTO, "goto") X(GUARD, "guard") X(HAS, "has") X(IDLE, "idle") \
    X(IN, "in") X(INSTANT, "instant") X(INVERT, "invert") X(IS, "is") \
    X(LATE, "late") X(LATCH, "latch") X(LAYER, "layer") X(LIST, "list") \
    X(LIVE, "live") X(LOG, "log") X(LOOP, "loop") X(MACHINE, "machine") \
    X(MANUAL, "manual") X(MAX, "max") X(MERGED, "merged") X(MIN, "min") \
    X(MS, "ms") X(NEEDS, "needs") X(ON, "on") X(ONCE, "once") \
    X(PARALLEL, "parallel") X(RACE, "race") X(RATE, "rate") X(REACTIVE, "reactive") \
    X(REF, "ref") X(REPEAT, "repeat") X(RETRY, "retry") X(RULE, "rule") \
    X(S, "s") X(SCORE, "score") X(SECOND, "second") X(SECONDS, "seconds") \
    X(SELECT, "select") X(SEND, "send") X(SEQUENCE, "sequence") X(SHUFFLE, "shuffle") \
    X(SPAWN, "spawn") X(START, "start") X(STATE, "state") X(SUCCEED, "succeed") \
    X(TAKE, "take") X(THEN, "then") X(TICK, "tick") X(TICKS, "ticks") \
    X(TIMELINE, "timeline") X(TIMEOUT, "timeout") X(TIMES, "times") X(TO, "to") \
    X(TREE, "tree") X(TRY, "try") X(UNTIL, "until") X(USE, "use") \
    X(UTILITY, "utility") X(VAR, "var") X(WAIT, "wait") X(WAS, "was") X(WEIGHT, "weight") \
    X(WHEN, "when") X(WHERE, "where") X(WHILE, "while") X(WORLD, "world") \
    X(BY, "by") X(CELL, "cell") X(FIELD, "field") X(FILL, "fill") \
    X(HALT, "halt") X(OF, "of") X(RESUME, "resume") X(SIZE, "size") \
    X(TOUCHING, "touching") X(WITHIN, "within") X(WRAP, "wrap")
/* clang-format on */

#define AS_WORD(id, text) WORD_##id,
typedef enum word { NOT_A_WORD, WORDS(AS_WORD) WORD_COUNT, LAST_RESERVED_WORD = WORD_TRUE } word;
#undef AS_WORD

typedef enum token_kind {
    TOKEN_END,
    TOKEN_BAD, /* Its text says what is wrong. It is reported only if the parser gets to it. */
    TOKEN_NAME,
    TOKEN_INT,
    TOKEN_DECIMAL,
    TOKEN_TEXT,        /* "a" */
    TOKEN_TEXT_HEAD,   /* "a{ */
    TOKEN_TEXT_MIDDLE, /* }a{ */
    TOKEN_TEXT_TAIL,   /* }a" */
    TOKEN_OPERATOR,
    TOKEN_ASSIGN, /* `=`, or `+=` and the like. */
    TOKEN_OPEN_PAREN,
    TOKEN_CLOSE_PAREN,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_SEMICOLON,
    TOKEN_DOT,
    TOKEN_RANGE,
    TOKEN_ARROW
} token_kind;

typedef struct token {
    uint8_t kind;     /* token_kind */
    uint8_t word;     /* word */
    uint8_t op;       /* ast_operator */
    bool starts_line; /* A line end that counts, one outside ( ) and [ ], comes before it. */
    uint32_t indent;  /* Of its line. */
    span at;
    uint32_t first_comment, comment_count; /* Those since the token before. */
    const char *text;                      /* Of a name, a number or a piece of text. */
} token;

const char *etho_word_text(word which);

#endif

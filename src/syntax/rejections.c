/* What to say of something that is no statement, or no member. */
#include <string.h>

#include "base/nearest.h"
#include "syntax/parser.h"

static const char *advice_for(const char *first_word) {
    static const char *const advice[][2] = {
        {"var", "'var' declares a member of an agent; for a local, write 'let'"},
        {"else", "this 'else' follows nothing that can have one"},
        {"elif", "write 'else if'"},
        {"elseif", "write 'else if'"},
        {"finally", "'finally' must follow 'do { }'"},
        {"when", "'when' belongs directly inside 'select', 'machine' or 'state'; elsewhere write 'if'"},
        {"score", "'score' belongs directly inside 'utility'"},
        {"weight", "'weight' belongs directly inside 'choose'"},
        {"state", "'state' belongs directly inside 'machine'"},
        {"at", "'at' belongs directly inside 'timeline'"},
        {"block", "'block' belongs directly inside 'circuit'"},
        {"on", "a handler belongs directly inside an agent, a behaviour or the world"},
        {"every", "repeat with 'loop { wait 1s }', or in a timeline with 'at 0s every 1s { }'"},
        {"selector", "write 'fallback' to try children in turn, or 'select' to choose by conditions"},
        {"switch", "there is no 'switch'; write 'select' or 'if'"},
        {"return", "there is no 'return'; a statement ends with 'succeed' or 'fail'"},
        {"continue", "there is no 'continue'; put the rest of the round inside an 'if'"},
        {"print", "there is no 'print'; write 'log'"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (!strcmp(first_word, advice[i][0])) return advice[i][1];
    return NULL;
}

static const char *nearest_statement_word(const char *wrong) {
    nearest search = etho_nearest_start(wrong);
    for (word which = NOT_A_WORD; which < WORD_COUNT; which++)
        if (etho_starts_statement(which)) etho_nearest_offer(&search, etho_word_text(which));
    etho_nearest_offer(&search, "else");
    return etho_nearest_best(&search);
}

static void reject_name(parser *p) {
    const char *name = p->now.text, *advice = advice_for(name), *meant = nearest_statement_word(name);
    if (p->second.kind == TOKEN_BAD && !meant) {
        advance(p);
        etho_parse_expected(p, "'=' and a value", NULL);
    } else if (continues_with(&p->second, TOKEN_OPERATOR) && !advice) {
        etho_parse_fail(p, p->second.at, "a value is not a statement; assign with '=', or test with 'check'");
    } else if (advice) {
        etho_parse_fail(p, p->now.at, "%s", advice);
    } else if (meant && !(name[0] >= 'A' && name[0] <= 'Z' && !continues_with(&p->second, TOKEN_NAME))) {
        etho_error_suggest(p->in.errors, p->now.at, meant, "unknown statement '%s'", name);
        p->failed = true;
    } else {
        etho_parse_fail(p, p->now.at, "unknown statement '%s'; a call needs brackets, as in %s()", name, name);
    }
}

void etho_reject_statement(parser *p) {
    if (at(p, TOKEN_OPERATOR) || at_word(p, WORD_AND) || at_word(p, WORD_OR))
        etho_parse_fail(p, p->now.at,
                        "a statement cannot start with an operator; to continue a line, end it with the operator");
    else if (at(p, TOKEN_NAME))
        reject_name(p);
    else
        etho_parse_expected(p, "a statement", NULL);
}

void etho_reject_member(parser *p) {
    static const word first_words[] = {WORD_VAR,      WORD_ON,      WORD_TREE,    WORD_HAS,  WORD_RULE, WORD_MANUAL,
                                       WORD_TIMELINE, WORD_CIRCUIT, WORD_MACHINE, WORD_RATE, NOT_A_WORD};
    if (at_word(p, WORD_CONST) || at_word(p, WORD_FUNC))
        etho_parse_fail(p, p->now.at, "a %s belongs at the top level of a file; move it out of these braces",
                        p->now.text);
    else if (at(p, TOKEN_NAME) && continues_with(&p->second, TOKEN_ASSIGN) && !p->second.op)
        etho_parse_fail(p, p->now.at, "declare it with 'var %s', or assign it inside a handler or a tree", p->now.text);
    else if (at_word(p, WORD_STATE))
        etho_parse_fail(p, p->now.at, "'state' belongs directly inside 'machine'");
    else if (at_word(p, WORD_AT) || at_word(p, WORD_EVERY))
        etho_parse_fail(p, p->now.at, "this belongs in a timeline, as in 'timeline { at 0s every 1s { } }'");
    else
        etho_parse_expected(p, "a member such as 'var', 'on tick' or 'tree'", first_words);
}

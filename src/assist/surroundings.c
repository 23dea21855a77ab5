#include "assist/surroundings.h"

#include "assist/glossary.h"

static token_kind kind_at(const reading *in, size_t i) { return in->list.tokens.items[i].kind; }

static bool starts_item(const reading *in, size_t i) {
    if (!i || in->roles[i] & ROLE_STARTS_ITEM) return true;
    token_kind before = kind_at(in, i - 1);
    if (before == TOKEN_OPEN_BRACE || before == TOKEN_CLOSE_BRACE || before == TOKEN_SEMICOLON) return true;
    bool has_parsed = in->roles[i] || kind_at(in, i) == TOKEN_OPEN_BRACE;
    return in->list.tokens.items[i].starts_line && !has_parsed;
}

size_t etho_item_start(const reading *in, size_t i) {
    while (!starts_item(in, i)) i--;
    return i;
}

size_t etho_open_bracket(const reading *in, size_t i) {
    size_t closed = 0;
    for (size_t first = etho_item_start(in, i); i-- > first;) {
        token_kind kind = kind_at(in, i);
        closed += kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET;
        if ((kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET) && !closed--) return i;
    }
    return NO_TOKEN;
}

size_t etho_open_brace(const reading *in, size_t i) {
    for (size_t closed = 0; i-- > 0;) {
        closed += kind_at(in, i) == TOKEN_CLOSE_BRACE;
        if (kind_at(in, i) == TOKEN_OPEN_BRACE && !closed--) return i;
    }
    return NO_TOKEN;
}

word etho_brace_owner(const reading *in, size_t brace) { return keyword_at(in, etho_item_start(in, brace)); }

unsigned etho_item_places(const reading *in, size_t i) {
    size_t brace = etho_open_brace(in, i);
    if (brace == NO_TOKEN) return AS_DECLARATION;
    switch (etho_brace_owner(in, brace)) {
    case WORD_WORLD: return AS_MEMBER | AS_WORLD_MEMBER;
    case WORD_AGENT:
    case WORD_BEHAVIOUR: return AS_MEMBER;
    case WORD_ENUM: return 0;
    case WORD_SELECT: return IN_SELECT;
    case WORD_UTILITY: return IN_UTILITY;
    case WORD_TIMELINE: return IN_TIMELINE;
    case WORD_CIRCUIT: return IN_CIRCUIT;
    case WORD_MACHINE: return IN_MACHINE;
    case WORD_CHOOSE: return IN_CHOOSE | AS_STATEMENT;
    case WORD_STATE: return IN_STATE | AS_STATEMENT;
    default: return AS_STATEMENT;
    }
}

/* Decides what could be written at a place, from the tokens before it and what the compiler saw there. */
#include "assist/glossary.h"
#include "assist/offers.h"
#include "assist/surroundings.h"

typedef struct completer {
    offers found;
    reading in; /* The mended file. */
    const token *tokens;
    size_t at, item; /* The word's token, and the first of its statement. */
    indexed_code sees;
} completer;

static word word_before(const completer *it, size_t distance) {
    return it->at >= it->item + distance ? keyword_at(&it->in, it->at - distance) : NOT_A_WORD;
}

static bool is_spelt(const token *name, const char *text) {
    return name->kind == TOKEN_NAME && same_text(name->text, text);
}

static indexed_code innermost_code(const etho_analysis *a, uint32_t place) {
    indexed_code best = {.at.length = UINT32_MAX};
    for (size_t i = 0; i < a->index.code.count; i++) {
        const indexed_code *each = &a->index.code.items[i];
        if (place - each->at.start < each->at.length && each->at.length <= best.at.length) best = *each;
    }
    return best;
}

static const symbol *symbol_at(const completer *it, size_t i) {
    const named_thing *means = etho_meaning_at(it->found.of, it->tokens[i].at.start);
    return means && means->sort == NAMED_SYMBOL ? means->symbol : NULL;
}

/* The word is unknown, so the longest sound expression that ends there is what the dot follows. */
static value_type type_ending_with(const completer *it, const token *last) {
    const etho_analysis *a = it->found.of;
    for (size_t i = 0; i < a->typed.count; i++) {
        if (span_end(a->typed.items[i].at) == span_end(last->at)) return a->typed.items[i].type;
    }
    return (value_type){0};
}

static void after_dot(completer *it, size_t left) {
    const symbol *named = symbol_at(it, left);
    value_type type = type_ending_with(it, &it->tokens[left]);
    if (named && named->sort & TYPE_SYMBOLS) {
        etho_offer_parts(&it->found, named);
    } else if (type.sort) {
        etho_offer_parts_of_value(&it->found, type);
    } else if (it->tokens[left].word == WORD_WORLD) {
        etho_offer_parts(&it->found, symbols_of(it->found.of)->world);
        etho_offer_declared(&it->found, SYMBOL_FIELD);
        etho_offer_words(&it->found, OF_WORLD);
    } else if (is_spelt(&it->tokens[left], "self")) {
        etho_offer_seen(&it->found, it->sees.scope, SYMBOL_VARIABLE);
        etho_offer_words(&it->found, OF_AGENT);
    }
}

static void offer_states(completer *it) {
    size_t brace = etho_open_brace(&it->in, it->at);
    while (brace != NO_TOKEN && etho_brace_owner(&it->in, brace) != WORD_MACHINE)
        brace = etho_open_brace(&it->in, brace);
    for (size_t i = brace + 1, depth = brace != NO_TOKEN; depth && it->tokens[i].kind != TOKEN_END; i++) {
        depth += it->tokens[i].kind == TOKEN_OPEN_BRACE;
        depth -= it->tokens[i].kind == TOKEN_CLOSE_BRACE;
        const token *name = &it->tokens[i + 1];
        if (depth != 1 || keyword_at(&it->in, i) != WORD_STATE || name->kind != TOKEN_NAME) continue;
        etho_offer_term(
            &it->found,
            etho_term_of(it->found.of, &(named_thing){.sort = NAMED_STATE, .name = name->text, .declared = name->at}));
    }
}

static void offer_changeable(completer *it) {
    etho_offer_locals(&it->found, it->sees.locals);
    etho_offer_seen(&it->found, it->sees.scope, SYMBOL_VARIABLE);
}

static void offer_values(completer *it) {
    offer_changeable(it);
    etho_offer_declared(&it->found, SYMBOL_CONST | SYMBOL_FIELD | SYMBOL_FUNC | SYMBOL_ENUM);
    if (etho_item_places(&it->in, it->item) & (IN_CIRCUIT | AS_DECLARATION))
        etho_offer_declared(&it->found, SYMBOL_CIRCUIT);
    etho_offer_words(&it->found, AS_VALUE | AS_FUNCTION | AS_QUERY);
}

static void offer_types(completer *it) {
    etho_offer_words(&it->found, AS_TYPE);
    etho_offer_declared(&it->found, TYPE_SYMBOLS);
}

static void at_item_start(completer *it) {
    unsigned places = etho_item_places(&it->in, it->at);
    if (places & (AS_STATEMENT | IN_CIRCUIT)) offer_changeable(it);
    if (places & AS_STATEMENT) {
        etho_offer_seen(&it->found, it->sees.scope, STATEMENT_SYMBOLS);
        etho_offer_declared(&it->found, STATEMENT_SYMBOLS | SYMBOL_FIELD);
        etho_offer_host_nodes(&it->found);
    }
    etho_offer_words(&it->found, places);
}

/* The symbols that must follow the keyword before the word, or 0. */
static unsigned sorts_demanded(const completer *it) {
    switch (word_before(it, 1)) {
    case WORD_ON:
    case WORD_SEND: return SYMBOL_EVENT;
    case WORD_FOR: return word_before(it, 2) == WORD_WAIT ? SYMBOL_EVENT : 0;
    case WORD_IS: return SYMBOL_KIND;
    case WORD_ATTACH:
    case WORD_DETACH:
    case WORD_HAS:
    case WORD_NEEDS: return SYMBOL_BEHAVIOUR;
    case WORD_ALL: return AGENT_SYMBOLS;
    case WORD_IN: return etho_open_bracket(&it->in, it->at) == NO_TOKEN ? 0 : AGENT_SYMBOLS;
    case WORD_FILL: return SYMBOL_FIELD;
    default: return 0;
    }
}

static bool names_something_new(word before) {
    static const word words[] = {WORD_AGENT, WORD_BEHAVIOUR, WORD_BLOCK, WORD_CIRCUIT, WORD_CONST,
                                 WORD_ENUM,  WORD_EVENT,     WORD_FIELD, WORD_FOR,     WORD_FUNC,
                                 WORD_LET,   WORD_RULE,      WORD_STATE, WORD_TREE,    WORD_VAR};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (before == words[i]) return true;
    }
    return false;
}

static void after_keyword(completer *it, word before) {
    unsigned demanded = sorts_demanded(it);
    if (before == WORD_ON) etho_offer_words(&it->found, AS_MOMENT);
    if (demanded) {
        etho_offer_declared(&it->found, demanded);
    } else if (before == WORD_USE) {
        etho_offer_libraries(&it->found);
    } else if (before == WORD_DRAW) {
        etho_offer_words(&it->found, AS_FIGURE);
    } else if (before == WORD_GOTO) {
        offer_states(it);
    } else if (!names_something_new(before)) {
        etho_offer_declared(&it->found, before == WORD_SPAWN ? SYMBOL_KIND : before == WORD_IN ? AGENT_SYMBOLS : 0);
        offer_values(it);
    }
}

static bool declares_parameters(word first) {
    return first == WORD_EVENT || first == WORD_FUNC || first == WORD_TREE || first == WORD_CIRCUIT ||
           first == WORD_EXTERN;
}

static void at_argument_start(completer *it, size_t bracket) {
    const token *callee = &it->tokens[bracket - 1];
    const symbol *called = symbol_at(it, bracket - 1);
    word first = keyword_at(&it->in, it->item);
    bool is_outermost = etho_open_bracket(&it->in, bracket) == NO_TOKEN;
    if (called && called->declaration->name.at.start == callee->at.start) return;
    if (!called && (is_spelt(callee, "heard") || callee->word == WORD_HAS)) {
        etho_offer_declared(&it->found, callee->word ? SYMBOL_BEHAVIOUR : SYMBOL_EVENT);
        return;
    }
    if (called) etho_offer_parts(&it->found, called);
    bool takes_only_names = called && (called->members || (called->sort == SYMBOL_EVENT && first != WORD_SEND));
    if (!takes_only_names && !(is_outermost && bracket == it->item + 2 && declares_parameters(first))) offer_values(it);
}

/* Between a declaration's name and its `=`, a colon is followed by a type. In a call, it is followed by a value. */
static bool wants_type(const completer *it) {
    token_kind before = it->tokens[it->at - 1].kind;
    word first = keyword_at(&it->in, it->item);
    if (it->in.roles[it->at]) return it->in.roles[it->at] & ROLE_TYPE && before != TOKEN_COMMA && first != WORD_WHEN;
    if (before == TOKEN_ARROW) return first != WORD_WHEN;
    return before == TOKEN_COLON &&
           (declares_parameters(first) || (it->at == it->item + 3 && names_something_new(first)));
}

static void after_mark(completer *it, token_kind before) {
    size_t bracket = etho_open_bracket(&it->in, it->at);
    bool is_in_call = bracket != NO_TOKEN && bracket > it->item && it->tokens[bracket].kind == TOKEN_OPEN_PAREN;
    bool is_in_list_of_behaviours = keyword_at(&it->in, it->item) == WORD_HAS || it->in.roles[it->at] & ROLE_TYPE;
    if (before == TOKEN_DOT && it->at > 1)
        after_dot(it, it->at - 2);
    else if (wants_type(it))
        offer_types(it);
    else if (before == TOKEN_ARROW)
        offer_states(it);
    else if (is_in_call && (before == TOKEN_OPEN_PAREN || before == TOKEN_COMMA))
        at_argument_start(it, bracket);
    else if (before == TOKEN_COMMA && bracket == NO_TOKEN && is_in_list_of_behaviours)
        etho_offer_declared(&it->found, SYMBOL_BEHAVIOUR);
    else if (before != TOKEN_BAD)
        offer_values(it);
}

static bool ends_value(token_kind kind) {
    return kind == TOKEN_NAME || kind == TOKEN_INT || kind == TOKEN_DECIMAL || kind == TOKEN_TEXT ||
           kind == TOKEN_TEXT_TAIL || kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET;
}

static void offer_what_fits(completer *it) {
    word before = word_before(it, 1);
    bool is_literal = before == WORD_TRUE || before == WORD_FALSE || before == WORD_NONE;
    if (it->at == it->item) {
        at_item_start(it);
    } else if (before && !is_literal) {
        after_keyword(it, before);
    } else if (!ends_value(it->tokens[it->at - 1].kind)) {
        after_mark(it, it->tokens[it->at - 1].kind);
    } else if (keyword_at(&it->in, it->item) == WORD_SPAWN && it->in.roles[it->at] & ROLE_TYPE) {
        etho_offer_declared(&it->found, SYMBOL_KIND);
    } else {
        etho_offer_words(&it->found, AS_JOINER);
    }
}

/* The word's token, unless it lies in a comment or a text. */
static bool find_word(completer *it, uint32_t start) {
    it->tokens = it->in.list.tokens.items;
    it->at = etho_token_from(&it->in.list, start);
    it->item = etho_item_start(&it->in, it->at);
    it->sees = innermost_code(it->found.of, start);
    return it->tokens[it->at].at.start == start && it->tokens[it->at].kind == TOKEN_NAME;
}

static bool is_name_byte(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' || (unsigned char)c >= 0x80;
}

static etho_text_range word_around(analysed_file file, uint32_t place) {
    const source_file *source = file.tree->source;
    uint32_t start = span_start_of(source, file.length, place) - source->base, end = start;
    while (start && is_name_byte(source->text[start - 1])) start--;
    while (is_name_byte(source->text[end])) end++;
    return range_in_text(source, file.length, (span){source->base + start, end - start});
}

/* Completing holds a second analysis beside the first. */
enum { MOST_CODE_TO_MEND = 1000000 };

etho_status etho_analysis_complete(etho_analysis *analysis, const char *file, uint32_t place,
                                   etho_completions *completions) {
    if (!analysis || !completions) return ETHO_ERR_ARGUMENT;
    analysed_file in = etho_analysed_file(analysis, file);
    *completions = (etho_completions){0};
    if (!in.tree) return ETHO_ERR_NAME;
    if (analysis->index.code.count > MOST_CODE_TO_MEND) return ETHO_ERR_LIMIT;
    etho_text_range word = completions->replaced = word_around(in, place);
    if (word.end > word.start && in.text[word.start] >= '0' && in.text[word.start] <= '9') return ETHO_OK;
    etho_status status = etho_analyse_mended(analysis, in, word);
    analysed_file mended = etho_analysed_file(analysis->mended, file);
    if (!mended.tree) return status;

    completer it = {.found.of = analysis->mended};
    if (etho_read_roles(&it.found.of->memory, mended.tree, &it.in) &&
        find_word(&it, span_start_of(mended.tree->source, mended.length, word.start)))
        offer_what_fits(&it);
    if (it.found.of->memory.failed) return ETHO_ERR_MEMORY;
    completions->terms = it.found.terms.items;
    completions->count = it.found.terms.count;
    return ETHO_OK;
}

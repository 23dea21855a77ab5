/* What the word at a place means. */
#include "assist/analysis.h"
#include "assist/glossary.h"
#include "assist/surroundings.h"

typedef struct word_search {
    const token *first;
    etho_term found; /* The first of the longest that fit. */
} word_search;

/* Some statements are known by two words, as `wait until` is. */
static void try_term(void *context, etho_term term) {
    word_search *search = context;
    const token *second = search->first + 1;
    size_t length = strlen(search->first->text);
    if (strncmp(term.name, search->first->text, length) != 0) return;
    bool has_both =
        term.name[length] == ' ' && second->kind == TOKEN_NAME && same_text(term.name + length + 1, second->text);
    if (has_both || (!term.name[length] && !search->found.name)) search->found = term;
}

static unsigned places_of(const reading *in, size_t i) {
    const token *tokens = in->list.tokens.items;
    word before = i ? keyword_at(in, i - 1) : NOT_A_WORD;
    if (i && tokens[i - 1].kind == TOKEN_DOT) return OF_VEC3 | OF_AGENT | OF_WORLD;
    if (before == WORD_ON) return AS_MOMENT;
    if (before == WORD_DRAW) return AS_FIGURE;
    if (in->roles[i] & ROLE_TYPE) return AS_TYPE;
    if (!(in->roles[i] & ROLE_NAME) && etho_item_start(in, i) == i) return etho_item_places(in, i) | AS_JOINER;
    if (tokens[i + 1].kind == TOKEN_OPEN_PAREN && !keyword_at(in, i)) return AS_FUNCTION | AS_QUERY;
    return in->roles[i] & (ROLE_NAME | ROLE_STARTS_VALUE) || !tokens[i].word ? AS_VALUE : AS_JOINER;
}

/* The compiler has noted nothing in a statement with a syntax error, where a name can still be told by its spelling. */
static const symbol *symbol_by_name(const etho_analysis *a, const reading *in, size_t i) {
    const token *named = &in->list.tokens.items[i];
    if (in->roles[i] || named->word) return NULL;
    const symbol *found = etho_map_get(&symbols_of(a)->variables, named->text);
    return found && !found->namesake ? found : etho_find_global(symbols_of(a), named->text, ANY_SYMBOL);
}

static bool explain_name(etho_analysis *a, const reading *in, size_t i, etho_term *term) {
    word_search search = {.first = &in->list.tokens.items[i]};
    const named_thing *means = etho_meaning_at(a, search.first->at.start);
    const symbol *spelt_alike = means ? NULL : symbol_by_name(a, in, i);
    if (means)
        search.found = etho_term_of(a, means);
    else if (spelt_alike)
        search.found = etho_term_of_symbol(a, spelt_alike);
    else
        etho_each_word(places_of(in, i), try_term, &search);
    *term = search.found;
    bool is_second_keyword = i && keyword_at(in, i) && keyword_at(in, i - 1) && etho_item_start(in, i) == i - 1;
    return term->name || (is_second_keyword && explain_name(a, in, i - 1, term));
}

static bool explain_use(etho_analysis *a, span named_at, etho_term *term) {
    for (size_t i = 0; i < a->index.uses.count; i++) {
        const used_file *use = &a->index.uses.items[i];
        const ast_file *used = use->at.start == named_at.start ? etho_analysed_file(a, use->path).tree : NULL;
        if (!used) continue;
        const char *doc = etho_opening_remark(a, used->source->text, used->source->length);
        *term = (etho_term){ETHO_TERM_FILE, use->path, "", doc, used->source->path, {0, 0}};
        return true;
    }
    return false;
}

static size_t word_touching(const token_list *list, uint32_t place) {
    size_t next = etho_token_from(list, place + 1);
    for (size_t i = next; i-- > 0 && span_end(list->tokens.items[i].at) >= place;) {
        if (list->tokens.items[i].kind == TOKEN_NAME || list->tokens.items[i].kind == TOKEN_TEXT) return i;
    }
    return NO_TOKEN;
}

etho_status etho_analysis_explain(etho_analysis *analysis, const char *file, uint32_t place, etho_text_range *word,
                                  etho_term *term) {
    if (!analysis || !word || !term) return ETHO_ERR_ARGUMENT;
    analysed_file in = etho_analysed_file(analysis, file);
    if (!in.tree) return ETHO_ERR_NAME;
    arena scratch = {.allocator = analysis->memory.allocator};
    reading read;
    size_t i = etho_read_roles(&scratch, in.tree, &read)
                   ? word_touching(&read.list, span_start_of(in.tree->source, in.length, place))
                   : NO_TOKEN;
    bool is_known = false;
    if (i != NO_TOKEN) {
        const token *found = &read.list.tokens.items[i];
        *word = range_in_text(in.tree->source, in.length, found->at);
        is_known = explain_use(analysis, found->at, term) ||
                   (found->kind == TOKEN_NAME && explain_name(analysis, &read, i, term));
    }
    etho_status status = scratch.failed || analysis->memory.failed ? ETHO_ERR_MEMORY
                         : is_known                                ? ETHO_OK
                                                                   : ETHO_ERR_NAME;
    etho_arena_free(&scratch);
    return status;
}

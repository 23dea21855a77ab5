/* Finding free names, and renaming. */
#include <string.h>

#include "edit/draft.h"
#include "syntax/tokens.h"

static token_list tokens_of(draft *d, const char *text) {
    source_set alone = {0};
    const source_file *source = etho_source_add(d->memory, &alone, "", text, strlen(text));
    token_list list = {0};
    if (!source || !etho_tokenize(d->memory, source, &list)) return (token_list){0};
    return list;
}

static void add_names(draft *d, name_map *names, const token_list *list) {
    for (size_t i = 0; i < list->tokens.count; i++) {
        token *each = &list->tokens.items[i];
        if (each->kind == TOKEN_NAME) etho_map_put(d->memory, names, each->text, each);
    }
}

static name_map names_in(draft *d, range scope) {
    name_map names = {0};
    token_list list = tokens_of(d, copy_of(d, scope));
    add_names(d, &names, &list);
    return names;
}

static const char *next_free(draft *d, const name_map *taken, const char *name) {
    const char *stem = etho_arena_text(d->memory, name, etho_stem_length(name));
    for (size_t number = 2; stem && etho_map_get(taken, name) && !is_stopped(d); number++)
        name = JOINED(d->memory, stem, "_", etho_number_text(d->memory, number));
    return name;
}

const char *etho_free_name(draft *d, range scope, const char *name) {
    name_map taken = names_in(d, scope);
    for (size_t i = 0; i < d->pending.count; i++) {
        token_list noted = tokens_of(d, d->pending.items[i].text);
        add_names(d, &taken, &noted);
    }
    return next_free(d, &taken, name);
}

static bool declares_name(const token *first) {
    static const word declaring[] = {WORD_LET,   WORD_BLOCK, WORD_STATE,    WORD_VAR,   WORD_RULE,
                                     WORD_TREE,  WORD_AGENT, WORD_FUNC,     WORD_CONST, WORD_CIRCUIT,
                                     WORD_EVENT, WORD_FIELD, WORD_BEHAVIOUR};
    for (size_t i = 0; i < COUNT_OF(declaring); i++) {
        if (first->word == declaring[i]) return first[1].kind == TOKEN_NAME && !first[1].starts_line;
    }
    return false;
}

/* From each name that the text declares outside any braces, and that `scope` uses, to a new one. */
static name_map new_names(draft *d, range scope, const token_list *list) {
    name_map used = names_in(d, scope), taken = names_in(d, scope), renamed = {0};
    add_names(d, &taken, list);
    size_t depth = 0;
    for (size_t i = 0; i + 1 < list->tokens.count; i++) {
        token *each = &list->tokens.items[i];
        depth += (size_t)((each->kind == TOKEN_OPEN_BRACE) - (each->kind == TOKEN_CLOSE_BRACE));
        bool starts_part = !i || each->starts_line || each[-1].kind == TOKEN_SEMICOLON || each[-1].word == WORD_MANUAL;
        if (depth || !starts_part || !declares_name(each) || !etho_map_get(&used, each[1].text)) continue;
        const char *name = next_free(d, &taken, each[1].text);
        etho_map_put(d->memory, &taken, name, each);
        etho_map_put(d->memory, &renamed, each[1].text, (void *)name);
    }
    return renamed;
}

/* Rather than a part of something, or the name of an argument. */
static bool stands_alone(const token *name) {
    bool is_label = name[1].kind == TOKEN_COLON && (name[-1].kind == TOKEN_OPEN_PAREN || name[-1].kind == TOKEN_COMMA);
    return name->kind == TOKEN_NAME && name[-1].kind != TOKEN_DOT && !is_label;
}

const char *etho_with_free_names(draft *d, range scope, const char *text) {
    token_list list = tokens_of(d, text);
    name_map renamed = new_names(d, scope, &list);
    if (!renamed.count || is_stopped(d)) return text;
    ARRAY(const char *) pieces = {0};
    const char *rest = list.source->text;
    for (size_t i = 1; i + 1 < list.tokens.count; i++) {
        const token *each = &list.tokens.items[i];
        const char *name = stands_alone(each) ? etho_map_get(&renamed, each->text) : NULL;
        if (!name) continue;
        const char *start = span_text(list.source, each->at);
        (void)ARENA_PUSH(d->memory, pieces, etho_arena_text(d->memory, rest, (size_t)(start - rest)));
        (void)ARENA_PUSH(d->memory, pieces, name);
        rest = start + each->at.length;
    }
    return ARENA_PUSH(d->memory, pieces, rest) && ARENA_PUSH(d->memory, pieces, NULL)
               ? etho_joined(d->memory, pieces.items)
               : "";
}

bool etho_check_new_name(draft *d, range scope, const char *text) {
    token_list list = tokens_of(d, text ? text : "");
    name_map taken = names_in(d, scope);
    if (list.tokens.count != 2 || list.tokens.items[0].kind != TOKEN_NAME ||
        strcmp(list.tokens.items[0].text, text) != 0)
        etho_draft_refuse(d, "a name is one word of letters, digits and '_', and does not start with a digit");
    else if (etho_map_get(&taken, text))
        etho_draft_refuse(d, JOINED(d->memory, "'", text, "' already stands for something else here"));
    return !is_stopped(d);
}

/* `was` lets a running or saved world keep the values. One that was never given a name has none worth keeping. */
static void note_former_name(draft *d, const part_source *variable, const setting *name, const char *text) {
    ast_name was = variable->declaration->was;
    range old = range_of(text_of(d), was.at);
    if (was.text && !strcmp(was.text, text))
        etho_draft_replace(d, old, name->shown.text);
    else if (!was.text && !etho_is_numbered(name->shown.text, "variable"))
        etho_draft_replace(d, range_at(name->shown.at.end), JOINED(d->memory, " was ", name->shown.text));
}

void etho_rename(draft *d, const part_source *part, const setting *name, const char *text) {
    if (!strcmp(name->shown.text, text)) return;
    bool is_variable = part->declaration && part->declaration->kind == DECL_VAR;
    bool goes_back = is_variable && part->declaration->was.text && !strcmp(part->declaration->was.text, text);
    if (!goes_back && !etho_check_new_name(d, range_within(part->shown->parent->at), text)) return;
    range declared = range_within(name->shown.at);
    range_list uses = etho_uses_of(d->memory, d->original, declared);
    for (size_t i = 0; i < uses.count; i++) etho_draft_replace(d, uses.items[i], text);
    etho_draft_replace(d, declared, text);
    if (is_variable) note_former_name(d, part, name, text);
    etho_draft_commit(d);
}

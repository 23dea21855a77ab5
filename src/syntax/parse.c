/* Declarations and their members, and the file as a whole. */
#include <string.h>

#include "syntax/characters.h"
#include "syntax/parser.h"

/* The `##` lines before the token at hand. */
static const char *doc_ahead(parser *p) {
    if (!p->now.comment_count) return NULL;
    const source_file *source = p->in.file->source;
    const span *comments = p->in.file->comments.items + p->now.first_comment;
    char *doc = NULL, *end = NULL;
    for (uint32_t i = 0; i < p->now.comment_count; i++) {
        const char *line = source->text + (comments[i].start - source->base);
        if (line[1] != '#') continue;
        if (doc)
            *end++ = '\n';
        else
            doc = end = etho_arena_take(p->in.memory, p->now.at.start - comments[i].start);
        if (!doc) return NULL;
        size_t marks = line[2] == ' ' ? 3 : 2;
        memcpy(end, line + marks, comments[i].length - marks);
        end += comments[i].length - marks;
    }
    return doc;
}

static ast_decl *new_decl(parser *p) {
    ast_decl *decl = NEW_NODE(p, decl);
    etho_parse_count(p, NODES_IN_DECLARATION - 1);
    decl->at = decl->name.at = p->now.at;
    decl->doc = doc_ahead(p);
    return decl;
}

static bool start_decl(parser *p, ast_decl *decl, word first, ast_decl_kind kind) {
    if (!accept_word(p, first)) return false;
    decl->kind = kind;
    return true;
}

static void parse_type_or_initial(parser *p, ast_name name, ast_type **type, ast_expr **initial) {
    *type = etho_parse_annotation(p);
    if (accept_equals(p))
        *initial = etho_parse_expression(p);
    else if (at(p, TOKEN_BAD))
        etho_parse_expected(p, "'='", NULL);
    else if (!*type && !p->failed)
        etho_parse_fail(p, name.at, "'%s' needs a type or a value, as in '%s: int' or '%s = 0'", name.text, name.text,
                        name.text);
}

static ast_parameter *parse_parameter(parser *p, const ast_decl *owner) {
    ast_parameter *parameter = NEW_NODE(p, parameter);
    parameter->doc = doc_ahead(p);
    if (p->second.kind == TOKEN_NAME)
        parameter->passing = accept_word(p, WORD_LIVE) ? PASS_LIVE : accept_word(p, WORD_REF) ? PASS_REF : PASS_VALUE;
    if (parameter->passing != PASS_VALUE && owner->kind != DECL_TREE && owner->kind != DECL_EXTERN)
        etho_parse_fail(p, p->last, "only a tree or a host node can have a 'live' or 'ref' parameter");
    parameter->name = etho_parse_name(p, "a name");
    parse_type_or_initial(p, parameter->name, &parameter->type, &parameter->initial);
    return parameter;
}

static void parse_signature(parser *p, ast_decl *decl) {
    decl->name = etho_parse_name(p, "a name");
    token opener = p->now;
    if (!accept(p, TOKEN_OPEN_PAREN)) return;
    ast_parameter **tail = &decl->parameters;
    while (etho_parse_more(p, &opener)) APPEND(tail, parse_parameter(p, decl));
}

/* After `has` or `needs`. */
static void parse_behaviour_list(parser *p, ast_decl *decl) {
    ast_item **tail = &decl->items;
    do {
        ast_item *item = NEW_NODE(p, item);
        item->name = etho_parse_name(p, "the name of a behaviour");
        if (decl->kind == DECL_HAS) item->arguments = etho_parse_arguments(p);
        APPEND(tail, item);
    } while (accept(p, TOKEN_COMMA));
}

static void parse_named_tree(parser *p, ast_decl *decl) {
    decl->kind = DECL_TREE;
    parse_signature(p, decl);
    if (accept_word(p, WORD_NEEDS)) parse_behaviour_list(p, decl);
    decl->body = etho_parse_block(p);
}

static ast_moment parse_moment(parser *p) {
    static const word moments[] = {
        [ON_TICK] = WORD_TICK,     [ON_LATE_TICK] = WORD_LATE, [ON_SPAWN] = WORD_SPAWN, [ON_DESTROY] = WORD_DESTROY,
        [ON_ATTACH] = WORD_ATTACH, [ON_DETACH] = WORD_DETACH,  [ON_START] = WORD_START, [ON_DRAW] = WORD_DRAW};
    for (ast_moment moment = ON_TICK; moment <= ON_DRAW; moment++)
        if (accept_word(p, moments[moment])) return moment;
    return ON_EVENT;
}

static void parse_handler(parser *p, ast_decl *decl) {
    decl->name.at = p->now.at;
    decl->moment = parse_moment(p);
    if (decl->moment == ON_LATE_TICK) etho_parse_word(p, WORD_TICK);
    if (decl->moment == ON_DRAW && accept_word(p, WORD_LAYER)) decl->value = etho_parse_value(p);
    if (decl->moment == ON_EVENT) {
        decl->name = etho_parse_name(p, "'tick' or the name of an event");
        decl->items = etho_parse_fields(p);
    }
    decl->body = etho_parse_block(p);
}

static void parse_rule(parser *p, ast_decl *decl) {
    if (at_word(p, WORD_WHEN)) etho_parse_expected(p, "a name for the rule", NULL);
    decl->name = etho_parse_name(p, "a name for the rule");
    if (accept_word(p, WORD_WHEN)) decl->value = etho_parse_condition(p);
    decl->body = etho_parse_block(p);
    decl->otherwise = etho_parse_else(p);
}

/* `was old` may follow a variable's name, or end its line. */
static void parse_former_name(parser *p, ast_decl *decl) {
    if (!decl->was.text && accept_on_line(p, WORD_WAS)) decl->was = etho_parse_name(p, "the variable's old name");
}

static void parse_size(parser *p, ast_decl *decl) {
    decl->value = etho_parse_value(p);
    if (!accept(p, TOKEN_COMMA)) etho_parse_expected(p, "',' and the height, as in 'size 80, 60'", NULL);
    decl->measure = etho_parse_expression(p);
    if (p->second.word == WORD_WRAP && (at(p, TOKEN_COMMA) || at(p, TOKEN_SEMICOLON))) advance(p);
    decl->wraps = accept_word(p, WORD_WRAP);
}

static void parse_field(parser *p, ast_decl *decl) {
    decl->name = etho_parse_name(p, "a name for the field");
    decl->type = etho_parse_annotation(p);
    if (accept_on_line(p, WORD_CELL)) decl->measure = etho_parse_value(p);
    if (accept_equals(p)) decl->value = etho_parse_expression(p);
}

static void parse_member(parser *p, ast_decl *decl, ast_decl_kind owner) {
    if (start_decl(p, decl, WORD_VAR, DECL_VAR)) {
        decl->name = etho_parse_name(p, "a name for the variable");
        parse_former_name(p, decl);
        parse_type_or_initial(p, decl->name, &decl->type, &decl->value);
        parse_former_name(p, decl);
    } else if (start_decl(p, decl, WORD_ON, DECL_HANDLER)) {
        parse_handler(p, decl);
    } else if (start_decl(p, decl, WORD_TREE, DECL_ROOT)) {
        if (continues_with(&p->now, TOKEN_NAME))
            parse_named_tree(p, decl);
        else
            decl->body = etho_parse_block(p);
    } else if (start_decl(p, decl, WORD_HAS, DECL_HAS)) {
        if (owner != DECL_AGENT)
            etho_parse_fail(p, decl->at,
                            "'has' belongs in an agent; a behaviour names others with 'needs', before its '{'");
        parse_behaviour_list(p, decl);
    } else if (start_decl(p, decl, WORD_RATE, DECL_RATE)) {
        if (owner != DECL_WORLD) etho_parse_fail(p, decl->at, "'rate' belongs in the world");
        decl->value = etho_parse_value(p);
    } else if (start_decl(p, decl, WORD_SIZE, DECL_SIZE)) {
        if (owner != DECL_WORLD) etho_parse_fail(p, decl->at, "'size' belongs in the world");
        parse_size(p, decl);
    } else if (start_decl(p, decl, WORD_FIELD, DECL_FIELD)) {
        if (owner != DECL_WORLD) etho_parse_fail(p, decl->at, "a field belongs in the world");
        parse_field(p, decl);
    } else if (at_word(p, WORD_RULE) || at_word(p, WORD_MANUAL)) {
        decl->kind = DECL_RULE;
        decl->is_manual = accept_word(p, WORD_MANUAL);
        etho_parse_word(p, WORD_RULE);
        parse_rule(p, decl);
    } else if ((at_word(p, WORD_TIMELINE) || at_word(p, WORD_CIRCUIT) || at_word(p, WORD_MACHINE)) &&
               !etho_at_assignment(p)) {
        decl->kind = DECL_ROOT;
        decl->body = etho_parse_statement(p);
    } else {
        etho_reject_member(p);
    }
}

static void parse_members(parser *p, ast_decl *owner) {
    ast_decl **tail = &owner->members;
    for (braces list = etho_braces_open(p, HOLDS_MEMBERS); etho_braces_next(p, &list);) {
        ast_decl *member = new_decl(p);
        parse_member(p, member, owner->kind);
        member->at = since(p, member->at);
        if (etho_braces_keep(p, &list)) APPEND(tail, member);
    }
}

static void parse_owner(parser *p, ast_decl *decl) {
    decl->name = etho_parse_name(p, "a name");
    if (decl->kind == DECL_BEHAVIOUR && accept_word(p, WORD_NEEDS)) parse_behaviour_list(p, decl);
    if (at_word(p, WORD_HAS) || at_word(p, WORD_NEEDS))
        etho_parse_fail(p, p->now.at, "write 'agent A { has B }' or 'behaviour A needs B { }'");
    parse_members(p, decl);
}

static void parse_use(parser *p, ast_decl *decl) {
    decl->name = (ast_name){p->now.text, p->now.at};
    if (accept(p, TOKEN_TEXT))
        decl->kind = DECL_USE_FILE;
    else if (!advance_if(p, continues_with(&p->now, TOKEN_NAME)))
        etho_parse_expected(p, "the name of a library, or a path in quotes", NULL);
}

static void parse_event(parser *p, ast_decl *decl) {
    parse_signature(p, decl);
    decl->is_merged = accept_on_line(p, WORD_MERGED);
}

/* A comma, a line end or a `;` parts the members. */
static void parse_enum(parser *p, ast_decl *decl) {
    decl->name = etho_parse_name(p, "a name for the enum");
    size_t errors_before = p->in.errors->error_count;
    ast_item **tail = &decl->items;
    for (braces list = etho_braces_open(p, HOLDS_MEMBERS); etho_braces_next(p, &list);) {
        ast_item *member = NEW_NODE(p, item);
        member->doc = doc_ahead(p);
        member->name = etho_parse_label(p, "a name for the member");
        if (!accept(p, TOKEN_COMMA) && !at_statement_end(p)) etho_parse_expected(p, "',' or '}'", NULL);
        if (!p->failed || etho_braces_keep(p, &list)) APPEND(tail, member);
    }
    if (decl->items) return;
    if (p->in.errors->error_count == errors_before)
        etho_parse_fail(p, decl->name.at, "an enum needs at least one member");
    p->failed = true;
}

static void parse_definition(parser *p, ast_decl *decl) {
    if (!accept_equals(p)) etho_parse_expected(p, "'=' and an expression", NULL);
    decl->value = etho_parse_expression(p);
}

static void parse_const(parser *p, ast_decl *decl) {
    decl->name = etho_parse_name(p, "a name for the constant");
    decl->type = etho_parse_annotation(p);
    parse_definition(p, decl);
}

static void parse_func(parser *p, ast_decl *decl) {
    parse_signature(p, decl);
    if (accept(p, TOKEN_ARROW)) decl->type = etho_parse_type(p);
    if (at(p, TOKEN_OPEN_BRACE))
        etho_parse_fail(p, p->now.at,
                        "a func is one expression, after '='; for statements, write a tree with a 'ref' parameter");
    parse_definition(p, decl);
}

static void parse_named_circuit(parser *p, ast_decl *decl) {
    parse_func(p, decl);
    decl->body = etho_new_statement(p, STMT_CIRCUIT);
    if (at(p, TOKEN_OPEN_BRACE))
        etho_parse_circuit(p, decl->body);
    else
        decl->body->at = decl->at;
    etho_end_statement(p, decl->body);
}

static void parse_extern(parser *p, ast_decl *decl) {
    static const word classes[] = {WORD_ACTION, WORD_CONDITION, WORD_DECORATOR, WORD_COMPOSITE, NOT_A_WORD};
    decl->is_instant = accept_word(p, WORD_INSTANT);
    size_t found = 0;
    while (classes[found] && !accept_word(p, classes[found])) found++;
    if (!classes[found]) etho_parse_expected(p, "'action', 'condition', 'decorator' or 'composite'", classes);
    decl->node_class = (ast_node_class)found;
    if (decl->is_instant && decl->node_class != EXTERN_ACTION)
        etho_parse_fail(p, p->last, "only an action can be 'instant'");
    parse_signature(p, decl);
}

static const struct form {
    word first;
    ast_decl_kind kind;
    void (*parse_rest)(parser *p, ast_decl *decl);
} forms[] = {
    {WORD_AGENT, DECL_AGENT, parse_owner},    {WORD_BEHAVIOUR, DECL_BEHAVIOUR, parse_owner},
    {WORD_WORLD, DECL_WORLD, parse_members},  {WORD_TREE, DECL_TREE, parse_named_tree},
    {WORD_EVENT, DECL_EVENT, parse_event},    {WORD_ENUM, DECL_ENUM, parse_enum},
    {WORD_CONST, DECL_CONST, parse_const},    {WORD_FUNC, DECL_FUNC, parse_func},
    {WORD_EXTERN, DECL_EXTERN, parse_extern}, {WORD_CIRCUIT, DECL_CIRCUIT, parse_named_circuit},
    {WORD_USE, DECL_USE_LIBRARY, parse_use},
};

/* An error near a brace can leave members and a `}` stranded at the top level. They are not reported in their turn. */
static void reject_declaration(parser *p, bool follows_error) {
    word first_words[COUNT_OF(forms) + 1] = {NOT_A_WORD};
    for (size_t i = 0; i < COUNT_OF(forms); i++) first_words[i] = forms[i].first;
    bool is_stranded = at(p, TOKEN_CLOSE_BRACE) || p->now.indent;
    p->in.file->is_garbled |= is_stranded;
    if (follows_error && is_stranded)
        p->failed = true;
    else if (at(p, TOKEN_CLOSE_BRACE))
        etho_parse_fail(p, p->now.at, "this '}' closes nothing");
    else if (at_word(p, WORD_VAR) || at_word(p, WORD_ON) || at_word(p, WORD_TREE) || at_word(p, WORD_RULE))
        etho_parse_fail(p, p->now.at, "this '%s' belongs inside an agent, a behaviour or the world", p->now.text);
    else
        etho_parse_expected(p, "a declaration such as 'agent', 'behaviour' or 'event'", first_words);
}

static void parse_declaration(parser *p, ast_decl *decl, bool follows_error) {
    bool is_member_tree = at_word(p, WORD_TREE) && p->second.kind == TOKEN_OPEN_BRACE;
    for (size_t i = 0; i < COUNT_OF(forms) && !is_member_tree; i++) {
        if (!start_decl(p, decl, forms[i].first, forms[i].kind)) continue;
        forms[i].parse_rest(p, decl);
        decl->at = since(p, decl->at);
        return;
    }
    reject_declaration(p, follows_error);
}

static void parse_file(parser *p, ast_file *file) {
    size_t errors_before = p->in.errors->error_count;
    for (int i = 0; i < 3; i++) advance(p); /* Fills the lookahead. */
    ast_decl **tail = &file->declarations;
    for (braces list = {.content = HOLDS_DECLARATIONS}; etho_braces_next(p, &list);) {
        ast_decl *decl = new_decl(p);
        parse_declaration(p, decl, p->in.errors->error_count != errors_before);
        if (etho_braces_keep(p, &list)) APPEND(tail, decl);
    }
}

ast_file *etho_parse_within(arena *memory, reporter *errors, const source_file *source, node_allowance *nodes) {
    ast_file *file = ARENA_NEW(memory, ast_file, 1);
    if (!file) return NULL;
    file->source = source;
    size_t errors_before = errors->error_count;
    file->is_garbled = !etho_check_encoding(errors, source);
    if (!file->is_garbled) {
        parser p = {.nodes = nodes};
        etho_lexer_start(&p.in, memory, errors, file);
        if (nodes->limit > MAX_WRITTEN_NODES) p.in.most = SIZE_MAX; /* The host has asked for more. */
        parse_file(&p, file);
        if (p.in.is_stopped) *file = (ast_file){.source = source, .is_garbled = true};
    }
    file->has_errors = errors->error_count != errors_before;
    return memory->failed ? NULL : file;
}

ast_file *etho_parse(arena *memory, reporter *errors, const source_file *source) {
    return etho_parse_within(memory, errors, source, &(node_allowance){.limit = MAX_WRITTEN_NODES});
}

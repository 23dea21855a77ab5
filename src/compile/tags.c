/* `tag`: the type of a library's event field, such as an injury's `type`, that takes whatever the program sends. */
#include "compile/expression.h"

bool etho_is_tag(const compiler *c, const ast_type *written) {
    return written && in_library(c) && same_text(written->name.text, "tag");
}

/* What a `send` gives for a tag, or NULL. */
static const ast_expr *sent_tag(const compiler *c, const ast_stmt *send) {
    const symbol *sent = etho_find_global(c->symbols, send->name.text, SYMBOL_EVENT);
    if (!sent || !is_from_library(sent)) return NULL;
    const ast_parameter *wanted = sent->declaration->parameters;
    uint32_t place = 0;
    for (; wanted && !etho_is_tag(c, wanted->type); wanted = wanted->next) place++;
    for (const ast_argument *given = send->arguments; wanted && given; given = given->next, place--) {
        if (given->name.text ? same_text(given->name.text, wanted->name.text) : place == 0) return given->value;
    }
    return NULL;
}

/* Its sort is 0 unless the spelling alone shows an int, a text or a member of an enum. */
static value_type evident_type(const compiler *c, const ast_expr *written) {
    while (written->kind == AST_IF) written = written->left;
    if (written->kind == AST_INT) return plain_type(ETHO_INT);
    if (written->kind == AST_TEXT || written->kind == AST_FORMAT) return plain_type(ETHO_TEXT);
    bool is_qualified = written->kind == AST_MEMBER && written->left->kind == AST_NAME;
    const symbol *named = is_qualified ? etho_find_global(c->symbols, written->left->name.text, SYMBOL_ENUM) : NULL;
    return named ? named->type : (value_type){0};
}

/* The same for a const or a variable, from its declaration. */
static value_type declared_type(const compiler *c, const ast_expr *written) {
    if (written->kind != AST_NAME && written->kind != AST_MEMBER) return (value_type){0};
    const symbol *named = etho_map_get(&c->symbols->variables, written->name.text);
    if (!named) named = etho_find_global(c->symbols, written->name.text, SYMBOL_CONST);
    if (!named || named->namesake || is_from_library(named)) return (value_type){0};
    const ast_type *stated = named->declaration->type;
    if (!stated) return evident_type(c, named->declaration->value);
    if (same_text(stated->name.text, "text")) return plain_type(ETHO_TEXT);
    const symbol *members = etho_find_global(c->symbols, stated->name.text, SYMBOL_ENUM);
    return members ? members->type : (value_type){0};
}

/* Handlers need the type before any `send` is checked, so it is read from the syntax. */
static value_type first_sent(const compiler *c, value_type type_of(const compiler *, const ast_expr *)) {
    for (size_t i = 0; i < c->files.count; i++) {
        const ast_file *file = c->files.items[i];
        for (size_t k = 0; k < file->sends.count; k++) {
            const ast_expr *given = sent_tag(c, file->sends.items[k]);
            value_type type = given ? type_of(c, given) : (value_type){0};
            if (type.sort) return type;
        }
    }
    return (value_type){0};
}

const expr *etho_tag_default(compiler *c, span at) {
    value_type type = first_sent(c, evident_type);
    if (!type.sort) type = first_sent(c, declared_type);
    if (!type.sort && etho_is_lost(c, "send")) return NULL;
    if (type.sort == ETHO_TEXT) return etho_text_constant(c, "", at);
    return etho_word_constant(c, type.sort ? type : plain_type(ETHO_INT), 0);
}

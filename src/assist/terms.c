/* Puts what a name means into words. */
#include "assist/analysis.h"
#include "compile/expression.h"
#include "program/registry.h"

enum { LONGEST_VALUE = 60 };

typedef struct signature {
    etho_analysis *of;
    ARRAY(char) text;
} signature;

static void add_bytes(signature *to, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) (void)ARENA_PUSH(&to->of->memory, to->text, text[i]);
}

static void add_text(signature *to, const char *text) { add_bytes(to, text, strlen(text)); }

static const char *finished(signature *it) {
    add_bytes(it, "", 1);
    return it->of->memory.failed ? "" : it->text.items;
}

static const char *source_at(const signature *in, span at) {
    return span_text(etho_source_line(&symbols_of(in->of)->sources, at).file, at);
}

static void add_type(signature *to, const char *before, value_type type) {
    if (!type.sort) return;
    add_text(to, before);
    add_text(to, etho_type_text(&to->of->memory, type));
}

static void add_value(signature *to, const ast_expr *value) {
    if (!value) return;
    const char *text = source_at(to, value->at);
    add_text(to, " = ");
    if (value->at.length > LONGEST_VALUE || memchr(text, '\n', value->at.length))
        add_text(to, "...");
    else
        add_bytes(to, text, value->at.length);
}

static void add_parameter(signature *to, const symbol *callee, const ast_parameter *written) {
    static const char *const passings[] = {[PASS_VALUE] = "", [PASS_LIVE] = "live ", [PASS_REF] = "ref "};
    const parameter *resolved = etho_map_get(&callee->names, written->name.text);
    add_text(to, passings[written->passing]);
    add_text(to, written->name.text);
    if (resolved) add_type(to, ": ", resolved->type);
    add_value(to, written->initial);
}

static void add_parameters(signature *to, const symbol *callee) {
    add_text(to, "(");
    for (const ast_parameter *each = callee->declaration->parameters; each; each = each->next) {
        add_parameter(to, callee, each);
        if (each->next) add_text(to, ", ");
    }
    add_text(to, ")");
}

static void add_names(signature *to, const char *before, const ast_item *first, const char *after) {
    for (const ast_item *each = first; each; each = each->next) {
        add_text(to, each == first ? before : ", ");
        add_text(to, each->name.text);
    }
    if (first) add_text(to, after);
}

static const char *signature_of_symbol(etho_analysis *a, const symbol *of) {
    const ast_decl *written = of->declaration;
    signature it = {.of = a};
    add_bytes(&it, source_at(&it, written->at), written->name.at.start - written->at.start);
    if (of->sort == SYMBOL_VARIABLE) {
        add_text(&it, of->container->name);
        add_text(&it, ".");
    }
    add_text(&it, written->name.text);
    if (written->parameters || of->sort & CALLABLE_SYMBOLS) add_parameters(&it, of);
    if (of->sort & (SYMBOL_FUNC | SYMBOL_CIRCUIT)) add_type(&it, " -> ", of->type);
    if (of->sort & (SYMBOL_VARIABLE | SYMBOL_CONST | SYMBOL_FIELD)) {
        add_type(&it, ": ", of->sort == SYMBOL_FIELD ? of->field->variable.type : of->type);
        add_value(&it, written->value);
    }
    if (of->sort == SYMBOL_ENUM)
        add_names(&it, " { ", written->items, " }");
    else
        add_names(&it, " needs ", written->items, "");
    return finished(&it);
}

etho_term_sort etho_sort_declared_by(ast_decl_kind kind) {
    switch (kind) {
    case DECL_WORLD: return ETHO_TERM_WORLD;
    case DECL_AGENT: return ETHO_TERM_KIND;
    case DECL_BEHAVIOUR: return ETHO_TERM_BEHAVIOUR;
    case DECL_EVENT: return ETHO_TERM_EVENT;
    case DECL_ENUM: return ETHO_TERM_ENUM;
    case DECL_CONST: return ETHO_TERM_CONST;
    case DECL_FUNC:
    case DECL_CIRCUIT: return ETHO_TERM_FUNCTION;
    case DECL_VAR:
    case DECL_FIELD: return ETHO_TERM_VARIABLE;
    default: return ETHO_TERM_TREE;
    }
}

const char *etho_opening_remark(etho_analysis *a, const char *text, size_t length) {
    signature it = {.of = a};
    size_t start = 0;
    while (start < length && (text[start] == '#' || (start && text[start] == ' '))) start++;
    for (size_t i = start; start && i < length && text[i] != '\n' && text[i] != '\r'; i++) add_bytes(&it, &text[i], 1);
    return finished(&it);
}

etho_term etho_term_at(const etho_analysis *a, etho_term_sort sort, const char *name, span declared) {
    etho_term made = {sort, name, "", "", "", {0, 0}};
    const source_file *source = etho_source_line(&symbols_of(a)->sources, declared).file;
    if (!source) return made;
    made.file = source->path;
    made.declared = range_in_text(source, a->index.program->origin.files.items[source->index].length, declared);
    return made;
}

static etho_term described(etho_term term, const char *signature_text, const char *doc) {
    term.signature = signature_text;
    term.doc = doc ? doc : "";
    return term;
}

etho_term etho_term_of_symbol(etho_analysis *a, const symbol *of) {
    const ast_decl *written = of->declaration;
    etho_term term = etho_term_at(a, etho_sort_declared_by(written->kind), written->name.text, written->name.at);
    const registered_node *node =
        of->sort == SYMBOL_EXTERN ? find_registered(a->index.program->origin.nodes, of->name) : NULL;
    return described(term, signature_of_symbol(a, of),
                     node && !written->doc ? node->def.info.description : written->doc);
}

static etho_term term_of_member(signature *it, const symbol *of, const char *name) {
    const ast_item *written = of->declaration->items;
    while (!same_text(written->name.text, name)) written = written->next;
    add_text(it, of->name);
    add_text(it, ".");
    add_text(it, name);
    return described(etho_term_at(it->of, ETHO_TERM_MEMBER, name, written->name.at), finished(it), written->doc);
}

static etho_term term_of_parameter(signature *it, const symbol *of, const char *name) {
    const ast_parameter *written = of->declaration->parameters;
    while (!same_text(written->name.text, name)) written = written->next;
    add_parameter(it, of, written);
    return described(etho_term_at(it->of, ETHO_TERM_PARAMETER, name, written->name.at), finished(it), written->doc);
}

etho_term etho_term_of(etho_analysis *a, const named_thing *thing) {
    signature it = {.of = a};
    if (thing->sort == NAMED_SYMBOL) return etho_term_of_symbol(a, thing->symbol);
    if (thing->sort == NAMED_MEMBER) return term_of_member(&it, thing->symbol, thing->name);
    if (thing->sort == NAMED_PARAMETER) return term_of_parameter(&it, thing->symbol, thing->name);
    bool is_state = thing->sort == NAMED_STATE;
    add_text(&it, is_state ? "state " : "");
    add_text(&it, thing->name);
    add_type(&it, ": ", thing->type);
    return described(etho_term_at(a, is_state ? ETHO_TERM_STATE : ETHO_TERM_LOCAL, thing->name, thing->declared),
                     finished(&it), NULL);
}

/* What a bare name means: a local, a variable, a const or a built-in value, in that order. */
#include "compile/expression.h"
#include "compile/habits.h"

static const struct built_in_value {
    const char *name;
    expr_form form;
    etho_sort sort;
} built_in_values[] = {
    {"id", EXPR_ID, ETHO_INT},          {"tick", EXPR_TICK, ETHO_INT},   {"time", EXPR_TIME, ETHO_FLOAT},
    {"dt", EXPR_CONSTANT, ETHO_FLOAT},  {"self", EXPR_SELF, ETHO_AGENT}, {"done", EXPR_DONE, ETHO_BOOL},
    {"failed", EXPR_FAILED, ETHO_BOOL},
};

static const struct misplaced_word {
    const char *name, *message;
} misplaced_words[] = {
    {"sender", "'sender' is only known in an event's handler, and after 'wait for Event(...)'"},
    {"parent", "'parent' is only known in 'on spawn'"},
    {"cloned", "'cloned' is only known in 'on spawn' and 'on attach'"},
    {"here", "'here' is only known in a 'fill', and in what a field starts from"},
    {"world", "'world' is not a value; read one of its variables, as in world.name"},
    {"host", "'host' is not a value; it can only receive an event"},
};

local_name *etho_bind_name(compiler *c, const char *name, const expr *value) {
    local_name *bound = ARENA_NEW(c->nodes, local_name, 1);
    if (!bound) return NULL;
    *bound = (local_name){.name = name, .value = value, .frame = c->in.frame, .older = c->in.locals};
    bound->hidden = etho_map_get(&c->locals, name);
    if (!etho_map_put(&c->work, &c->locals, name, bound)) return NULL;
    if (is_indexing(c)) etho_index_binding(c, bound);
    return c->in.locals = bound;
}

local *etho_declare_local(compiler *c, const char *name, value_type type) {
    local *made = etho_new_local(c, type, hash_name(c->in.key, name));
    if (made) made->name = name;
    etho_bind_name(c, name, etho_read_local(c, made));
    return made;
}

void etho_declare_optional(compiler *c, const char *name, value_type type, local **slot) {
    local_name *older = c->in.locals;
    if (etho_declare_local(c, name, type) && c->in.locals != older) c->in.locals->once_used = slot;
}

void etho_unbind_names(compiler *c, local_name *newest_kept) {
    for (; c->in.locals != newest_kept; c->in.locals = c->in.locals->older) {
        etho_map_put(&c->work, &c->locals, c->in.locals->name, c->in.locals->hidden);
    }
}

local_name *etho_find_local(const compiler *c, const char *name) {
    local_name *found = etho_map_get(&c->locals, name);
    return found && found->frame == c->in.frame ? found : NULL;
}

bool etho_is_word(const compiler *c, const ast_expr *written, const char *word) {
    return written->kind == AST_NAME && same_text(written->name.text, word) && !etho_find_local(c, word) &&
           !etho_find_member(c, c->in.scope, word, SYMBOL_VARIABLE, NULL) &&
           !etho_find_global(c->in.home, word, SYMBOL_CONST);
}

const expr *etho_own_variable(compiler *c, const symbol *variable) {
    expr *read = variable ? etho_make_leaf(c, EXPR_VARIABLE, variable->type) : NULL;
    if (read) read->variable = variable->variable;
    return read;
}

/* The same expression stands in one more place. */
static const expr *reuse(compiler *c, const expr *value) {
    if (!value) return NULL;
    c->size += c->weight * (1 + value->count);
    return etho_depth_fits(c, details_of(value)->depth) ? value : NULL;
}

static const expr *read_named_local(compiler *c, const local_name *named) {
    if (named->reads) *named->reads += c->weight;
    if (named->once_used && named->value) *named->once_used = named->value->local;
    return reuse(c, named->value);
}

static const expr *tick_length(compiler *c, span at) {
    if (c->rate && !etho_require(c, c->rate, at)) return NULL;
    double seconds = 1.0 / c->program->rate;
    return etho_float_constant(c, (float)seconds, seconds, TYPE_OPEN);
}

static const expr *built_in_value(compiler *c, const struct built_in_value *named, span at) {
    if (named->form == EXPR_CONSTANT) return tick_length(c, at);
    if (named->sort == ETHO_BOOL && !c->in.in_transition) {
        return COMPLAIN(c, at, "'%s' is only known in a machine's 'when ... ->' lines", named->name);
    }
    const symbol *own = etho_own_owner(c->in.scope);
    return etho_make_leaf(c, named->form, named->form == EXPR_SELF && own ? own->type : plain_type(named->sort));
}

static const char *nearest_name(const compiler *c, const char *wrong) {
    nearest search = etho_nearest_start(wrong);
    for (const local_name *named = c->in.locals; named && named->frame == c->in.frame; named = named->older) {
        etho_nearest_offer(&search, named->name);
    }
    etho_offer_members(&search, c->in.scope, SYMBOL_VARIABLE);
    etho_offer_globals(&search, c->in.home, SYMBOL_CONST | SYMBOL_FIELD | TYPE_SYMBOLS | SYMBOL_WORLD);
    for (size_t i = 0; i < COUNT_OF(built_in_values); i++) etho_nearest_offer(&search, built_in_values[i].name);
    return etho_nearest_best(&search);
}

/* As "world.x" or "Mood.calm", if that is all that the name lacks. */
static const char *qualified_name(compiler *c, const char *name) {
    for (const symbols *home = c->in.home; home; home = home->base) {
        for (size_t i = 0; i < home->table.all.count; i++) {
            const symbol *container = home->table.all.items[i];
            if ((container->sort == SYMBOL_ENUM && etho_map_get(&container->names, name)) ||
                (container->sort == SYMBOL_WORLD && etho_table_get(container->members, name, SYMBOL_VARIABLE))) {
                return etho_phrase(c, "%s.%s", container->name, name);
            }
        }
    }
    return NULL;
}

static const expr *report_unknown_name(compiler *c, ast_name name) {
    if (etho_keeps_quiet(c, name)) return NULL;
    for (size_t i = 0; i < COUNT_OF(misplaced_words); i++) {
        if (same_text(name.text, misplaced_words[i].name))
            return COMPLAIN(c, name.at, "%s", misplaced_words[i].message);
    }
    if (c->in.handled && etho_map_get(&c->in.handled->names, name.text)) {
        return COMPLAIN(c, name.at, "unknown name '%s'; to use the event's field, write 'on %s(%s)'", name.text,
                        c->in.handled->name, name.text);
    }
    if (etho_find_global(c->in.home, name.text, ANY_SYMBOL)) {
        etho_expect_global(c, name, SYMBOL_CONST, "value");
        return NULL;
    }
    const char *qualified = qualified_name(c, name.text);
    const symbol *elsewhere = etho_map_get(&c->in.home->variables, name.text);
    if (elsewhere && !qualified) {
        const symbol *container = elsewhere->container;
        return COMPLAIN(c, name.at, "'%s' is a variable of '%s', which this code does not see; %s", name.text,
                        container->name,
                        container->sort == SYMBOL_KIND ? "pass it as an argument, or read it through a reference"
                                                       : "name that behaviour after 'has' or 'needs'");
    }
    if (!qualified && etho_advise_habit(c, name, "name")) return NULL;
    return etho_complain(c, name.at, qualified ? qualified : nearest_name(c, name.text), "unknown name '%s'",
                         name.text);
}

const expr *etho_name(compiler *c, ast_name name) {
    const local_name *named = etho_find_local(c, name.text);
    if (is_indexing(c)) etho_index_local(c, name.at, named, false);
    if (etho_is_shadowed(c, name)) return NULL;
    if (named) return read_named_local(c, named);
    bool is_variable = etho_find_member(c, c->in.scope, name.text, SYMBOL_VARIABLE, NULL);
    if (is_variable && !c->in.constant) return etho_own_variable(c, etho_expect_variable(c, c->in.scope, name));
    symbol *constant = etho_find_global(c->in.home, name.text, SYMBOL_CONST);
    note_symbol(c, name, constant);
    if (constant) return etho_require(c, constant, name.at) ? reuse(c, constant->value) : NULL;
    const symbol *grid = etho_find_global(c->in.home, name.text, SYMBOL_FIELD);
    note_symbol(c, name, grid);
    if (grid) return etho_field_value(c, grid);
    if (is_variable)
        return COMPLAIN(c, name.at, "%s must be constant, but '%s' is a variable", c->in.constant, name.text);
    for (size_t i = 0; i < COUNT_OF(built_in_values); i++) {
        if (same_text(name.text, built_in_values[i].name)) return built_in_value(c, &built_in_values[i], name.at);
    }
    return report_unknown_name(c, name);
}

/* Looks up declarations, and explains why a name was not found. */
#include "compile/habits.h"
#include "compile/index.h"

const char *etho_sort_phrase(symbol_sort sort) {
    switch (sort) {
    case SYMBOL_KIND: return "a kind";
    case SYMBOL_BEHAVIOUR: return "a behaviour";
    case SYMBOL_ENUM: return "an enum";
    case SYMBOL_EVENT: return "an event";
    case SYMBOL_CONST: return "a const";
    case SYMBOL_FUNC: return "a func";
    case SYMBOL_CIRCUIT: return "a circuit";
    case SYMBOL_TREE: return "a tree";
    case SYMBOL_RULE: return "a rule";
    case SYMBOL_EXTERN: return "a host node";
    case SYMBOL_VARIABLE: return "a variable";
    case SYMBOL_FIELD: return "a field";
    default: return "the world";
    }
}

name_map *etho_table_map(symbol_table *table, unsigned sorts) {
    if (sorts & TYPE_SYMBOLS) return &table->types;
    if (sorts & SYMBOL_EVENT) return &table->events;
    return sorts & CALLABLE_SYMBOLS ? &table->callables : &table->values;
}

symbol *etho_table_get(symbol_table *table, const char *name, unsigned sorts) {
    static const unsigned groups[] = {TYPE_SYMBOLS, SYMBOL_EVENT, CALLABLE_SYMBOLS,
                                      SYMBOL_CONST | SYMBOL_VARIABLE | SYMBOL_FIELD};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        symbol *found = sorts & groups[i] ? etho_map_get(etho_table_map(table, groups[i]), name) : NULL;
        if (found && found->sort & sorts) return found;
    }
    return NULL;
}

void etho_offer_table(nearest *search, const symbol_table *table, unsigned sorts) {
    for (size_t i = 0; i < table->all.count; i++) {
        if (table->all.items[i]->sort & sorts) etho_nearest_offer(search, table->all.items[i]->name);
    }
}

symbol *etho_find_global(const symbols *home, const char *name, unsigned sorts) {
    symbol *found = NULL;
    for (; home && !found; home = home->base) found = etho_table_get((symbol_table *)&home->table, name, sorts);
    return found;
}

void etho_offer_globals(nearest *search, const symbols *home, unsigned sorts) {
    for (; home; home = home->base) etho_offer_table(search, &home->table, sorts);
}

symbol *etho_expect_global(compiler *c, ast_name name, unsigned sorts, const char *what) {
    symbol *found = etho_find_global(c->in.home, name.text, sorts);
    note_symbol(c, name, found);
    if (found || etho_keeps_quiet(c, name)) return found;
    found = etho_find_global(c->in.home, name.text, ANY_SYMBOL);
    if (found) {
        return COMPLAIN(c, name.at, "'%s' is %s, not %s %s", name.text, etho_sort_phrase(found->sort),
                        sorts == SYMBOL_EVENT ? "an" : "a", what);
    }
    nearest search = etho_nearest_start(name.text);
    etho_offer_globals(&search, c->in.home, sorts);
    if (!etho_nearest_best(&search) && etho_advise_library(c, name)) return NULL;
    if (!etho_nearest_best(&search) && sorts == SYMBOL_EVENT && etho_advise_habit(c, name, what)) return NULL;
    return etho_complain(c, name.at, etho_nearest_best(&search), "unknown %s '%s'", what, name.text);
}

symbol *etho_expect_event(compiler *c, ast_name name) {
    symbol *found = etho_expect_global(c, name, SYMBOL_EVENT, "event");
    return found && etho_require(c, found, name.at) ? found : NULL;
}

const symbol *etho_own_owner(const symbol *scope) { return !scope || scope->members ? scope : scope->container; }

static bool some_owner_has_variable(const compiler *c, const char *name) {
    for (const symbols *home = c->symbols; home; home = home->base) {
        if (etho_map_get(&home->variables, name)) return true;
    }
    return false;
}

symbol *etho_find_member(const compiler *c, const symbol *scope, const char *name, unsigned sorts, symbol **rival) {
    const symbol *own = etho_own_owner(scope);
    symbol *found = own ? etho_table_get(own->members, name, sorts) : NULL;
    if (found || !scope || !scope->behaviour_count) return found;
    if (sorts == SYMBOL_VARIABLE && !some_owner_has_variable(c, name)) return NULL;
    for (uint32_t i = 0; i < scope->behaviour_count; i++) {
        symbol *candidate = etho_table_get(scope->behaviours[i]->members, name, sorts);
        if (!candidate) continue;
        if (!found || (is_from_library(found) && !is_from_library(candidate))) {
            found = candidate;
            if (rival) *rival = NULL;
        } else if (rival && is_from_library(found) == is_from_library(candidate)) {
            *rival = candidate;
        }
    }
    return found;
}

void etho_offer_members(nearest *search, const symbol *scope, unsigned sorts) {
    const symbol *own = etho_own_owner(scope);
    if (own) etho_offer_table(search, own->members, sorts);
    for (uint32_t i = 0; scope && i < scope->behaviour_count; i++) {
        etho_offer_table(search, scope->behaviours[i]->members, sorts);
    }
}

static symbol *only_variable(compiler *c, symbol *found, const symbol *rival, ast_name name) {
    note_symbol(c, name, found);
    if (etho_is_shadowed(c, name)) return NULL;
    if (!rival) return etho_require(c, found, name.at) ? found : NULL;
    return COMPLAIN(c, name.at, "'%s' is ambiguous: write '%s.%s' or '%s.%s'", name.text, found->container->name,
                    name.text, rival->container->name, name.text);
}

symbol *etho_expect_variable(compiler *c, const symbol *scope, ast_name name) {
    symbol *rival = NULL, *found = etho_find_member(c, scope, name.text, SYMBOL_VARIABLE, &rival);
    if (found) return only_variable(c, found, rival, name);
    if (etho_keeps_quiet(c, name)) return NULL;
    if (!scope) return COMPLAIN(c, name.at, "no variable '%s' can be seen here", name.text);
    nearest search = etho_nearest_start(name.text);
    etho_offer_members(&search, scope, SYMBOL_VARIABLE);
    return etho_complain(c, name.at, etho_nearest_best(&search), "'%s' has no variable '%s'", scope->name, name.text);
}

symbol *etho_expect_any_variable(compiler *c, ast_name name) {
    nearest search = etho_nearest_start(name.text);
    for (const symbols *home = c->in.home; home; home = home->base) {
        symbol *found = etho_map_get(&home->variables, name.text);
        if (found) return only_variable(c, found, found->namesake, name);
    }
    if (etho_keeps_quiet(c, name)) return NULL;
    for (const symbols *home = c->in.home; home; home = home->base) {
        for (size_t i = 0; i < home->table.all.count; i++) {
            const symbol *candidate = home->table.all.items[i];
            if (candidate->sort & AGENT_SYMBOLS) etho_offer_table(&search, candidate->members, SYMBOL_VARIABLE);
        }
    }
    return etho_complain(c, name.at, etho_nearest_best(&search), "no kind or behaviour has a variable '%s'", name.text);
}

/* Follows `has` and `needs`: program order, and the behaviours that each owner and tree sees. */
#include <stdlib.h>

#include "compile/graph.h"

typedef ARRAY(const symbol *) symbol_list;

static int by_program_order(const void *a, const void *b) {
    uint32_t first = (*(const symbol *const *)a)->owner->index, second = (*(const symbol *const *)b)->owner->index;
    return (first > second) - (first < second);
}

bool etho_sees_behaviour(const symbol *scope, const symbol *behaviour) {
    if (etho_own_owner(scope) == behaviour) return true;
    return scope && scope->behaviour_count &&
           bsearch((const void *)&behaviour, (const void *)scope->behaviours, scope->behaviour_count,
                   sizeof(const symbol *), by_program_order);
}

static void add_seen_by(compiler *c, symbol_list *seen, const symbol *scope, span at) {
    if (!etho_size_fits(c, scope->behaviour_count, at)) return;
    for (uint32_t i = 0; i < scope->behaviour_count; i++) {
        if (!ARENA_PUSH(c->lasting, *seen, scope->behaviours[i])) return;
    }
}

static void add_named(compiler *c, symbol_list *seen, const symbol *scope, const ast_item *names) {
    for (const ast_item *item = names; item; item = item->next) {
        const symbol *named = etho_expect_global(c, item->name, SYMBOL_BEHAVIOUR, "behaviour");
        if (!named || !ARENA_PUSH(c->lasting, *seen, named)) continue;
        add_seen_by(c, seen, named, item->name.at);
        /* An owner has it attached, and its code then acts for the addon. */
        if (scope->sort & OWNER_SYMBOLS)
            etho_may_use_owner(c, named->owner, scope->sort == SYMBOL_KIND ? "have" : "need", item->name.at);
    }
}

static void describe_behaviours(compiler *c, const symbol *of) {
    const owner **behaviours = ARENA_NEW(&c->program->memory, const owner *, of->behaviour_count);
    if (!behaviours) return;
    for (uint32_t i = 0; i < of->behaviour_count; i++) behaviours[i] = of->behaviours[i]->owner;
    of->owner->behaviours = behaviours;
    of->owner->behaviour_count = of->behaviour_count;
}

static void find_behaviours(compiler *c, symbol *scope) {
    symbol_list seen = {0};
    c->in.home = scope->home;
    if (scope->sort != SYMBOL_KIND) add_named(c, &seen, scope, scope->declaration->items);
    if (scope->container && seen.count) add_seen_by(c, &seen, scope->container, scope->declaration->name.at);
    for (size_t i = 0; i < scope->parts.count; i++) {
        if (scope->parts.items[i]->kind == DECL_HAS) add_named(c, &seen, scope, scope->parts.items[i]->items);
    }
    c->in.home = c->symbols;
    if (seen.count) qsort((void *)seen.items, seen.count, ITEM_SIZE(seen), by_program_order);
    uint32_t distinct = 0;
    for (size_t i = 0; i < seen.count; i++) {
        if (i == 0 || seen.items[i] != seen.items[i - 1]) seen.items[distinct++] = seen.items[i];
    }
    scope->behaviours = seen.items;
    scope->behaviour_count = distinct;
    if (scope->sort & OWNER_SYMBOLS) describe_behaviours(c, scope);
}

static vertex *graph_of_needs(compiler *c, symbol *const *behaviours, size_t count) {
    vertex *vertices = ARENA_NEW(&c->work, vertex, count);
    for (size_t i = 0; vertices && i < count; i++) {
        vertices[i].name = behaviours[i]->name;
        for (const ast_item *item = behaviours[i]->declaration->items; item; item = item->next) {
            const symbol *needed =
                etho_table_get((symbol_table *)&behaviours[i]->home->table, item->name.text, SYMBOL_BEHAVIOUR);
            if (needed && !ARENA_PUSH(&c->work, vertices[i].edges, needed->number)) return NULL;
        }
    }
    return vertices;
}

static void order_behaviours(compiler *c, symbol *const *behaviours, uint32_t count) {
    vertex *vertices = graph_of_needs(c, behaviours, count);
    const uint32_t *order = vertices ? etho_graph_order(c, vertices, count) : NULL;
    if (!order) return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = order[i];
        etho_add_owner(c, behaviours[index]->owner);
        const char *cycle = vertices[index].on_cycle ? etho_graph_take_cycle(c, vertices, &index) : NULL;
        if (cycle) COMPLAIN(c, behaviours[index]->declaration->name.at, "a cycle of needs: %s", cycle);
    }
    for (uint32_t i = 0; i < count; i++) find_behaviours(c, behaviours[order[i]]);
}

static void find_behaviours_of_trees(compiler *c, const symbol_table *table) {
    for (size_t i = 0; i < table->all.count; i++) {
        symbol *declared = table->all.items[i];
        if (declared->sort == SYMBOL_TREE) find_behaviours(c, declared);
        if (declared->members) find_behaviours_of_trees(c, declared->members);
    }
}

void etho_order_owners(compiler *c) {
    const symbol_table *table = &c->symbols->table;
    ARRAY(symbol *) behaviours = {0};
    if (!c->program->base) etho_add_owner(c, c->symbols->world->owner);
    for (size_t i = 0; i < table->all.count; i++) {
        symbol *declared = table->all.items[i];
        if (declared->sort != SYMBOL_BEHAVIOUR) continue;
        declared->number = (uint32_t)behaviours.count;
        if (!ARENA_PUSH(&c->work, behaviours, declared)) return;
    }
    order_behaviours(c, behaviours.items, (uint32_t)behaviours.count);
    for (size_t i = 0; i < table->all.count; i++) {
        symbol *declared = table->all.items[i];
        if (declared->sort == SYMBOL_KIND && etho_add_owner(c, declared->owner)) find_behaviours(c, declared);
    }
    find_behaviours_of_trees(c, table);
}

#include "assist/offers.h"

#include "assist/glossary.h"
#include "compile/expression.h"
#include "compile/libraries.h"
#include "program/registry.h"

void etho_offer_term(offers *to, etho_term term) {
    arena *memory = &to->of->memory;
    if (same_text(term.name, STAND_IN) || etho_map_get(&to->names, term.name)) return;
    if (etho_map_put(memory, &to->names, term.name, to)) (void)ARENA_PUSH(memory, to->terms, term);
}

static void offer_word(void *to, etho_term term) { etho_offer_term(to, term); }

void etho_offer_words(offers *to, unsigned places) { etho_each_word(places, offer_word, to); }

static void offer_table(offers *to, const symbol_table *table, unsigned sorts) {
    for (size_t i = table->all.count; i-- > 0;) {
        const symbol *each = table->all.items[i];
        if (each->sort & sorts) etho_offer_term(to, etho_term_of_symbol(to->of, each));
    }
}

void etho_offer_declared(offers *to, unsigned sorts) { offer_table(to, &symbols_of(to->of)->table, sorts); }

void etho_offer_seen(offers *to, const symbol *scope, unsigned sorts) {
    const symbol *own = etho_own_owner(scope);
    if (own) offer_table(to, own->members, sorts);
    for (uint32_t i = scope ? scope->behaviour_count : 0; i-- > 0;)
        offer_table(to, scope->behaviours[i]->members, sorts);
}

void etho_offer_locals(offers *to, const named_thing *newest) {
    for (const named_thing *each = newest; each; each = each->older) etho_offer_term(to, etho_term_of(to->of, each));
}

static void offer_part(offers *to, named_sort sort, const symbol *of, const char *name) {
    etho_offer_term(to, etho_term_of(to->of, &(named_thing){.sort = sort, .name = name, .symbol = of}));
}

void etho_offer_parts(offers *to, const symbol *of) {
    if (of->members) {
        etho_offer_seen(to, of, SYMBOL_VARIABLE);
    } else if (of->sort == SYMBOL_ENUM) {
        for (const ast_item *each = of->declaration->items; each; each = each->next)
            offer_part(to, NAMED_MEMBER, of, each->name.text);
    } else {
        for (const ast_parameter *each = of->declaration->parameters; each; each = each->next)
            offer_part(to, NAMED_PARAMETER, of, each->name.text);
    }
}

void etho_offer_parts_of_value(offers *to, value_type type) {
    if (is_vector(type)) etho_offer_words(to, type.sort == ETHO_VEC2 ? OF_VEC2 : OF_VEC3);
    if (!is_sort(type, ETHO_AGENT)) return;
    const symbol_table *table = &symbols_of(to->of)->table;
    for (size_t i = table->all.count; i-- > 0;) {
        const symbol *each = table->all.items[i];
        if (each->sort & AGENT_SYMBOLS && (!type.owner || each->owner == type.owner)) etho_offer_parts(to, each);
    }
    etho_offer_words(to, OF_AGENT);
}

void etho_offer_host_nodes(offers *to) {
    const etho_registry *all = to->of->index.program->origin.nodes;
    for (size_t i = 0; all && i < all->nodes.count; i++) {
        const etho_node_info *info = &all->nodes.items[i]->def.info;
        if (!find_registered(all, info->name)) continue;
        etho_offer_term(
            to, (etho_term){
                    ETHO_TERM_TREE, info->name, etho_call_text(&to->of->memory, info), info->description, "", {0, 0}});
    }
}

void etho_offer_libraries(offers *to) {
    for (const library_source *each = etho_libraries; each->name; each++)
        etho_offer_term(
            to, (etho_term){
                    ETHO_TERM_FILE, each->name, "", etho_opening_remark(to->of, each->text, each->length), "", {0, 0}});
}

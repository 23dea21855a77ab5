/* The names that are in scope at a part. */
#include "compile/expression.h"
#include "edit/palette.h"

static void add_choice(palette *to, name_map *seen, etho_choice added) {
    if (etho_map_get(seen, added.name) || !etho_map_put(to->memory, seen, added.name, to)) return;
    if (!added.description) added.description = "";
    (void)ARENA_PUSH(to->memory, to->choices, added);
}

static const char *type_text(const palette *of, value_type type) {
    return type.sort ? etho_type_text(of->memory, type) : "";
}

static etho_choice_sort sort_of(const symbol *named) {
    switch (named->sort) {
    case SYMBOL_VARIABLE: return ETHO_CHOICE_VARIABLE;
    case SYMBOL_KIND: return ETHO_CHOICE_KIND;
    case SYMBOL_BEHAVIOUR: return ETHO_CHOICE_BEHAVIOUR;
    case SYMBOL_EVENT: return ETHO_CHOICE_EVENT;
    case SYMBOL_FIELD: return ETHO_CHOICE_FIELD;
    default: return ETHO_CHOICE_VALUE;
    }
}

static void add_symbol(palette *to, name_map *seen, const symbol *named, const char *qualifier) {
    etho_choice_sort sort = *qualifier ? ETHO_CHOICE_VALUE : sort_of(named);
    const char *type = sort <= ETHO_CHOICE_VALUE ? type_text(to, named->type) : "";
    add_choice(to, seen,
               (etho_choice){sort, JOINED(to->memory, qualifier, named->name), type, named->declaration->doc});
    for (const ast_item *each = named->declaration->items; each && named->sort == SYMBOL_ENUM; each = each->next)
        add_choice(to, seen,
                   (etho_choice){ETHO_CHOICE_VALUE, JOINED(to->memory, named->name, ".", each->name.text), named->name,
                                 each->doc});
}

static void add_table(palette *to, name_map *seen, const symbol_table *table, unsigned sorts, const char *qualifier) {
    for (size_t i = 0; i < table->all.count; i++) {
        const symbol *each = table->all.items[i];
        if (!(each->sort & sorts) || !each->declaration) continue;
        if (each->sort == SYMBOL_ENUM)
            etho_map_put(to->memory, seen, each->name, to); /* Only its members are values. */
        add_symbol(to, seen, each, qualifier);
    }
}

static const indexed_code *code_at(const etho_structure *in, const etho_part *part) {
    const source_index *index = &in->analysis->index;
    for (size_t i = index->code.count; i-- > 0;) {
        if (range_of(&in->text, etho_own_span(in, index->code.items[i].at)).start == part->at.start)
            return &index->code.items[i];
    }
    return NULL;
}

static const symbol *owner_of(const etho_structure *in, const etho_part *part) {
    const ast_decl *outer = source_of(in, outermost_part(part))->declaration;
    if (outer && outer->kind == DECL_WORLD) return symbols_of(in->analysis)->world;
    return outer ? etho_symbol_at(in, range_of(&in->text, outer->name.at).start) : NULL;
}

static void add_locals(palette *to, name_map *seen) {
    const indexed_code *code = NULL;
    for (const etho_part *each = to->part; each && !code; each = each->parent) code = code_at(to->in, each);
    for (const named_thing *each = code ? code->locals : NULL; each; each = each->older)
        add_choice(to, seen, (etho_choice){ETHO_CHOICE_VALUE, each->name, type_text(to, each->type), NULL});
    const etho_slot *parameters = etho_part_slot(to->part, "parameters");
    for (uint32_t i = 0; parameters && i < parameters->part_count; i++) {
        const etho_part *each = &parameters->parts[i];
        const char *written = etho_part_property(each, "type")->text, *found = etho_part_property(each, "value")->type;
        add_choice(to, seen,
                   (etho_choice){ETHO_CHOICE_VALUE, each->name,
                                 written ? written
                                 : found ? found
                                         : "",
                                 each->comment});
    }
}

palette etho_palette_at(etho_structure *in, const etho_part *part) {
    static const etho_choice built_in[] = {{ETHO_CHOICE_VALUE, "time", "float", "The seconds since the start."},
                                           {ETHO_CHOICE_VALUE, "tick", "int", "The number of this tick."},
                                           {ETHO_CHOICE_VALUE, "dt", "float", "The seconds in one tick."}};
    palette made = {.in = in, .memory = &in->memory, .part = part, .scope = owner_of(in, part)};
    const symbols *all = symbols_of(in->analysis);
    name_map seen = {0};
    add_locals(&made, &seen);
    if (made.scope && made.scope->members) add_table(&made, &seen, made.scope->members, SYMBOL_VARIABLE, "");
    for (uint32_t i = 0; made.scope && i < made.scope->behaviour_count; i++)
        add_table(&made, &seen, made.scope->behaviours[i]->members, SYMBOL_VARIABLE, "");
    if (all->world && all->world != made.scope) add_table(&made, &seen, all->world->members, SYMBOL_VARIABLE, "world.");
    if (all->world) add_table(&made, &seen, all->world->members, SYMBOL_FIELD, "");
    add_table(&made, &seen, &all->table, SYMBOL_CONST | SYMBOL_FIELD | SYMBOL_ENUM | SYMBOL_EVENT | AGENT_SYMBOLS, "");
    for (size_t i = 0; i < COUNT_OF(built_in); i++) add_choice(&made, &seen, built_in[i]);
    return made;
}

const char *etho_first_choice(const palette *of, etho_choice_sort sort, const char *type) {
    for (size_t i = 0; i < of->choices.count; i++) {
        const etho_choice *each = &of->choices.items[i];
        if (each->sort == sort && (!type || same_text(each->type, type))) return each->name;
    }
    return NULL;
}

bool etho_has_in_scope(const symbol *scope, const char *name) {
    for (uint32_t i = 0; scope && i < scope->behaviour_count; i++) {
        if (same_text(scope->behaviours[i]->name, name)) return true;
    }
    return scope && same_text(scope->name, name);
}

etho_status etho_structure_choices(etho_structure *structure, uint32_t part, const etho_choice **choices,
                                   size_t *count) {
    if (!etho_structure_part(structure, part) || !choices || !count) return ETHO_ERR_ARGUMENT;
    palette found = etho_palette_at(structure, etho_structure_part(structure, part));
    *choices = found.choices.items;
    *count = found.choices.count;
    return structure->memory.failed ? ETHO_ERR_MEMORY : ETHO_OK;
}

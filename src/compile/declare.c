/* Enters every declaration in the symbol table, and makes the program's descriptors for them. */
#include "base/float_bits.h"
#include "compile/expression.h"

enum { MAX_KINDS = UINT16_MAX };

static const char *program_text(compiler *c, const char *text) {
    return etho_arena_text(&c->program->memory, text, strlen(text));
}

bool etho_add_owner(compiler *c, owner *added) {
    added->index = c->program->first_owner + (uint32_t)c->program->owners.count;
    return ARENA_PUSH(&c->program->memory, c->program->owners, added);
}

static owner *new_owner(compiler *c, const char *name, owner_sort sort) {
    owner *made = ARENA_NEW(&c->program->memory, owner, 1);
    if (!made) return NULL;
    made->name = program_text(c, name);
    made->sort = sort;
    return made->name ? made : NULL;
}

owner *etho_shared_owner(compiler *c, const char *name, uint32_t words) {
    owner *made = new_owner(c, name, OWNER_SHARED);
    if (!made) return NULL;
    made->words = words;
    return etho_add_owner(c, made) ? made : NULL;
}

static symbol *new_symbol(compiler *c, symbol_table *table, symbol_sort sort, const char *name,
                          const ast_decl *declaration) {
    symbol *made = ARENA_NEW(c->lasting, symbol, 1);
    if (!made || !ARENA_PUSH(c->lasting, table->all, made)) return NULL;
    *made = (symbol){.sort = sort, .name = name, .declaration = declaration, .home = c->in.home};
    return made;
}

static void *report_duplicate(compiler *c, ast_name name, const symbol *first) {
    source_line line = etho_source_line(&first->home->sources, first->declaration->name.at);
    return COMPLAIN(c, name.at, "'%s' is already declared, as %s at %s:%lu", name.text, etho_sort_phrase(first->sort),
                    line.file->path, (unsigned long)line.number);
}

const char *etho_hidden_name(compiler *c, const char *name) { return etho_phrase(c, "library_%s", name); }

/* The library goes on using it under the old name; hosts and snapshots know it by a new one. */
static bool hide(compiler *c, symbol_table *table, symbol *hidden) {
    hidden->name = program_text(c, etho_hidden_name(c, hidden->name));
    if (!hidden->name) hidden->name = "";
    if (hidden->sort & AGENT_SYMBOLS && hidden->owner) hidden->owner->name = hidden->name;
    return etho_map_put(c->lasting, etho_table_map(table, hidden->sort), hidden->name, hidden);
}

static symbol *declare_for_library(compiler *c, symbol_sort sort, const ast_decl *declaration, const symbol *first) {
    name_map *own = etho_table_map(&c->symbols->library_view->table, sort);
    const char *name = declaration->name.text;
    if (etho_map_get(own, name)) return report_duplicate(c, declaration->name, etho_map_get(own, name));
    symbol *made = new_symbol(c, &c->symbols->table, sort, name, declaration);
    if (!made || !etho_map_put(c->lasting, own, name, made)) return NULL;
    bool entered = first ? hide(c, &c->symbols->table, made)
                         : etho_map_put(c->lasting, etho_table_map(&c->symbols->table, sort), name, made);
    return entered ? made : NULL;
}

static symbol *declare_in(compiler *c, symbol_table *table, symbol_sort sort, const ast_decl *declaration) {
    name_map *map = etho_table_map(table, sort);
    symbol *first = etho_map_get(map, declaration->name.text);
    if (table == &c->symbols->table && c->in.home != c->symbols)
        return declare_for_library(c, sort, declaration, first);
    if (first && is_from_library(first) && !in_library(c) && hide(c, table, first)) first = NULL;
    if (first && in_library(c) && !is_from_library(first)) {
        symbol *hidden = new_symbol(c, table, sort, declaration->name.text, declaration);
        return hidden && hide(c, table, hidden) ? hidden : NULL;
    }
    if (!first && sort & TYPE_SYMBOLS) first = etho_find_global(c->symbols->base, declaration->name.text, TYPE_SYMBOLS);
    if (first) return report_duplicate(c, declaration->name, first);
    symbol *made = new_symbol(c, table, sort, declaration->name.text, declaration);
    return made && etho_map_put(c->lasting, map, made->name, made) ? made : NULL;
}

static void declare_setting(compiler *c, symbol *setting, const ast_decl *declaration) {
    if (setting->declaration)
        COMPLAIN(c, declaration->at, "the world's %s is already set", setting->name);
    else
        setting->declaration = declaration;
}

static void declare_member(compiler *c, symbol *container, const ast_decl *member) {
    symbol *made = NULL;
    if (!ARENA_PUSH(c->lasting, container->parts, member)) return;
    switch (member->kind) {
    case DECL_RATE: declare_setting(c, c->rate, member); break;
    case DECL_SIZE: declare_setting(c, c->extent, member); break;
    case DECL_FIELD: declare_in(c, &c->symbols->table, SYMBOL_FIELD, member); break;
    case DECL_TREE: made = declare_in(c, container->members, SYMBOL_TREE, member); break;
    case DECL_RULE: made = declare_in(c, container->members, SYMBOL_RULE, member); break;
    case DECL_VAR: made = declare_in(c, container->members, SYMBOL_VARIABLE, member); break;
    default: break;
    }
    if (!made) return;
    made->container = container;
    container->owner->variable_count += made->sort == SYMBOL_VARIABLE;
}

static void declare_members(compiler *c, symbol *container, const ast_decl *declaration) {
    for (const ast_decl *member = declaration->members; member; member = member->next) {
        declare_member(c, container, member);
    }
}

static bool make_owner(compiler *c, symbol *of, owner_sort sort) {
    if (!of) return false;
    of->state = RESOLVED;
    of->members = ARENA_NEW(c->lasting, symbol_table, 1);
    of->owner = new_owner(c, of->name, sort);
    of->type = (value_type){.sort = ETHO_AGENT, .owner = sort == OWNER_WORLD ? NULL : of->owner};
    return of->members && of->owner;
}

/* Several files may each add members to the world. */
static void declare_world(compiler *c, const ast_decl *declaration, bool *file_has_world) {
    if (c->program->base) {
        COMPLAIN(c, declaration->name.at, "an addon may not declare the world");
        return;
    }
    if (*file_has_world) COMPLAIN(c, declaration->name.at, "the world is already declared in this file");
    *file_has_world = true;
    c->symbols->world->declaration = declaration;
    declare_members(c, c->symbols->world, declaration);
}

static void declare_enum(compiler *c, symbol *of) {
    if (!of) return;
    uint32_t count = 0;
    for (const ast_item *item = of->declaration->items; item; item = item->next) count++;
    enumeration *made = ARENA_NEW(&c->program->memory, enumeration, 1);
    const char **members = ARENA_NEW(&c->program->memory, const char *, count);
    if (!made || !members) return;
    *made = (enumeration){program_text(c, of->name), members, count};
    of->type = (value_type){.sort = ETHO_ENUM, .enumeration = made};
    of->state = RESOLVED;
    if (!count) COMPLAIN(c, of->declaration->name.at, "the enum '%s' needs at least one member", of->name);
    for (const ast_item *item = of->declaration->items; item; item = item->next, members++) {
        *members = program_text(c, item->name.text);
        if (etho_map_get(&of->names, item->name.text)) {
            COMPLAIN(c, item->name.at, "'%s' is already a member of '%s'", item->name.text, of->name);
        }
        etho_map_put(c->lasting, &of->names, item->name.text, (void *)members);
    }
}

static void declare_global(compiler *c, const ast_decl *declaration, bool *file_has_world) {
    symbol_table *table = &c->symbols->table;
    bool is_kind = declaration->kind == DECL_AGENT;
    switch (declaration->kind) {
    case DECL_WORLD: declare_world(c, declaration, file_has_world); break;
    case DECL_AGENT:
    case DECL_BEHAVIOUR: {
        if (is_kind && c->kind_count++ == MAX_KINDS)
            COMPLAIN(c, declaration->name.at, "this passes the limit of %d kinds", MAX_KINDS);
        symbol *made = declare_in(c, table, is_kind ? SYMBOL_KIND : SYMBOL_BEHAVIOUR, declaration);
        if (make_owner(c, made, is_kind ? OWNER_KIND : OWNER_BEHAVIOUR)) declare_members(c, made, declaration);
        break;
    }
    case DECL_ENUM: declare_enum(c, declare_in(c, table, SYMBOL_ENUM, declaration)); break;
    case DECL_EVENT: declare_in(c, table, SYMBOL_EVENT, declaration); break;
    case DECL_CONST: declare_in(c, table, SYMBOL_CONST, declaration); break;
    case DECL_FUNC: declare_in(c, table, SYMBOL_FUNC, declaration); break;
    case DECL_CIRCUIT: declare_in(c, table, SYMBOL_CIRCUIT, declaration); break;
    case DECL_TREE: declare_in(c, table, SYMBOL_TREE, declaration); break;
    case DECL_EXTERN: declare_in(c, table, SYMBOL_EXTERN, declaration); break;
    default: break;
    }
}

static void list_variable(compiler *c, name_map *all, symbol *added) {
    symbol *first = etho_map_get(all, added->name);
    if (!first || (is_from_library(first) && !is_from_library(added))) {
        etho_map_put(c->lasting, all, added->name, added);
    } else if (is_from_library(first) == is_from_library(added) && first->namesake != added) {
        added->namesake = first->namesake;
        first->namesake = added;
    }
}

static void describe_variables(compiler *c, const symbol *container) {
    variable *next = ARENA_NEW(&c->program->memory, variable, container->owner->variable_count);
    container->owner->variables = next;
    for (size_t i = 0; next && i < container->members->all.count; i++) {
        symbol *member = container->members->all.items[i];
        if (member->sort != SYMBOL_VARIABLE) continue;
        *next = (variable){.name = program_text(c, member->name), .owner = container->owner};
        if (member->declaration->was.text) next->was = program_text(c, member->declaration->was.text);
        member->variable = next++;
        if (container->sort == SYMBOL_WORLD) continue;
        if (is_from_library(member)) list_variable(c, &c->symbols->library_view->variables, member);
        list_variable(c, &c->symbols->variables, member);
    }
}

/* An addon that repeats an event of its base means that one. */
static void describe_event(compiler *c, symbol *of) {
    const symbol *original = etho_find_global(c->symbols->base, of->name, SYMBOL_EVENT);
    of->event = original ? original->event : ARENA_NEW(&c->program->memory, event, 1);
    if (original || !of->event) return;
    of->event->name = program_text(c, of->name);
    of->event->index = c->program->first_event + (uint32_t)c->program->events.count;
    of->event->merged = of->declaration->is_merged;
    c->out_of_memory |= !ARENA_PUSH(&c->program->memory, c->program->events, of->event);
}

void etho_declare(compiler *c) {
    symbol_table *table = &c->symbols->table;
    if (c->program->base) {
        c->symbols->world = c->symbols->base->world;
    } else {
        c->rate = new_symbol(c, table, SYMBOL_RATE, "rate", NULL);
        c->extent = new_symbol(c, table, SYMBOL_SIZE, "size", NULL);
        c->symbols->world = new_symbol(c, table, SYMBOL_WORLD, "world", NULL);
        if (!c->rate || !c->extent || !make_owner(c, c->symbols->world, OWNER_WORLD)) return;
        c->program->world = c->symbols->world->owner;
        symbols *view = c->symbols->library_view = ARENA_NEW(c->lasting, symbols, 1);
        if (!view) return;
        *view = (symbols){.world = c->symbols->world, .library_view = view, .sources = c->symbols->sources};
        view->file_names.items = c->symbols->file_names.items;
    }
    for (size_t i = 0; i < c->files.count; i++) {
        const source_file *source = c->files.items[i]->source;
        bool is_bracketed = source->path[0] == '<' && source->path[strlen(source->path) - 1] == '>';
        bool file_has_world = false, is_library = is_bracketed && source->index && i + 1 < c->files.count;
        c->in.home = is_library && c->symbols->library_view ? c->symbols->library_view : c->symbols;
        for (const ast_decl *declaration = c->files.items[i]->declarations; declaration;
             declaration = declaration->next) {
            declare_global(c, declaration, &file_has_world);
        }
    }
    c->in.home = c->symbols;
    for (size_t i = 0; i < table->all.count && !etho_out_of_memory(c); i++) {
        symbol *declared = table->all.items[i];
        if (declared->sort & OWNER_SYMBOLS) describe_variables(c, declared);
        if (declared->sort == SYMBOL_EVENT) describe_event(c, declared);
    }
    if (!c->program->base) etho_describe_fields(c);
}

static void lay_out_owner(compiler *c, const symbol *container) {
    uint32_t words = 0, most = c->def->max_agent_bytes / sizeof(uint32_t);
    for (size_t i = 0; i < container->members->all.count; i++) {
        const symbol *member = container->members->all.items[i];
        if (member->sort != SYMBOL_VARIABLE) continue;
        member->variable->word = words;
        words += type_words(member->variable->type);
        if (words <= most) continue;
        COMPLAIN(c, member->declaration->name.at, "with '%s', the variables of '%s' pass the limit of %lu bytes",
                 member->name, container->name, (unsigned long)c->def->max_agent_bytes);
        return;
    }
    container->owner->variable_words = words;
}

/* A folded constant, as a host would give it. */
static etho_value host_value(compiler *c, const expr *of) {
    etho_value made = {.sort = of->type.capacity ? ETHO_LIST : of->type.sort};
    if (made.sort == ETHO_LIST) {
        etho_value *items = ARENA_NEW(&c->program->memory, etho_value, of->count);
        for (uint32_t i = 0; items && i < of->count; i++) items[i] = host_value(c, of->operands[i]);
        made.as.list.items = items;
        made.as.list.count = of->count;
    } else if (made.sort == ETHO_TEXT) {
        made.as.text = etho_arena_text(&c->program->memory, of->text.text, of->text.length);
    } else if (made.sort == ETHO_BOOL) {
        made.as.truth = of->words[0];
    } else if (made.sort == ETHO_DOUBLE) {
        made.as.wide = double_from_bits((uint64_t)of->words[1] << 32 | of->words[0]);
    } else {
        if (made.sort == ETHO_ENUM) made.as.member.name = NULL;
        memcpy(&made.as, of->words, sort_words(made.sort) * sizeof *of->words);
    }
    return made;
}

static void lay_out_event(compiler *c, const symbol *of) {
    static const uint32_t tick_words[] = {MARK_MERGED};
    event_field *fields = ARENA_NEW(&c->program->memory, event_field, of->parameter_count);
    owner *marks = etho_shared_owner(c, of->name, MARK_WORDS);
    if (!fields || !marks) return;
    marks->tick_words = tick_words;
    marks->tick_word_count = COUNT_OF(tick_words);
    event *laid = of->event;
    laid->marks = marks;
    laid->fields = fields;
    laid->field_count = of->parameter_count;
    for (uint32_t i = 0; i < of->parameter_count; i++) {
        fields[i] = (event_field){program_text(c, of->parameters[i].name), of->parameters[i].type, laid->words, {0}};
        if (of->parameters[i].initial) fields[i].initial = host_value(c, of->parameters[i].initial);
        laid->words += type_words(fields[i].type);
        if (laid->words <= c->def->max_agent_bytes / sizeof(uint32_t)) continue;
        COMPLAIN(c, of->declaration->name.at, "the fields of '%s' pass the limit of %lu bytes", of->name,
                 (unsigned long)c->def->max_agent_bytes);
        return;
    }
}

void etho_lay_out_variables(compiler *c) {
    for (size_t i = 0; i < c->symbols->table.all.count; i++) {
        const symbol *declared = c->symbols->table.all.items[i];
        if (declared->sort & OWNER_SYMBOLS) lay_out_owner(c, declared);
        if (declared->sort == SYMBOL_EVENT && !declared->event->marks) lay_out_event(c, declared);
    }
}

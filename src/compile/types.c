/* Types as they are written. */
#include <stdio.h>

#include "compile/expression.h"

static const char *const sort_names[] = {
    [ETHO_BOOL] = "bool", [ETHO_INT] = "int",   [ETHO_FLOAT] = "float", [ETHO_DOUBLE] = "double", [ETHO_VEC2] = "vec2",
    [ETHO_VEC3] = "vec3", [ETHO_TEXT] = "text", [ETHO_AGENT] = "agent", [ETHO_HANDLE] = "handle"};

static void report_unknown_type(compiler *c, ast_name name) {
    if (etho_keeps_quiet(c, name)) return;
    if (same_text(name.text, "list")) {
        COMPLAIN(c, name.at, "a list needs the type of its items and a capacity, as in list<int, 8>");
    } else if (etho_find_global(c->in.home, name.text, ANY_SYMBOL)) {
        etho_expect_global(c, name, TYPE_SYMBOLS, "type");
    } else {
        nearest search = etho_nearest_start(name.text);
        for (size_t sort = 0; sort < COUNT_OF(sort_names); sort++) etho_nearest_offer(&search, sort_names[sort]);
        etho_offer_globals(&search, c->in.home, TYPE_SYMBOLS);
        const char *best = same_text(name.text, "string") ? "text" : etho_nearest_best(&search);
        etho_complain(c, name.at, best, "unknown type '%s'", name.text);
    }
}

static value_type named_type(compiler *c, ast_name name) {
    const symbol *declared = etho_find_global(c->in.home, name.text, TYPE_SYMBOLS);
    note_symbol(c, name, declared);
    if (declared) return declared->type;
    for (size_t sort = 0; sort < COUNT_OF(sort_names); sort++) {
        if (sort_names[sort] && same_text(sort_names[sort], name.text)) return plain_type((etho_sort)sort);
    }
    if (same_text(name.text, "field")) return c->symbols->field_type;
    report_unknown_type(c, name);
    return (value_type){0};
}

value_type etho_type(compiler *c, const ast_type *written) {
    if (!written->item) return named_type(c, written->name);
    if (written->item->item) {
        COMPLAIN(c, written->item->at, "a list cannot hold lists");
        return (value_type){0};
    }
    value_type list = named_type(c, written->item->name);
    list.capacity = etho_constant_count(c, written->capacity, MAX_LIST_CAPACITY, "a list's capacity");
    return list.sort && list.capacity ? list : (value_type){0};
}

const char *etho_type_text(arena *memory, value_type type) {
    if (is_untyped_list(type)) return "an empty list";
    const char *item = type.enumeration ? type.enumeration->name
                       : type.owner     ? type.owner->name
                                        : sort_names[type.sort];
    if (!type.capacity) return item;
    size_t size = strlen(item) + sizeof "list<, 4294967295>";
    char *text = etho_arena_take(memory, size);
    if (text) snprintf(text, size, "list<%s, %lu>", item, (unsigned long)type.capacity);
    return text ? text : "";
}

const char *etho_type_name(compiler *c, value_type type) { return etho_type_text(c->nodes, type); }

bool etho_same_type(value_type a, value_type b) {
    return a.sort == b.sort && a.capacity == b.capacity && a.enumeration == b.enumeration && a.owner == b.owner;
}

/* What a program declares, by name. A base's table is only read once it is compiled, so addons may share it. */
#ifndef ETHO_COMPILE_SYMBOLS_H
#define ETHO_COMPILE_SYMBOLS_H

#include "base/map.h"
#include "program/node.h"
#include "syntax/tree.h"

typedef enum symbol_sort {
    SYMBOL_WORLD = 1 << 0,
    SYMBOL_KIND = 1 << 1,
    SYMBOL_BEHAVIOUR = 1 << 2,
    SYMBOL_ENUM = 1 << 3,
    SYMBOL_EVENT = 1 << 4,
    SYMBOL_CONST = 1 << 5,
    SYMBOL_FUNC = 1 << 6,
    SYMBOL_CIRCUIT = 1 << 7,
    SYMBOL_TREE = 1 << 8,
    SYMBOL_RULE = 1 << 9,
    SYMBOL_EXTERN = 1 << 10,
    SYMBOL_VARIABLE = 1 << 11,
    SYMBOL_RATE = 1 << 12,
    SYMBOL_SIZE = 1 << 13,
    SYMBOL_FIELD = 1 << 14,

    AGENT_SYMBOLS = SYMBOL_KIND | SYMBOL_BEHAVIOUR,
    OWNER_SYMBOLS = SYMBOL_WORLD | AGENT_SYMBOLS,
    TYPE_SYMBOLS = AGENT_SYMBOLS | SYMBOL_ENUM,
    STATEMENT_SYMBOLS = SYMBOL_TREE | SYMBOL_RULE | SYMBOL_EXTERN,
    CALLABLE_SYMBOLS = SYMBOL_FUNC | SYMBOL_CIRCUIT | STATEMENT_SYMBOLS,
    ANY_SYMBOL = (1 << 15) - 1
} symbol_sort;

typedef enum symbol_state { UNRESOLVED, RESOLVING, RESOLVED, BROKEN } symbol_state;

typedef struct parameter {
    const char *name;
    value_type type;
    ast_passing passing;
    const expr *initial;
    bool optional;
    double reads; /* How often the expanded body reads it, if it is `live`. */
} parameter;

/* Names that are used in the same way share a map, so an event and a tree may have one name. */
typedef struct symbol_table {
    name_map types, events, values, callables;
    ARRAY(struct symbol *) all;
} symbol_table;

typedef struct symbol {
    symbol_sort sort;
    symbol_state state;
    const char *name;
    const ast_decl *declaration;
    const struct symbols *home;
    struct symbol *container; /* The owner of a member. */
    struct symbol *wanted_by; /* While it is being resolved. */
    struct symbol *namesake;  /* The next variable of this name, in another owner. */
    uint32_t number;          /* Of a behaviour: its place among the declared ones. */

    value_type type;   /* Of a reference to it, of its members, or of its value. */
    const expr *value; /* A const's, or the one that a variable starts at; folded. */
    union {
        owner *owner;
        event *event;
        variable *variable;
        field *field;
    };

    symbol_table *members;
    ARRAY(const ast_decl *) parts; /* An owner's members, as written. */
    /* Those whose variables an owner or a tree sees, in program order. */
    const struct symbol **behaviours;
    uint32_t behaviour_count;

    parameter *parameters;
    uint32_t parameter_count;
    name_map names;        /* Its parameters, or an enum's members. */
    double size;           /* Of one expansion, without its `live` arguments. */
    const char *signature; /* Of a host node, in the program's memory. */
    const char *waits;     /* The first statement in it that can keep running. */
    bool is_called;
} symbol;

typedef struct symbols {
    const struct symbols *base;
    symbol_table table;
    name_map variables; /* The first of each name, among kinds and behaviours. */
    name_map libraries;
    symbol *world;
    /* The same program as its standard libraries see it, since its own names hide theirs. NULL in an addon. */
    struct symbols *library_view;
    value_type field_type;  /* An enum of the fields, after a member for none. */
    const variable *halted; /* NULL unless some code can halt. */
    source_set sources;
    ARRAY(const char *) file_names; /* By a source's index, in the program's memory. */
} symbols;

#endif

/* The structure of a source, for tools that draw it, and the edits of such tools as small changes to the text. */
#ifndef ETHO_EDIT_H
#define ETHO_EDIT_H

#include "etho/program.h"

typedef struct etho_structure etho_structure;
typedef struct etho_part etho_part;

/* A stretch of the source. */
typedef struct etho_stretch {
    uint32_t start, end;   /* In bytes from the start of the text, a byte-order mark included. */
    uint32_t line, column; /* Of `start`: from 1, in characters, as in a diagnostic. */
} etho_stretch;

typedef enum etho_property_sort {
    ETHO_PROPERTY_VALUE,    /* An expression. */
    ETHO_PROPERTY_ARGUMENT, /* An expression between a call's brackets. */
    ETHO_PROPERTY_PLACE,    /* A variable to write to. */
    ETHO_PROPERTY_DURATION,
    ETHO_PROPERTY_NAME,      /* The name that the part declares. */
    ETHO_PROPERTY_REFERENCE, /* The name of something else: a state, an event, a kind. */
    ETHO_PROPERTY_TYPE,
    ETHO_PROPERTY_WORD, /* Such as `latch` or `+=`. */
    ETHO_PROPERTY_LIST  /* Names with commas between them. */
} etho_property_sort;

typedef struct etho_property {
    const char *name; /* An argument has its parameter's name, or else its number from "1". */
    etho_property_sort sort;
    const char *text;    /* As written. NULL if it is left out, and `at` is then empty. */
    const char *type;    /* Of a value, or NULL where the compiler does not tell. */
    const char *initial; /* What an argument that is left out stands for, or NULL. */
    bool is_optional;
    etho_stretch at;
} etho_property;

/* A list of parts inside another. */
typedef struct etho_slot {
    /* "body", "else", "finally" and "children" hold statements. The others are "declarations", "members",
     * "parameters", "branches", "states", "transitions", "entries" and "lines". */
    const char *name;
    bool is_written; /* False for an `else` that is left out. */
    uint32_t part_count;
    const etho_part *parts;
} etho_slot;

#define ETHO_NO_BLOCK UINT32_MAX

/* An input of a block. */
typedef struct etho_block_port {
    const char *name;
    uint32_t from;    /* The block that is wired to it, or ETHO_NO_BLOCK. */
    const char *text; /* With no wire: the literal or name that stands there, or NULL if it is left out. */
    const char *type; /* Of the value that arrives, or NULL. */
    bool takes_wire;  /* False for the name of a field or a kind, and for the clauses of a query. */
    etho_stretch at;
} etho_block_port;

typedef enum etho_block_sort {
    ETHO_BLOCK_INPUT,     /* A variable, parameter or constant that the circuit reads. */
    ETHO_BLOCK_OPERATION, /* A call, an operator, a query, or a value that is only passed on. */
    ETHO_BLOCK_OUTPUT     /* A variable that the circuit sets, or the result of a named circuit. */
} etho_block_sort;

/* A circuit has a block for each operation in its lines, and one for each name that it reads or sets. */
typedef struct etho_block {
    etho_block_sort sort;
    const char *label; /* "normalize", "+", "if", ".x", "nearest", "value", or the name of the input or output. */
    const char *name;  /* That of the `let` or `block` whose value it gives, or NULL. */
    const char *type;  /* Of what it gives, or NULL. */
    bool is_delayed;   /* A `block`: it gives the value of the tick before. */
    bool takes_more;   /* Inputs can be added. */
    uint32_t port_count;
    const etho_block_port *ports;
    const etho_part *line; /* That it stands in. */
    etho_stretch at;       /* Of its expression; of an output, its line. */
} etho_block;

/* The file, a declaration, a member or a statement. A statement's kind is its name in the catalogue, such as "wait
 * until", or else "call", "if chain", "branch", "when", "score", "weight", "state", "transition", "at" or "block".
 * The other kinds are "file", "parameter", "handler", and the first word of each declaration and member. */
struct etho_part {
    uint32_t id; /* From 0 for the file; a part comes before those inside it. */
    const char *kind;
    const char *label;   /* Its source up to its first block, on one line. */
    const char *name;    /* What it declares or calls, or NULL. */
    const char *comment; /* The comment lines right above it, without their marks; or NULL. */
    etho_stretch at;
    const etho_part *parent;
    uint32_t property_count, slot_count, block_count;
    const etho_property *properties;
    const etho_slot *slots;
    const etho_block *blocks; /* Only of a circuit. */
};

/* Errors in the source are no failure: statements that do not parse are missing, and so are the types that the errors
 * hide. `def` and `name` are as for etho_compile_text; whatever `def` points to must outlive the structure. */
ETHO_API etho_status etho_structure_read(const etho_compile_def *def, const char *name, const char *text, size_t length,
                                         etho_structure **structure);
/* Frees all its parts. Like all that follow, this accepts NULL. */
ETHO_API void etho_structure_free(etho_structure *structure);

/* Part 0 is the file. NULL past the last. */
ETHO_API const etho_part *etho_structure_part(const etho_structure *structure, uint32_t id);
/* Whether the source parsed, so that no part is missing. */
ETHO_API bool etho_structure_is_whole(const etho_structure *structure);

/* By name. NULL if the part has none such. */
ETHO_API const etho_property *etho_part_property(const etho_part *part, const char *name);
ETHO_API const etho_slot *etho_part_slot(const etho_part *part, const char *name);

#endif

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
    double seconds; /* Of a duration that is written as a number and a unit; else -1. */
} etho_property;

/* A list of parts inside another. */
typedef struct etho_slot {
    /* "body", "else", "finally" and "children" hold statements. The others are "declarations", "members",
     * "parameters", "branches", "states", "transitions", "entries" and "lines". */
    const char *name;
    bool is_written; /* False for an `else` that is left out. */
    uint32_t part_count;
    const etho_part *parts;
    uint32_t start; /* In bytes: its opening brace or bracket, if it has one. */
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
    const char *initial; /* As for a property. */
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
    bool calls_declared;   /* It calls a named circuit or a function that has source. */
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

/* A structure that would hold more than this, beside its text, gives ETHO_ERR_LIMIT. */
#define ETHO_MAX_STRUCTURE_MIB 128

/* Errors in the source are no failure: statements that do not parse are missing, and so are the types that the errors
 * hide. `def` and `name` are as for etho_analyse; whatever `def` points to must outlive the structure. */
ETHO_API etho_status etho_structure_read(const etho_compile_def *def, const char *name, const char *text, size_t length,
                                         etho_structure **structure);
/* The same for a file that the program `first` uses, with the names, types and errors of that whole program. The other
 * files come from `def->files`, which must be set. A file that the program does not use is read by itself. */
ETHO_API etho_status etho_structure_read_used(const etho_compile_def *def, const char *first, const char *name,
                                              const char *text, size_t length, etho_structure **structure);
/* Frees all its parts. Like all that follow, this accepts NULL. */
ETHO_API void etho_structure_free(etho_structure *structure);

/* Part 0 is the file. NULL past the last. */
ETHO_API const etho_part *etho_structure_part(const etho_structure *structure, uint32_t id);
/* Whether the source parsed, so that no part is missing. */
ETHO_API bool etho_structure_is_whole(const etho_structure *structure);

/* By name. NULL if the part has none such. */
ETHO_API const etho_property *etho_part_property(const etho_part *part, const char *name);
ETHO_API const etho_slot *etho_part_slot(const etho_part *part, const char *name);

typedef enum etho_edit_action {
    /* Puts `text`, one part or several, in the slot `name` of `part`, before the one now at `index`. A name that it
     * declares is changed if it is taken. Tabs that start its lines become the file's own indent.
     * An "if" takes its second branch in "branches", and so becomes an "if chain". */
    ETHO_EDIT_INSERT,
    /* Removes `part` with its comments, and with the transitions to it if it is a state. With a `name`, removes only
     * that slot, which must be an "else". */
    ETHO_EDIT_DELETE,
    ETHO_EDIT_MOVE,   /* Moves the part `source` to where an insert would go. */
    ETHO_EDIT_WRAP,   /* Puts `part` inside the first empty braces of `text`. */
    ETHO_EDIT_UNWRAP, /* Replaces `part` by the statements in it. */
    /* Sets the property `name` to `text`, or leaves it out if that is NULL. A name is changed wherever it is used. */
    ETHO_EDIT_SET,

    /* The rest are for the `block` of the circuit `part`. `index` is a port, or the count of ports to add one. Blocks
     * that lose their wire stay, as lines `let wire_1 = ...`, and such a line is taken back in when it is wired. */
    ETHO_EDIT_CONNECT,    /* Wires the block `source` to the port. Literals nearby change type if that makes it fit. */
    ETHO_EDIT_DISCONNECT, /* Leaves a neutral value at the port. */
    ETHO_EDIT_SET_PORT,   /* Writes `text` there, or removes the port if that is NULL. */
    ETHO_EDIT_DELETE_BLOCK,
    ETHO_EDIT_NAME_BLOCK, /* As `text`. */
    ETHO_EDIT_DELAY_BLOCK /* Makes it a `block`, or a `let` if it is one. */
} etho_edit_action;

/* What a new part depends on, to be added with it. Each may be NULL. */
typedef struct etho_extras {
    const char *declaration; /* For the file, such as "use blocks". */
    const char *member;      /* For the kind or behaviour, such as "var speed = 0". */
    const char *behaviour;   /* For its `has` or `needs`. */
} etho_extras;

/* Start it zeroed. Parts go by their ids. */
typedef struct etho_edit {
    etho_edit_action action;
    uint32_t part, block, index, source;
    const char *name, *text;
    etho_extras extras; /* Only for an insert. */
    bool allows_errors; /* Of names and types. An edit that breaks the syntax is always refused. */
} etho_edit;

typedef struct etho_replacement {
    uint32_t start, end; /* In bytes of the old text. */
    const char *text;
} etho_replacement;

typedef struct etho_change {
    const char *refusal; /* Why the edit cannot be made, in words; the text is then as it was. Else NULL. */
    uint32_t replacement_count;
    const etho_replacement *replacements; /* In order and apart. */
    const char *text;                     /* The whole new source. */
    size_t length;
    uint32_t
        focus; /* In the new text: the start of the part that was added or changed, or of a deleted one's parent. */
} etho_change;

/* Works out an edit, and leaves the structure as it is. ETHO_ERR_ARGUMENT: it names what is not there. */
ETHO_API etho_status etho_structure_edit(const etho_structure *structure, const etho_edit *edit, etho_change **change);
ETHO_API void etho_change_free(etho_change *change);

/* The results of the next three last as long as the structure. Only one thread may call them at a time. */

/* A part's source with its comments, for an insert. With a `block`, other than ETHO_NO_BLOCK, a line for that. */
ETHO_API etho_status etho_structure_copy(etho_structure *structure, uint32_t part, uint32_t block, const char **text);

/* Something to insert, with values that compile. */
typedef struct etho_offer {
    const char *name, *category, *description;
    const char *slot; /* The name of the slots that take it; "body" for any that holds statements. */
    const char *text;
    etho_extras extras;
    bool wraps; /* It has empty braces for statements. */
} etho_offer;

/* All that can be added in and around `part`: the language's statements, the nodes of libraries and of the host, and
 * what the program declares. For a circuit, its blocks instead of statements. */
ETHO_API etho_status etho_structure_offers(etho_structure *structure, uint32_t part, const etho_offer **offers,
                                           size_t *count);

typedef enum etho_choice_sort {
    ETHO_CHOICE_VARIABLE, /* Or anything else that can be assigned. */
    ETHO_CHOICE_VALUE,
    ETHO_CHOICE_KIND,
    ETHO_CHOICE_BEHAVIOUR,
    ETHO_CHOICE_EVENT,
    ETHO_CHOICE_FIELD
} etho_choice_sort;

typedef struct etho_choice {
    etho_choice_sort sort;
    const char *name;
    const char *type, *description; /* Empty, not NULL, if there is none. */
} etho_choice;

/* The names that the properties of `part` can be bound to, the nearest first. */
ETHO_API etho_status etho_structure_choices(etho_structure *structure, uint32_t part, const etho_choice **choices,
                                            size_t *count);

#endif

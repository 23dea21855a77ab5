/* The syntax tree. It lives in an arena, lists are linked through `next` in source order, and whatever a node does not
 * use is zero. In the notes on each kind, [x] marks a field that may be absent. */
#ifndef ETHO_SYNTAX_TREE_H
#define ETHO_SYNTAX_TREE_H

#include "base/source.h"

typedef struct ast_expr ast_expr;
typedef struct ast_stmt ast_stmt;
typedef struct ast_decl ast_decl;

/* `text` ends in a zero byte, and is NULL where an optional name is left out. */
typedef struct ast_name {
    const char *text;
    span at;
} ast_name;

/* `name`, or `list<item, capacity>`. */
typedef struct ast_type {
    span at;
    ast_name name;
    struct ast_type *item; /* NULL unless it is a list. */
    ast_expr *capacity;
} ast_type;

/* `value` or `name: value`. No unnamed one follows a named one. */
typedef struct ast_argument {
    struct ast_argument *next;
    ast_name name;
    ast_expr *value;
} ast_argument;

/* An entry in a list of names: `needs`, `has`, an enum's members, the fields that a handler wants. */
typedef struct ast_item {
    struct ast_item *next;
    ast_name name;
    ast_argument *arguments; /* Only after `has`. */
    const char *doc;         /* Only for an enum's member. */
} ast_item;

typedef enum ast_operator {
    OPERATOR_NONE, /* A plain `=`. */
    OPERATOR_OR,
    OPERATOR_AND,
    OPERATOR_NOT,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_BIT_AND,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_FLOOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_NEGATE,
    OPERATOR_MAX, /* Only as `max=`. */
    OPERATOR_MIN  /* Only as `min=`. */
} ast_operator;

/* As it is written: "+", "and", "max". */
const char *etho_operator_text(ast_operator op);

/* `self`, `world`, `host`, `id`, `tick`, `sender`, `done` and the like are plain names here. */
typedef enum ast_expr_kind {
    AST_INT,     /* name.text: decimal digits, or "0x" and hex digits; no sign, no `_`; its range is not checked */
    AST_DECIMAL, /* name.text: digits[.digits][e[+-]digits]; no sign, no `_` */
    AST_TRUE,
    AST_FALSE,
    AST_NONE,
    AST_TEXT,   /* name.text: its characters, with escapes resolved */
    AST_FORMAT, /* items: a text with holes, as AST_TEXT pieces and the holes' expressions */
    AST_LIST,   /* [items] */
    AST_NAME,   /* name */
    AST_MEMBER, /* left.name */
    AST_INDEX,  /* left[right] */
    AST_CALL,   /* name([arguments]), `has(B)` included */
    AST_UNARY,  /* op left */
    AST_BINARY, /* left op right; name.at is the operator's place */
    AST_IS,     /* left is name */
    AST_HAS,    /* left has name */
    AST_QUERY,  /* name(query); in a `for` it has no name */
    AST_IF      /* if condition then left else right */
} ast_expr_kind;

/* [value for] variable in population [within range [of centre] | touching] [where condition] [by value] */
typedef struct ast_query {
    ast_name variable, population;
    ast_expr *range, *centre, *condition, *value;
    bool touching, value_first;
} ast_query;

struct ast_expr {
    uint8_t kind;   /* ast_expr_kind */
    uint8_t op;     /* ast_operator */
    uint16_t depth; /* Of the tree from here down; a leaf has 1. */
    span at;
    ast_expr *next; /* Among `items`. */
    ast_name name;
    ast_expr *left, *right;
    union {
        ast_expr *condition;
        ast_expr *items;
        ast_argument *arguments;
        ast_query *query;
    };
};

typedef enum ast_unit { UNIT_TICKS, UNIT_SECONDS, UNIT_MILLISECONDS } ast_unit;

/* `0.5s` and `0.5 seconds` give the same: the amount is a number literal, whose digits are exact. */
typedef struct ast_duration {
    span at;
    ast_expr *amount;
    ast_unit unit;
} ast_duration;

/* Every `body` and `otherwise` is a STMT_BLOCK. `child_count` counts `children`. */
typedef enum ast_stmt_kind {
    STMT_BLOCK,             /* { [children] }, the only sequence; also `sequence { }` */
    STMT_ASSIGN,            /* target op= value; the target is a name followed by any `.member` and `[index]` */
    STMT_LET,               /* let name [: type] = value; only among the children of a STMT_BLOCK or a STMT_CIRCUIT */
    STMT_CHECK,             /* value */
    STMT_SUCCEED,           /* no fields */
    STMT_FAIL,              /* no fields */
    STMT_IDLE,              /* no fields */
    STMT_BREAK,             /* no fields; whether a `for` is around it is not checked */
    STMT_LOG,               /* value, of any type */
    STMT_WAIT,              /* duration */
    STMT_WAIT_UNTIL,        /* value */
    STMT_WAIT_FOR,          /* name ([fields]) [where value]; FLAG_BINDS if it has brackets or `where` */
    STMT_IF,                /* children: a STMT_BRANCH for the `if` and each `else if`; [otherwise] */
    STMT_SELECT,            /* [children]: STMT_BRANCH; [otherwise] */
    STMT_UTILITY,           /* [arguments]; [children]: STMT_BRANCH, whose value is the score */
    STMT_BRANCH,            /* [let name =] value body; FLAG_LATCH */
    STMT_GUARD,             /* value body */
    STMT_UNTIL,             /* value body */
    STMT_FALLBACK,          /* [children] */
    STMT_REACTIVE_SEQUENCE, /* [children] */
    STMT_REACTIVE_FALLBACK, /* [children] */
    STMT_SHUFFLE_SEQUENCE,  /* [arguments] [children] */
    STMT_SHUFFLE_FALLBACK,  /* [arguments] [children] */
    STMT_PARALLEL,          /* FLAG_ALL, FLAG_ANY or value; [children] */
    STMT_RACE,              /* [children] */
    STMT_REPEAT,            /* value body */
    STMT_RETRY,             /* value body */
    STMT_FOR_RANGE,         /* for name in value..limit body */
    STMT_FOR_EACH,          /* for name in value body */
    STMT_LOOP,              /* body */
    STMT_WHILE,             /* value body */
    STMT_TIMEOUT,           /* duration body [otherwise] */
    STMT_COOLDOWN,          /* [name:] duration body [otherwise] */
    STMT_INVERT,            /* body */
    STMT_TRY,               /* body */
    STMT_ONCE,              /* [name] body */
    STMT_DO,                /* do body finally otherwise */
    STMT_CHANCE,            /* value body [otherwise] */
    STMT_CHOOSE,            /* [children]: STMT_WEIGHT or any statement */
    STMT_WEIGHT,            /* value body */
    STMT_CALL,              /* name([arguments]) [{ children }]; FLAG_BRACES. Also `push(x, e)` and `remove(x, i)` */
    STMT_TIMELINE,          /* [children]: STMT_AT */
    STMT_AT,                /* at duration [every period [times value]] body */
    STMT_CIRCUIT,           /* [children]: STMT_REGISTER, STMT_LET, or STMT_ASSIGN with a plain `=` */
    STMT_REGISTER,          /* block name [: type] [= value] */
    STMT_MACHINE,           /* [transitions]; children: STMT_STATE, at least one */
    STMT_STATE,             /* name [transitions] body; the body holds all the other statements */
    STMT_TRANSITION,        /* when value -> name; or no name, and FLAG_SUCCEED or FLAG_FAIL */
    STMT_GOTO,              /* name */
    STMT_SEND,              /* send name([arguments]) to target; with FLAG_ALL the target is the AST_NAME after `all` */
    STMT_SPAWN,             /* spawn [value] name([arguments]) [as target] */
    STMT_CLONE,             /* clone([arguments]) [as target] */
    STMT_DESTROY,           /* [target] */
    STMT_ATTACH,            /* attach name([arguments]) [to target] */
    STMT_DETACH,            /* detach name [from target] */
    STMT_TAKE,              /* take value from target body [otherwise] */
    STMT_CLAIM,             /* claim target body [otherwise] */
    STMT_FILL,              /* fill name = value [where limit] */
    STMT_DRAW,              /* draw name([arguments]) */
    STMT_HALT,              /* no fields */
    STMT_RESUME,            /* no fields */
    STMT_KIND_COUNT
} ast_stmt_kind;

typedef enum ast_stmt_flag {
    FLAG_LATCH = 1,
    FLAG_ALL = 2,
    FLAG_ANY = 4,
    FLAG_BRACES = 8,
    FLAG_BINDS = 16,
    FLAG_SUCCEED = 32,
    FLAG_FAIL = 64,
    FLAG_LOST_CHILD = 128 /* One had a syntax error. */
} ast_stmt_flag;

/* No kind uses two members of one union, so read only what the kind's note names. */
struct ast_stmt {
    uint8_t kind;  /* ast_stmt_kind */
    uint8_t op;    /* ast_operator */
    uint8_t flags; /* ast_stmt_flag */
    uint32_t child_count;
    span at; /* The whole statement. A diagnostic marks its first line. */
    ast_stmt *next;
    ast_name name;
    ast_expr *value;
    ast_stmt *children, *body, *otherwise;
    union {
        ast_expr *target;
        ast_expr *limit;
        ast_duration *duration;
    };
    union {
        ast_argument *arguments;
        ast_type *type;
        ast_item *fields;
        ast_duration *period;
        ast_stmt *transitions;
    };
};

typedef enum ast_passing { PASS_VALUE, PASS_LIVE, PASS_REF } ast_passing;

/* [live|ref] name [: type] [= initial], with at least one of the last two. Also an event's field. */
typedef struct ast_parameter {
    struct ast_parameter *next;
    ast_name name;
    ast_passing passing; /* PASS_VALUE, except for a tree or an extern. */
    ast_type *type;
    ast_expr *initial;
    const char *doc;
} ast_parameter;

typedef enum ast_decl_kind {
    /* At the top level. */
    DECL_USE_LIBRARY, /* name */
    DECL_USE_FILE,    /* name.text: the path */
    DECL_WORLD,       /* [members] */
    DECL_AGENT,       /* name [members] */
    DECL_BEHAVIOUR,   /* name [needs items] [members] */
    DECL_EVENT,       /* name [parameters]; is_merged */
    DECL_ENUM,        /* name items */
    DECL_CONST,       /* name [: type] = value */
    DECL_FUNC,        /* name([parameters]) [-> type] = value */
    DECL_EXTERN,      /* node_class name [parameters]; is_instant */
    DECL_CIRCUIT,     /* name([parameters]) [-> type] = value body; the body is a STMT_CIRCUIT, perhaps empty */
    /* At the top level or as a member. */
    DECL_TREE, /* name [parameters] [needs items] body */
    /* Only as members. */
    DECL_RATE,    /* value; only in the world */
    DECL_HAS,     /* items; only in an agent */
    DECL_VAR,     /* name [: type] [= value], with at least one of the two */
    DECL_HANDLER, /* on moment body; for ON_EVENT name ([items]); for ON_DRAW [layer value] */
    DECL_RULE,    /* name [when value] body [otherwise]; is_manual */
    DECL_ROOT,    /* body: the STMT_BLOCK of a `tree { }`, or a STMT_TIMELINE, STMT_CIRCUIT or STMT_MACHINE */
    DECL_SIZE,    /* value, measure; wraps; only in the world */
    DECL_FIELD    /* name [: type] [cell measure] [= value]; only in the world */
} ast_decl_kind;

/* Whether the owner can have such a moment is not checked. */
typedef enum ast_moment {
    ON_EVENT,
    ON_TICK,
    ON_LATE_TICK,
    ON_SPAWN,
    ON_DESTROY,
    ON_ATTACH,
    ON_DETACH,
    ON_START,
    ON_DRAW
} ast_moment;

typedef enum ast_node_class { EXTERN_ACTION, EXTERN_CONDITION, EXTERN_DECORATOR, EXTERN_COMPOSITE } ast_node_class;

struct ast_decl {
    ast_decl_kind kind;
    ast_moment moment;
    ast_node_class node_class;
    bool is_merged, is_instant, is_manual, wraps;
    span at;
    ast_decl *next;
    ast_name name;   /* Where there is no name, `at` is still set: to the first word, or a handler's moment. */
    const char *doc; /* Its `##` lines without the marks, joined by line ends; or NULL. */
    ast_name was;    /* Of `var new was old`. */
    ast_parameter *parameters;
    ast_item *items;
    ast_type *type;
    ast_expr *value, *measure;
    ast_stmt *body, *otherwise;
    ast_decl *members;
};

/* A statement, member or declaration that had a syntax error. */
typedef struct ast_loss {
    span at;
    bool is_statement;
} ast_loss;

typedef struct ast_file {
    const source_file *source;
    ast_decl *declarations;
    ARRAY(const ast_stmt *) sends; /* Every STMT_SEND, in order. */
    ARRAY(span) comments;          /* In order, each from its `#` to its line end. */
    bool has_errors;               /* The tree is still well formed, but lacks the `losses`. */
    ARRAY(ast_loss) losses;        /* In order, and none inside another. */
    bool is_garbled;               /* By its braces or its encoding, so that even what is kept may be misplaced. */
} ast_file;

#endif

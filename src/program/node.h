/* Typed nodes: a program after names and types are settled and calls are expanded, and before it is lowered. They hold
 * no errors, and each belongs to one owner. Every way of writing behaviour becomes these. */
#ifndef ETHO_PROGRAM_NODE_H
#define ETHO_PROGRAM_NODE_H

#include "program/program.h"

/* Nodes and expressions nest no deeper than this together, so passes may recurse. */
enum { MAX_NODE_DEPTH = 1200 };

/* A `let`, a parameter, a loop's variable, or a circuit's wire or block. Each expansion of a call has its own. */
typedef struct local {
    value_type type;
    uint64_t key;
    const char *name;        /* NULL if the source gives it none. */
    bool assigned;           /* Something writes to it after it is bound. */
    struct binding *binding; /* For lowering. */
} local;

/* Operands have one sort between them, except that a float may meet a vector. The result has that sort too, unless it
 * is evidently a bool or a float. */
typedef enum function {
    FN_ADD,
    FN_SUBTRACT,
    FN_MULTIPLY,
    FN_DIVIDE, /* Never of ints. */
    FN_FLOOR_DIVIDE,
    FN_MODULO,
    FN_NEGATE,
    FN_BIT_AND,
    FN_BIT_OR,
    FN_BIT_XOR,
    FN_SHIFT_LEFT,
    FN_SHIFT_RIGHT,
    FN_EQUAL, /* Of any type; lists may differ in capacity. */
    FN_NOT_EQUAL,
    FN_LESS, /* Of numbers and enums. */
    FN_LESS_EQUAL,
    FN_GREATER,
    FN_GREATER_EQUAL,
    FN_ABS,
    FN_SIGN,
    FN_MIN, /* Of two operands. */
    FN_MAX,
    FN_CLAMP,
    FN_FLOOR, /* From here to FN_LERP, never of ints. */
    FN_CEIL,
    FN_ROUND,
    FN_FRACT,
    FN_SQRT,
    FN_SIN,
    FN_COS,
    FN_TAN,
    FN_ASIN,
    FN_ACOS,
    FN_ATAN,
    FN_ATAN2,
    FN_EXP,
    FN_LN,
    FN_POW,
    FN_LERP,
    FN_LENGTH, /* These four, of vectors. */
    FN_DISTANCE,
    FN_NORMALIZE,
    FN_DOT,
    FN_TEXT_ORDER,  /* Of two texts: an int, -1, 0 or 1. */
    FN_TEXT_NUMBER, /* Of a text: a double. */
    FN_TEXT_LENGTH, /* Of a text: an int. */
    FN_FIXED,       /* Of a number and two ints: a text. */
    FN_RANDOM,      /* Of nothing, or of two floats, doubles or vectors. */
    FN_RANDOM_INT
} function;

typedef enum query_form {
    QUERY_EACH, /* Of a `for`. */
    QUERY_COUNT,
    QUERY_ANY,
    QUERY_BEST,
    QUERY_NEAREST, /* Its value is minus the squared distance. */
    QUERY_SUM,
    QUERY_MEAN,
    QUERY_MIN,
    QUERY_MAX
} query_form;

typedef struct query {
    query_form form;
    query_reach reach;
    bool from_point;
    const owner *population;
    local *other;
} query;

/* The operands of a query. One that is not written is a constant. */
enum { QUERY_RANGE, QUERY_CENTRE, QUERY_CONDITION, QUERY_VALUE, QUERY_OPERANDS };

typedef enum expr_form {
    EXPR_CONSTANT, /* `words` */
    EXPR_TEXT,     /* `text` */
    EXPR_FORMAT,   /* The operands, printed one after another. */
    EXPR_LIST,     /* Of the operands; its type's capacity is at least 1. */
    EXPR_VECTOR,   /* Of the operands, all floats. */
    EXPR_VARIABLE, /* The agent's own `variable`. */
    EXPR_LOCAL,    /* `local` */
    EXPR_INPUT,    /* The handler's input at the word `number`. */
    EXPR_WORLD,    /* The world's frozen `variable`. */
    EXPR_OTHER,    /* The frozen `variable` of the agent in operand 0; with no operand, of this one. */
    EXPR_PART,     /* Part `number` of a vector. */
    EXPR_ITEM,     /* list[index] */
    EXPR_LEN,
    EXPR_CONVERT, /* Among int, float and double; from bool or enum to int; or to a list of another capacity. */
    EXPR_APPLY,   /* `function`; a draw has a `key`. */
    EXPR_AND,
    EXPR_OR,
    EXPR_NOT,
    EXPR_IF,   /* if 0 then 1 else 2 */
    EXPR_BIND, /* A func's call: gives `locals` the values of the first operands, and is the last operand. */
    EXPR_ID,   /* Of the agent in operand 0; with no operand, of this one. */
    EXPR_SELF,
    EXPR_TICK,
    EXPR_TIME,  /* A float or a double. */
    EXPR_HEARD, /* `event` */
    EXPR_IS,    /* operand 0 is `owner` */
    EXPR_HAS,   /* operand 0 has `owner`; with no operand, the agent itself */
    EXPR_READY, /* The named cooldown `owner`. */
    EXPR_DONE,  /* Only in a transition. */
    EXPR_FAILED,
    EXPR_QUERY,   /* `query` */
    EXPR_OFFSET,  /* The shortest way from one point to another. */
    EXPR_WRAPPED, /* A point, brought into a world that wraps. */
    EXPR_FIELD,   /* The field_reading `number`, of a field at one or two points. */
    EXPR_CELL     /* Which cell of a field holds a point, as an int. */
} expr_form;

/* One may stand in several places, as a `live` argument does. */
typedef struct expr {
    expr_form form;
    function function;
    value_type type;
    source_place source;
    const struct expr **operands;
    uint32_t count, number;
    struct trace_mark *mark; /* Only in a program that is traced, as for a node and a transition. */
    union {
        uint32_t words[MAX_ITEM_WORDS];
        text_literal text;
        const variable *variable;
        local *local;
        local **locals;
        const event *event;
        const owner *owner;
        const query *query;
        uint64_t key;
    };
} expr;

/* What a parent knows about one of its children. */
typedef struct head {
    /* The condition (a bool, or a reference with `binds`), score or weight (floats), or a timeline's `at`. NULL: else.
     */
    const expr *test;
    local *binds; /* Of `if let` and `when let`. */
    bool latch;
    const expr *every, *times; /* Of a timeline; either may be NULL. */
} head;

enum { TO_SUCCEED = -1, TO_FAIL = -2, FROM_ANY = -1 };

typedef struct transition {
    const expr *test;
    int32_t from, to; /* States, by index. */
    struct trace_mark *mark;
} transition;

typedef struct node_argument {
    const expr *value;
    const variable *variable; /* The one that it starts, for spawn, clone and attach. */
    uint32_t field;           /* Or the index of the event's field, or of the host node's parameter. */
    bool live, written;       /* Of a host node: `live`, and `ref`, whose value is then a target. */
} node_argument;

/* Children are in source order; an `else` block is the last, and may be missing. A duration is an int, in ticks, or a
 * float or double, in seconds. A target is EXPR_VARIABLE or EXPR_LOCAL, perhaps under EXPR_ITEM, perhaps under
 * EXPR_PART. Where `aim` is AIM_AGENT, `target` is a reference. */
typedef enum node_form {
    NODE_SEQUENCE, /* A call is one too: a NODE_LET for each value, then the body. */
    NODE_FALLBACK,
    NODE_ASSIGN, /* target = value; with `updates`, target = function(target, value), the index read once. */
    NODE_LET,    /* local = value; only in a sequence. */
    NODE_CHECK,  /* value */
    NODE_FAIL,
    NODE_IDLE,
    NODE_LOG,        /* value: any text. */
    NODE_PUSH,       /* target, value */
    NODE_REMOVE,     /* target, value */
    NODE_WAIT,       /* value: a duration. */
    NODE_WAIT_UNTIL, /* value */
    NODE_WAIT_FOR,   /* event; `locals` are NULL, or the sender and each field (any may be NULL); value: `where`. */
    NODE_IF,         /* heads */
    NODE_SELECT,     /* heads */
    NODE_UTILITY,    /* heads; value: the hysteresis, or NULL. */
    NODE_GUARD,      /* value */
    NODE_UNTIL,      /* value */
    NODE_REACTIVE_SEQUENCE,
    NODE_REACTIVE_FALLBACK,
    NODE_PARALLEL, /* number: how many must succeed. */
    NODE_RACE,
    NODE_REPEAT,    /* value */
    NODE_RETRY,     /* value */
    NODE_FOR_RANGE, /* local, from value to limit */
    NODE_FOR_LIST,  /* local, in value */
    NODE_BREAK,
    NODE_LOOP,     /* value: the condition of `while`, or NULL. */
    NODE_TIMEOUT,  /* value: a duration. */
    NODE_COOLDOWN, /* value: a duration; owner: the shared name, or NULL. */
    NODE_INVERT,
    NODE_TRY,
    NODE_ONCE, /* owner: the shared name, or NULL. */
    NODE_FINALLY,
    NODE_CHANCE, /* value: a float. */
    NODE_CHOOSE, /* heads, each with a weight. */
    /* value: the seed, an int, or NULL; with it, `target` is the bool per_agent and `limit` the bool per_tick. */
    NODE_SHUFFLE_SEQUENCE,
    NODE_SHUFFLE_FALLBACK,
    NODE_TIMELINE, /* heads */
    /* locals: its blocks. Children: a NODE_LET for each wire, after those that it reads; then a NODE_ASSIGN for each
     * block and driven variable, with no EXPR_ITEM in its target. */
    NODE_CIRCUIT,
    NODE_MACHINE,    /* A child for each state; transitions sorted by `from`, and otherwise in source order. */
    NODE_GOTO,       /* number: a state of the nearest machine. */
    NODE_SEND,       /* event, arguments (every field, as written), aim; owner for AIM_ALL. */
    NODE_SPAWN,      /* owner, arguments; value: the count, or NULL; variable: `as`, or NULL. */
    NODE_CLONE,      /* arguments; variable as above. */
    NODE_DESTROY,    /* aim */
    NODE_ATTACH,     /* owner, arguments, aim */
    NODE_DETACH,     /* owner, aim */
    NODE_CHANGE,     /* The world's variable, or a field's at the EXPR_CELL target, by value; number: a change_way. */
    NODE_TAKE,       /* value, of the type of `variable`; aim */
    NODE_CLAIM,      /* value: 1, of that type; variable, aim */
    NODE_FOR_AGENTS, /* value: an EXPR_QUERY. */
    NODE_FILL,       /* The field of `variable` with value; `local` is the cell's centre. */
    NODE_DRAW,       /* number: an etho_figure; arguments, whose `field` is a DRAW_ word; value: its text, or NULL. */
    NODE_HOST        /* name, signature; number: a host_sort; arguments (every parameter, as written). */
} node_form;

typedef struct node {
    node_form form;
    function function;
    aim aim;
    bool updates;
    bool can_run, needs_abort; /* Set by etho_node_complete. */
    uint64_t key;              /* From its declaration, call chain and place in the structure. */
    source_place source;
    struct node **children;
    const head *heads;
    const node_argument *arguments;
    transition *transitions;
    local **locals;
    uint32_t child_count, argument_count, transition_count, local_count, number;
    const expr *value, *target, *limit;
    local *local;
    const owner *owner;
    const variable *variable;
    const event *event;
    const char *name; /* Also of a call, and of the body of a state. */
    const char *signature;
    struct trace_mark *mark;
    bool ignores_aborts; /* Of a host node that was registered with nothing to do at its end. */

    uint32_t guards_above;              /* For lowering: how many nodes with clean-up of their own it is inside. */
    bool restartable;                   /* For lowering: of a sequence that has a position at its start. */
    uint32_t first, end, resume, abort; /* For lowering: its positions, and two labels. */
    bool sleeps, has_goto;              /* For lowering: of a wait with nothing above it to test; of a machine. */
} node;

/* Whether the node can keep running even if no child can. */
bool etho_node_waits(const node *of);
/* Call it on every node, once its children are complete. */
void etho_node_complete(node *of);

typedef struct member_node {
    moment moment;      /* Not AT_ABORT. Only AT_TICK may keep running. */
    const event *event; /* For a handler, in place of the moment. */
    node *body;
} member_node;

#endif

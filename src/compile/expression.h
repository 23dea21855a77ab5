/* Types, locals and expressions. */
#ifndef ETHO_COMPILE_EXPRESSION_H
#define ETHO_COMPILE_EXPRESSION_H

#include "compile/index.h"

/* Whether a value takes its type from its context. */
typedef enum firmness {
    TYPE_FIRM,
    TYPE_FROM_INT, /* An int that widened to a float by itself, and would as gladly have become a double. */
    TYPE_OPEN      /* `none`, a float literal, or arithmetic on one. */
} firmness;

/* Every expr that the compiler builds is the start of one of these, and every local of a checked_local. */
typedef struct checked_expr {
    expr expr;
    double wide; /* A float constant's value as a double, unless it is firm. */
    uint32_t depth;
    firmness firmness;
    bool follows_time; /* A float that is `time`, or arithmetic on it, and can be done again in doubles. */
    uint8_t age_tests; /* How deeply the choices of etho_by_age nest in it. */
} checked_expr;

typedef struct checked_local {
    local local;
    uint32_t wire;  /* From 1, among those of its circuit; or 0. */
    bool stands_in; /* For a `ref` argument, in a survey. */
} checked_local;

static inline const checked_expr *details_of(const expr *of) { return (const checked_expr *)of; }
static inline checked_expr *edit_details(expr *of) { return (checked_expr *)of; }
static inline bool is_open(const expr *of) { return details_of(of)->firmness == TYPE_OPEN; }
static inline bool follows_time(const expr *of) { return details_of(of)->follows_time; }
static inline checked_local *local_details(local *of) { return (checked_local *)of; }

static inline bool is_sort(value_type type, etho_sort sort) { return type.sort == sort && !type.capacity; }
static inline bool is_number(value_type type) {
    return !type.capacity && type.sort >= ETHO_INT && type.sort <= ETHO_DOUBLE;
}
static inline bool is_vector(value_type type) { return is_sort(type, ETHO_VEC2) || is_sort(type, ETHO_VEC3); }
/* The type of `[]`, until its context gives it one. */
static inline bool is_untyped_list(value_type type) { return type.sort == ETHO_LIST; }

/* build.c */
/* NULL if an operand is. */
expr *etho_make(compiler *c, expr_form form, value_type type, uint32_t count, const expr *const *operands);
expr *etho_make_leaf(compiler *c, expr_form form, value_type type);
expr *etho_make_unary(compiler *c, expr_form form, value_type type, const expr *operand);
/* A copy whose type no longer depends on its context. */
expr *etho_retype(compiler *c, const expr *of, value_type type);
const expr *etho_firm(compiler *c, const expr *of);
const expr *etho_word_constant(compiler *c, value_type type, uint32_t word);
const expr *etho_float_constant(compiler *c, float value, double wide, firmness how);
const expr *etho_double_constant(compiler *c, double value);
const expr *etho_text_constant(compiler *c, const char *text, span at);
local *etho_new_local(compiler *c, value_type type, uint64_t key);
const expr *etho_read_local(compiler *c, local *read);
const expr *etho_vector_part(compiler *c, const expr *vector, uint32_t part);
/* To evaluate a value once and read it several times: the first makes its local, and the second binds it. */
local **etho_held_local(compiler *c, const expr *value);
const expr *etho_with_held(compiler *c, local **held, const expr *value, const expr *result);

/* types.c */
/* Its sort is 0 after an error. */
value_type etho_type(compiler *c, const ast_type *written);
const char *etho_type_name(compiler *c, value_type type);
/* The same outside a compile. Empty when memory is refused. */
const char *etho_type_text(arena *memory, value_type type);
bool etho_same_type(value_type a, value_type b);

/* convert.c */
/* The conversions that happen by themselves; anything else is an error at `at`. */
const expr *etho_coerce(compiler *c, const expr *value, value_type to, span at);
/* What `int(x)`, `float(x)` and `double(x)` do. */
const expr *etho_cast(compiler *c, const expr *value, etho_sort to);
/* The type that both can have, with the sort 0 if there is none. */
value_type etho_common_type(const expr *a, const expr *b);

/* clock.c */
/* The first while a float is fine enough for `time`, and later the second. */
const expr *etho_by_age(compiler *c, const expr *young, const expr *old);
/* Finishes an EXPR_APPLY, whose operands may follow `time`. */
const expr *etho_follow_time(compiler *c, expr *made);
/* Names a func's argument that follows `time`, so that it goes on doing so. Gives the value for the new local. */
const expr *etho_bind_time(compiler *c, const char *name, const expr *value, local **held);

/* constants.c */
/* NULL, with no error, if it is not constant. */
const expr *etho_folded(compiler *c, const expr *value);
/* The folded value, of that type unless it is NULL. `what` is as "a starting value". */
const expr *etho_constant(compiler *c, const ast_expr *written, const value_type *type, const char *what);
/* An int from 1 to `most`; 0 after an error. */
uint32_t etho_constant_count(compiler *c, const ast_expr *written, uint32_t most, const char *what);
/* Copies a folded value to where symbols live. */
const expr *etho_keep_constant(compiler *c, const expr *value);

/* names.c */
typedef struct local_name {
    const char *name;
    const expr *value;     /* NULL after an error. */
    const char *read_only; /* What it is, if it cannot be assigned. */
    double *reads;         /* Counts them, for a `live` parameter in a survey. */
    local **once_used;     /* Gets its local when something names it. */
    named_thing *noted;    /* In the index. */
    uint32_t frame;
    struct local_name *older, *hidden;
} local_name;

/* The name lasts until etho_unbind_names passes it. */
local_name *etho_bind_name(compiler *c, const char *name, const expr *value);
local *etho_declare_local(compiler *c, const char *name, value_type type);
/* The local is stored in `slot` only if it is used. */
void etho_declare_optional(compiler *c, const char *name, value_type type, local **slot);
void etho_unbind_names(compiler *c, local_name *newest_kept);
local_name *etho_find_local(const compiler *c, const char *name);
/* Whether it is that word, and no local, variable or const has the name. */
bool etho_is_word(const compiler *c, const ast_expr *written, const char *word);
const expr *etho_name(compiler *c, ast_name name);
const expr *etho_own_variable(compiler *c, const symbol *variable);

/* access.c */
const expr *etho_member_access(compiler *c, const ast_expr *written);
const expr *etho_item_access(compiler *c, const ast_expr *written);
/* What an assignment names. With `or_world`, it may also be an EXPR_WORLD. */
const expr *etho_target(compiler *c, const ast_expr *written, bool or_world);

/* expression.c */
/* The first may give an untyped `[]`. */
const expr *etho_open_expression(compiler *c, const ast_expr *written);
const expr *etho_expression(compiler *c, const ast_expr *written);
/* Where it meets a value of that type: beside a float, a whole number that is too large for an int is a decimal. */
const expr *etho_expression_beside(compiler *c, const ast_expr *written, value_type other);
bool etho_is_whole_literal(const ast_expr *written);
const expr *etho_expect(compiler *c, const ast_expr *written, value_type type);
const expr *etho_expect_sort(compiler *c, const ast_expr *written, etho_sort sort);
const expr *etho_duration(compiler *c, const ast_duration *written);

/* operators.c */
/* Checks and converts the operands, of which there are at most three. `name` is for messages. */
const expr *etho_operation(compiler *c, function applied, const char *name, uint32_t count, const expr *const *operands,
                           span at);
function etho_operator_function(ast_operator op);
const expr *etho_binary(compiler *c, const ast_expr *written);

/* builtins.c */
bool etho_is_builtin(const char *name);
/* As `heard(Event)` does, in place of a value. */
bool etho_builtin_takes_name(const char *name);
const expr *etho_builtin_call(compiler *c, const ast_expr *written);
void etho_offer_builtins(nearest *search);

/* arguments.c */
typedef struct actual {
    const parameter *parameter;
    const ast_expr *written; /* NULL for a default. */
    const expr *value;
} actual;

/* One for each parameter, as written and then the defaults, without their values. */
actual *etho_match_arguments(compiler *c, const symbol *callee, const ast_argument *written, span call);
const expr *etho_argument_value(compiler *c, const actual *argument);
/* Both steps. */
actual *etho_arguments(compiler *c, const symbol *callee, const ast_argument *written, span call);
/* Finds the errors in arguments that have no parameters to go to. Gives NULL. */
void *etho_check_arguments(compiler *c, const ast_argument *written);
const parameter *etho_expect_parameter(compiler *c, const symbol *callee, ast_name name);
/* Fills in the symbol's parameters. */
void etho_resolve_parameters(compiler *c, symbol *callee);
/* Binds them to stand-ins, for a survey of its body. */
void etho_bind_parameters(compiler *c, symbol *callee);

/* tags.c */
bool etho_is_tag(const compiler *c, const ast_type *written);
/* The zero of the type that tags have in this program. */
const expr *etho_tag_default(compiler *c, span at);

/* calls.c */
const expr *etho_call_value(compiler *c, const ast_expr *call);
/* For a call that a survey does not expand. */
void etho_count_call(compiler *c, const symbol *callee);
/* The value of a func or a named circuit, whose parameters are bound. */
const expr *etho_result(compiler *c, const symbol *callee);

/* space.c */
/* `world.size` or `world.wraps`. */
const expr *etho_world_measure(compiler *c, ast_name name);
/* Body's `pos`, or NULL with an error about `what`. With `own`, this code must see it. */
const variable *etho_position(compiler *c, const char *what, bool own, span at);
/* NULL for the agent itself. */
const expr *etho_frozen_position(compiler *c, const variable *pos, const expr *agent);
const expr *etho_way_between(compiler *c, const expr *from, const expr *to);
const expr *etho_offset(compiler *c, const ast_expr *call, const expr **values, uint32_t count);

/* queries.c */
const expr *etho_query(compiler *c, const ast_expr *written);

/* fields.c */
/* The field that the expression names outright, where one may stand; or NULL. */
const symbol *etho_named_field(compiler *c, const ast_expr *written);
const expr *etho_field_value(compiler *c, const symbol *of);
const expr *etho_read_field(compiler *c, field_reading reading, const ast_expr *which, const expr **values,
                            uint32_t count);

/* circuit.c */
const expr *etho_call_circuit(compiler *c, const symbol *callee, const ast_expr *call);
const expr *etho_survey_circuit(compiler *c, const symbol *callee);

#endif

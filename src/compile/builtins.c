/* The built-in functions. */
#include "compile/statement.h"

typedef struct builtin builtin;

typedef struct builtin_call {
    const builtin *of;
    const ast_expr *written;
    const expr **values; /* None is NULL. */
    uint32_t count;
} builtin_call;

struct builtin {
    const char *name;
    const expr *(*build)(compiler *c, const builtin_call *call);
    uint32_t least, most; /* Arguments. */
    int detail;           /* A function, a sort or an expression's form. */
};

static const expr *apply(compiler *c, const builtin_call *call) {
    return etho_operation(c, (function)call->of->detail, call->of->name, call->count, call->values, call->written->at);
}

/* From left to right. */
static const expr *combine(compiler *c, const builtin_call *call) {
    const expr *pair[2] = {call->values[0], NULL};
    for (uint32_t i = 1; i < call->count; i++) {
        pair[1] = call->values[i];
        pair[0] = etho_operation(c, (function)call->of->detail, call->of->name, 2, pair, call->written->at);
    }
    if (call->count > 1 || is_number(pair[0]->type) || is_vector(pair[0]->type)) return pair[0];
    return apply(c, call);
}

static const expr *draw(compiler *c, const builtin_call *call) {
    if (c->in.drawing)
        return COMPLAIN(c, call->written->at, "'on draw' may only read and draw, so it cannot use '%s'",
                        call->of->name);
    if (c->in.constant) {
        return COMPLAIN(c, call->written->at,
                        "%s must be constant, but '%s' is not; assign it in 'on spawn' or 'on start'", c->in.constant,
                        call->of->name);
    }
    if (call->count != 1) return apply(c, call);
    return COMPLAIN(c, call->written->at, "'random' takes no arguments, or both ends of a range");
}

static const expr *convert(compiler *c, const builtin_call *call) {
    value_type from = call->values[0]->type;
    if (is_number(from) || is_sort(from, ETHO_BOOL) || is_sort(from, ETHO_ENUM)) {
        const expr *cast = etho_cast(c, call->values[0], (etho_sort)call->of->detail);
        expr *fixed = cast ? etho_retype(c, cast, cast->type) : NULL;
        if (fixed) edit_details(fixed)->follows_time = false;
        return fixed;
    }
    return COMPLAIN(c, call->written->at, "'%s' takes a number, a bool or an enum's member, but this is %s",
                    call->of->name, etho_type_name(c, from));
}

/* vec3(flat, z), with `flat` evaluated once. */
static const expr *extend_vector(compiler *c, const builtin_call *call) {
    const ast_argument *written = call->written->arguments;
    const expr *flat = etho_coerce(c, call->values[0], plain_type(ETHO_VEC2), written->value->at);
    local **held = etho_held_local(c, flat);
    if (!held) return NULL;
    const expr *parts[3];
    for (uint32_t i = 0; i < 2; i++) parts[i] = etho_vector_part(c, etho_read_local(c, *held), i);
    parts[2] = etho_coerce(c, call->values[1], plain_type(ETHO_FLOAT), written->next->value->at);
    return etho_with_held(c, held, flat, etho_make(c, EXPR_VECTOR, plain_type(ETHO_VEC3), 3, parts));
}

/* vec2(x), with x evaluated once. */
static const expr *fill_vector(compiler *c, const builtin_call *call, value_type type) {
    const expr *value = etho_coerce(c, call->values[0], plain_type(ETHO_FLOAT), call->written->arguments->value->at);
    local **held = etho_held_local(c, value);
    const expr *read = held ? etho_read_local(c, *held) : NULL, *parts[] = {read, read, read};
    return etho_with_held(c, held, value, etho_make(c, EXPR_VECTOR, type, sort_words(type.sort), parts));
}

static const expr *vector(compiler *c, const builtin_call *call) {
    value_type type = plain_type((etho_sort)call->of->detail);
    if (call->count == 1) return fill_vector(c, call, type);
    if (call->count < sort_words(type.sort)) return extend_vector(c, call);
    const ast_argument *written = call->written->arguments;
    for (uint32_t i = 0; i < call->count; i++, written = written->next) {
        call->values[i] = etho_coerce(c, call->values[i], plain_type(ETHO_FLOAT), written->value->at);
    }
    return etho_make(c, EXPR_VECTOR, type, call->count, call->values);
}

/* Only a running world has texts to work on. */
static const expr *text_operation(compiler *c, const builtin_call *call, function applied, etho_sort result) {
    if (c->in.constant)
        return COMPLAIN(c, call->written->at, "%s must be constant, but '%s' is not", c->in.constant, call->of->name);
    expr *made = etho_make(c, EXPR_APPLY, plain_type(result), call->count, call->values);
    if (made) made->function = applied;
    return made;
}

static const expr *count_items(compiler *c, const builtin_call *call) {
    const expr *list = call->values[0];
    if (is_sort(list->type, ETHO_TEXT)) return text_operation(c, call, FN_TEXT_LENGTH, ETHO_INT);
    if (!list->type.capacity) {
        return COMPLAIN(c, call->written->at, "'len' takes a list or a text, but this is %s%s",
                        etho_type_name(c, list->type), is_vector(list->type) ? "; a vector has 'length'" : "");
    }
    if (c->in.constant && list->form == EXPR_LIST) return etho_word_constant(c, plain_type(ETHO_INT), list->count);
    return etho_make_unary(c, EXPR_LEN, plain_type(ETHO_INT), list);
}

static const expr *read_text(compiler *c, const builtin_call *call) {
    const ast_argument *written = call->written->arguments;
    for (uint32_t i = 0; i < call->count; i++, written = written->next) {
        call->values[i] = etho_coerce(c, call->values[i], plain_type(ETHO_TEXT), written->value->at);
    }
    function applied = (function)call->of->detail;
    return text_operation(c, call, applied, applied == FN_TEXT_ORDER ? ETHO_INT : ETHO_DOUBLE);
}

static const expr *fixed_point(compiler *c, const builtin_call *call) {
    const ast_argument *written = call->written->arguments;
    for (uint32_t i = 0; i < call->count; i++, written = written->next) {
        if (i || !is_number(call->values[0]->type))
            call->values[i] =
                etho_coerce(c, call->values[i], plain_type(i ? ETHO_INT : ETHO_FLOAT), written->value->at);
    }
    return text_operation(c, call, FN_FIXED, ETHO_TEXT);
}

static const expr *offset(compiler *c, const builtin_call *call) {
    return etho_offset(c, call->written, call->values, call->count);
}

static const expr *wrapped(compiler *c, const builtin_call *call) {
    const expr *point = etho_coerce(c, call->values[0], plain_type(ETHO_VEC2), call->written->arguments->value->at);
    return etho_require_size(c, call->written->at) ? etho_make_unary(c, EXPR_WRAPPED, plain_type(ETHO_VEC2), point)
                                                   : NULL;
}

static const expr *read_field(compiler *c, const builtin_call *call) {
    const ast_argument *written = call->written->arguments;
    const symbol *grid = etho_named_field(c, written->value);
    if (grid) call->values[0] = etho_field_value(c, grid);
    for (uint32_t i = 0; i < call->count; i++, written = written->next) {
        value_type wanted = i ? plain_type(ETHO_VEC2) : c->symbols->field_type;
        call->values[i] = etho_coerce(c, call->values[i], wanted, written->value->at);
    }
    return etho_read_field(c, (field_reading)call->of->detail, call->written->arguments->value, call->values,
                           call->count);
}

/* Its argument is a name, and no value. */
static const expr *ask(compiler *c, const builtin_call *call) {
    const ast_expr *written = call->written->arguments->value;
    expr_form form = (expr_form)call->of->detail;
    if (written->kind != AST_NAME) {
        return COMPLAIN(c, written->at, "'%s' takes the name of %s", call->of->name,
                        form == EXPR_HEARD ? "an event"
                        : form == EXPR_HAS ? "a behaviour"
                                           : "a cooldown");
    }
    expr *question = etho_make_leaf(c, form, plain_type(ETHO_BOOL));
    if (!question) return NULL;
    if (form == EXPR_READY) {
        question->owner = etho_cooldown_named(c, written->name);
        return question->owner ? question : NULL;
    }
    const symbol *named = form == EXPR_HEARD ? etho_expect_global(c, written->name, SYMBOL_EVENT, "event")
                                             : etho_expect_global(c, written->name, SYMBOL_BEHAVIOUR, "behaviour");
    if (!named) return NULL;
    if (form == EXPR_HEARD)
        question->event = named->event;
    else
        question->owner = named->owner;
    return question;
}

#define ANY_NUMBER UINT32_MAX

static const builtin builtins[] = {
    {"abs", apply, 1, 1, FN_ABS},
    {"acos", apply, 1, 1, FN_ACOS},
    {"add", combine, 1, ANY_NUMBER, FN_ADD},
    {"around", read_field, 2, 2, READING_AROUND},
    {"asin", apply, 1, 1, FN_ASIN},
    {"atan", apply, 1, 1, FN_ATAN},
    {"atan2", apply, 2, 2, FN_ATAN2},
    {"ceil", apply, 1, 1, FN_CEIL},
    {"clamp", apply, 3, 3, FN_CLAMP},
    {"clear", read_field, 3, 3, READING_CLEAR},
    {"cos", apply, 1, 1, FN_COS},
    {"distance", apply, 2, 2, FN_DISTANCE},
    {"dot", apply, 2, 2, FN_DOT},
    {"double", convert, 1, 1, ETHO_DOUBLE},
    {"exp", apply, 1, 1, FN_EXP},
    {"fixed", fixed_point, 2, 3, 0},
    {"float", convert, 1, 1, ETHO_FLOAT},
    {"floor", apply, 1, 1, FN_FLOOR},
    {"fract", apply, 1, 1, FN_FRACT},
    {"gradient", read_field, 2, 2, READING_GRADIENT},
    {"has", ask, 1, 1, EXPR_HAS},
    {"heard", ask, 1, 1, EXPR_HEARD},
    {"int", convert, 1, 1, ETHO_INT},
    {"len", count_items, 1, 1, 0},
    {"length", apply, 1, 1, FN_LENGTH},
    {"lerp", apply, 3, 3, FN_LERP},
    {"ln", apply, 1, 1, FN_LN},
    {"max", combine, 2, ANY_NUMBER, FN_MAX},
    {"min", combine, 2, ANY_NUMBER, FN_MIN},
    {"multiply", combine, 1, ANY_NUMBER, FN_MULTIPLY},
    {"normalize", apply, 1, 1, FN_NORMALIZE},
    {"offset", offset, 1, 2, 0},
    {"pow", apply, 2, 2, FN_POW},
    {"random", draw, 0, 2, FN_RANDOM},
    {"random_int", draw, 2, 2, FN_RANDOM_INT},
    {"ready", ask, 1, 1, EXPR_READY},
    {"round", apply, 1, 1, FN_ROUND},
    {"sign", apply, 1, 1, FN_SIGN},
    {"sin", apply, 1, 1, FN_SIN},
    {"sqrt", apply, 1, 1, FN_SQRT},
    {"tan", apply, 1, 1, FN_TAN},
    {"text_number", read_text, 1, 1, FN_TEXT_NUMBER},
    {"text_order", read_text, 2, 2, FN_TEXT_ORDER},
    {"vec2", vector, 1, 2, ETHO_VEC2},
    {"vec3", vector, 1, 3, ETHO_VEC3},
    {"wrapped", wrapped, 1, 1, 0},
};

void etho_offer_builtins(nearest *search) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) etho_nearest_offer(search, builtins[i].name);
}

static const builtin *find_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (builtins[i].name[0] == name[0] && same_text(builtins[i].name, name)) return &builtins[i];
    }
    return NULL;
}

bool etho_is_builtin(const char *name) { return find_builtin(name); }

bool etho_builtin_takes_name(const char *name) {
    const builtin *found = find_builtin(name);
    return found && found->build == ask;
}

static bool count_arguments(compiler *c, builtin_call *call) {
    const builtin *of = call->of;
    for (const ast_argument *argument = call->written->arguments; argument; argument = argument->next) {
        if (argument->name.text) return COMPLAIN(c, argument->name.at, "the arguments of '%s' have no names", of->name);
        call->count++;
    }
    if (call->count >= of->least && call->count <= of->most) return true;
    uint32_t bound = call->count < of->least ? of->least : of->most;
    const char *manner = of->least == of->most ? "" : call->count < of->least ? "at least " : "at most ";
    return COMPLAIN(c, call->written->at, "'%s' takes %s%lu argument%s, not %lu", of->name, manner,
                    (unsigned long)bound, plural(bound), (unsigned long)call->count);
}

static bool takes_reals(const builtin *of) {
    if (of->build == convert) return of->detail != ETHO_INT;
    return of->build == vector || (of->build == apply && of->detail >= FN_FLOOR);
}

const expr *etho_builtin_call(compiler *c, const ast_expr *written) {
    builtin_call call = {.of = find_builtin(written->name.text), .written = written};
    if (!count_arguments(c, &call)) return NULL;
    if (call.of->build == ask) return ask(c, &call);
    const expr **next = call.values = ARENA_NEW(c->nodes, const expr *, call.count);
    bool complete = next;
    for (const ast_argument *argument = written->arguments; next && argument; argument = argument->next, next++) {
        *next = takes_reals(call.of) && etho_is_whole_literal(argument->value)
                    ? etho_expression_beside(c, argument->value, plain_type(ETHO_FLOAT))
                    : etho_expression(c, argument->value);
        complete &= *next != NULL;
    }
    return complete ? call.of->build(c, &call) : NULL;
}

/* Calls of funcs, trees, rules and host nodes. */
#include "compile/habits.h"
#include "compile/host_nodes.h"
#include "compile/statement.h"

/* The levels that a call counts for: its own nodes, and the compiler's stack. */
enum { CALL_DEPTH = 2 };

static symbol *find_callee(const compiler *c, const char *name, unsigned sorts) {
    symbol *member = sorts & SYMBOL_TREE ? etho_find_member(c, c->in.scope, name, sorts, NULL) : NULL;
    return member ? member : etho_find_global(c->in.home, name, sorts);
}

static void report_unknown_function(compiler *c, ast_name name) {
    if (etho_keeps_quiet(c, name)) return;
    const symbol *statement = find_callee(c, name.text, STATEMENT_SYMBOLS);
    if (statement) {
        COMPLAIN(c, name.at, "'%s' is %s, which is called as a statement and has no value", name.text,
                 etho_sort_phrase(statement->sort));
    } else if (etho_find_global(c->in.home, name.text, ANY_SYMBOL)) {
        etho_expect_global(c, name, SYMBOL_FUNC, "function");
    } else if (same_text(name.text, "image") || same_text(name.text, "distance_to")) {
        COMPLAIN(c, name.at, "'%s' stands alone after the '=' of a field's declaration", name.text);
    } else if (!etho_advise_library(c, name) && !etho_advise_habit(c, name, "function")) {
        nearest search = etho_nearest_start(name.text);
        etho_offer_globals(&search, c->in.home, SYMBOL_FUNC | SYMBOL_CIRCUIT);
        etho_offer_builtins(&search);
        etho_complain(c, name.at, etho_nearest_best(&search), "unknown function '%s'", name.text);
    }
}

void etho_count_call(compiler *c, const symbol *callee) {
    c->size += c->weight * callee->size;
    c->has_stand_ins = true;
}

const expr *etho_result(compiler *c, const symbol *callee) {
    const ast_decl *declaration = callee->declaration;
    return etho_firm(c, declaration->type ? etho_expect(c, declaration->value, callee->type)
                                          : etho_expression(c, declaration->value));
}

/* In a constant, arguments are put in the place of their parameters, which lets lists and texts fold too. */
static uint32_t bind_values(compiler *c, const symbol *func, const actual *arguments, const expr **values,
                            local **locals) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < func->parameter_count; i++) {
        const parameter *to = arguments[i].parameter;
        const expr *known = c->in.constant ? etho_folded(c, arguments[i].value) : NULL;
        if (known) {
            etho_bind_name(c, to->name, etho_firm(c, known));
            continue;
        }
        if (follows_time(arguments[i].value)) {
            values[count] = etho_bind_time(c, to->name, arguments[i].value, &locals[count]);
            count++;
            continue;
        }
        values[count] = arguments[i].value;
        locals[count++] = etho_declare_local(c, to->name, to->type);
    }
    return count;
}

static const expr *expand_func(compiler *c, const symbol *func, const actual *arguments, span call) {
    const expr **operands = ARENA_NEW(c->nodes, const expr *, func->parameter_count + 1);
    local **locals = ARENA_NEW(c->nodes, local *, func->parameter_count);
    if (!operands || !locals) return NULL;
    context outer;
    etho_enter_code(c, func, call, &outer);
    uint32_t count = bind_values(c, func, arguments, operands, locals);
    c->depth += CALL_DEPTH;
    operands[count] = etho_result(c, func);
    c->depth -= CALL_DEPTH;
    etho_leave_code(c, &outer);
    if (!count) return operands[0];
    expr *call_value = etho_make(c, EXPR_BIND, func->type, count + 1, operands);
    if (call_value) call_value->locals = locals;
    return call_value;
}

const expr *etho_call_value(compiler *c, const ast_expr *call) {
    symbol *callee = find_callee(c, call->name.text, SYMBOL_FUNC | SYMBOL_CIRCUIT);
    note_symbol(c, call->name, callee);
    if (etho_is_shadowed(c, call->name)) return etho_check_arguments(c, call->arguments);
    if (!callee && etho_is_builtin(call->name.text)) return etho_builtin_call(c, call);
    if (!callee) report_unknown_function(c, call->name);
    if (!callee || !etho_require(c, callee, call->name.at)) return etho_check_arguments(c, call->arguments);
    if (callee->sort == SYMBOL_CIRCUIT) return etho_call_circuit(c, callee, call);

    const actual *arguments = etho_arguments(c, callee, call->arguments, call->at);
    if (!arguments) return NULL;
    if (c->expanding) return expand_func(c, callee, arguments, call->at);
    etho_count_call(c, callee);
    const expr **values = ARENA_NEW(c->nodes, const expr *, callee->parameter_count);
    for (uint32_t i = 0; values && i < callee->parameter_count; i++) values[i] = arguments[i].value;
    return values ? etho_make(c, EXPR_BIND, callee->type, callee->parameter_count, values) : NULL;
}

static node *rule_body(compiler *c, const ast_decl *rule) {
    node *choice = etho_new_node(c, NODE_IF, c->in.key);
    head *heads = ARENA_NEW(c->nodes, head, 2);
    if (!heads || !etho_reserve_children(c, choice, 2)) return NULL;
    choice->heads = heads;
    heads[0].test =
        rule->value ? etho_expect_sort(c, rule->value, ETHO_BOOL) : etho_word_constant(c, plain_type(ETHO_BOOL), true);
    c->in.exposure = FAILURE_HARMLESS;
    etho_add_child(choice, etho_instant_block(c, rule->body, "a rule", hash_add(c->in.key, 0)));
    if (rule->otherwise)
        etho_add_child(choice, etho_instant_block(c, rule->otherwise, "a rule", hash_add(c->in.key, 1)));
    return etho_wrap_node(c, NODE_TRY, etho_finish_node(c, choice));
}

node *etho_callee_body(compiler *c, const ast_decl *callee) {
    if (callee->kind == DECL_RULE) return etho_finish_node(c, rule_body(c, callee));
    return etho_statement(c, callee->body, hash_add(c->in.key, 0));
}

/* The same target, with the index that it has on entry. */
static const expr *pin_index(compiler *c, const expr *target, const char *name, node *call) {
    if (target->form == EXPR_PART)
        return etho_vector_part(c, pin_index(c, target->operands[0], name, call), target->number);
    if (target->form != EXPR_ITEM) return target;
    local *index = etho_new_local(c, plain_type(ETHO_INT), hash_name(c->in.key, name));
    etho_add_child(call, etho_let_node(c, index, target->operands[1]));
    return etho_make(c, EXPR_ITEM, target->type, 2, (const expr *[]){target->operands[0], etho_read_local(c, index)});
}

static void bind_argument(compiler *c, const actual *argument, node *call) {
    const parameter *to = argument->parameter;
    if (to->passing == PASS_VALUE)
        etho_add_child(call, etho_let_node(c, etho_declare_local(c, to->name, to->type), argument->value));
    else
        etho_bind_name(c, to->name,
                       to->passing == PASS_REF ? pin_index(c, argument->value, to->name, call) : argument->value);
}

static void expand_tree(compiler *c, const symbol *callee, const actual *arguments, span call, node *into) {
    if (!etho_reserve_children(c, into, callee->parameter_count + 1)) return;
    into->name = callee->name;
    context outer;
    etho_enter_code(c, callee, call, &outer);
    for (uint32_t i = 0; i < callee->parameter_count; i++) bind_argument(c, &arguments[i], into);
    uint32_t levels = callee->sort == SYMBOL_RULE ? CALL_DEPTH : 0;
    c->depth += levels;
    etho_add_child(into, etho_callee_body(c, callee->declaration));
    c->depth -= levels;
    etho_leave_code(c, &outer);
}

static void check_needs(compiler *c, const symbol *tree, span call) {
    const symbol *caller = c->in.scope;
    for (const ast_item *item = tree->declaration->items; item; item = item->next) {
        const symbol *needed = etho_find_global(tree->home, item->name.text, SYMBOL_BEHAVIOUR);
        if (!needed || etho_sees_behaviour(caller, needed)) continue;
        COMPLAIN(c, call, "'%s' needs the behaviour '%s', which '%s' does not %s", tree->name, needed->name,
                 caller->name, caller->sort & (SYMBOL_KIND | SYMBOL_WORLD) ? "have" : "name after 'needs'");
    }
}

static void call_tree(compiler *c, const symbol *callee, const ast_stmt *written, node *into) {
    if (written->flags & FLAG_BRACES) {
        COMPLAIN(c, written->name.at, "'%s' is %s, which takes no children", callee->name,
                 etho_sort_phrase(callee->sort));
    }
    const actual *arguments = etho_arguments(c, callee, written->arguments, written->at);
    if (c->expanding) {
        if (arguments) expand_tree(c, callee, arguments, written->at, into);
        return;
    }
    check_needs(c, callee, written->at);
    etho_count_call(c, callee);
    if (!callee->waits) return;
    etho_note_waiting(c, callee->waits, callee, written->at);
    into->form = NODE_IDLE;
}

void etho_pass_arguments(compiler *c, const symbol *callee, const actual *arguments, node *into) {
    node_argument *passed = arguments ? ARENA_NEW(c->nodes, node_argument, callee->parameter_count) : NULL;
    if (!passed) return;
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const parameter *to = arguments[i].parameter;
        passed[i] = (node_argument){.value = arguments[i].value,
                                    .field = (uint32_t)(to - callee->parameters),
                                    .live = to->passing == PASS_LIVE,
                                    .written = to->passing == PASS_REF};
    }
    into->arguments = passed;
    into->argument_count = callee->parameter_count;
}

static host_sort host_sort_of(const ast_decl *declaration) {
    if (declaration->node_class == EXTERN_DECORATOR) return HOST_DECORATOR;
    if (declaration->node_class == EXTERN_COMPOSITE) return HOST_COMPOSITE;
    return declaration->node_class == EXTERN_CONDITION || declaration->is_instant ? HOST_INSTANT : HOST_ACTION;
}

static void add_host_children(compiler *c, const ast_stmt *written, node *into) {
    c->in.exposure = FAILURE_HARMLESS;
    if (into->number == HOST_COMPOSITE) {
        etho_add_children(c, written, into);
    } else if (into->number != HOST_DECORATOR) {
        if (written->children) COMPLAIN(c, written->name.at, "'%s' takes no children", written->name.text);
    } else if (!written->children) {
        if (!(written->flags & FLAG_LOST_CHILD))
            COMPLAIN(c, written->name.at, "the decorator '%s' needs a child, in { }", written->name.text);
    } else if (etho_reserve_children(c, into, 1)) {
        ast_stmt body = {
            .kind = STMT_BLOCK, .at = written->at, .children = written->children, .child_count = written->child_count};
        etho_add_child(into, etho_statement(c, &body, hash_add(into->key, 0)));
    }
}

static void fill_host_node(compiler *c, const symbol *callee, const ast_stmt *written, const actual *arguments,
                           node *into) {
    into->form = NODE_HOST;
    into->number = host_sort_of(callee->declaration);
    into->name = etho_arena_text(&c->program->memory, callee->name, strlen(callee->name));
    into->signature = callee->signature;
    into->ignores_aborts = etho_ignores_aborts(c, callee->name);
    etho_may_call_host(c, callee->name, written->name.at);
    etho_pass_arguments(c, callee, arguments, into);
    if (into->number != HOST_INSTANT) etho_note_waiting(c, callee->name, NULL, written->at);
    add_host_children(c, written, into);
}

static bool refers_to_item(const actual *argument) {
    const expr *target = argument->parameter->passing == PASS_REF ? argument->value : NULL;
    if (target && target->form == EXPR_PART) target = target->operands[0];
    return target && target->form == EXPR_ITEM;
}

/* As for a tree, a ref to an item keeps its index. Such a call is a sequence: those indices, and then the node. */
static void call_host(compiler *c, const symbol *callee, const ast_stmt *written, node *into) {
    const actual *arguments = etho_arguments(c, callee, written->arguments, written->at);
    uint32_t count = arguments && !c->in.drawing ? callee->parameter_count : 0, items = 0;
    for (uint32_t i = 0; i < count; i++) items += refers_to_item(&arguments[i]);
    c->has_stand_ins |= items != 0;
    if (!items || !c->expanding) {
        fill_host_node(c, callee, written, arguments, into);
        return;
    }
    actual *pinned = ARENA_NEW(c->nodes, actual, count);
    node *call = etho_new_node(c, NODE_HOST, hash_name(into->key, callee->name));
    if (!pinned || !call || !etho_reserve_children(c, into, items + 1)) return;
    for (uint32_t i = 0; i < count; i++) {
        pinned[i] = arguments[i];
        if (refers_to_item(&arguments[i]))
            pinned[i].value = pin_index(c, arguments[i].value, arguments[i].parameter->name, into);
    }
    c->depth++;
    fill_host_node(c, callee, written, pinned, call);
    c->depth--;
    etho_add_child(into, etho_finish_node(c, call));
}

static void report_unknown_statement(compiler *c, ast_name name) {
    if (etho_keeps_quiet(c, name)) return;
    if (etho_is_builtin(name.text) || find_callee(c, name.text, SYMBOL_FUNC | SYMBOL_CIRCUIT)) {
        COMPLAIN(c, name.at, "'%s' gives a value, and is no statement; assign it, or 'check' it", name.text);
    } else if (etho_find_global(c->in.home, name.text, ANY_SYMBOL)) {
        etho_expect_global(c, name, STATEMENT_SYMBOLS, "tree, rule or host node");
    } else if (!etho_advise_draw(c, name) && !etho_advise_library(c, name) &&
               !etho_advise_habit(c, name, "statement")) {
        nearest search = etho_nearest_start(name.text);
        etho_offer_members(&search, c->in.scope, STATEMENT_SYMBOLS);
        etho_offer_globals(&search, c->in.home, STATEMENT_SYMBOLS);
        etho_offer_registered(c, &search);
        etho_nearest_offer(&search, "push");
        etho_nearest_offer(&search, "remove");
        etho_complain(c, name.at, etho_nearest_best(&search), "unknown tree, rule or host node '%s'", name.text);
    }
}

void etho_call_statement(compiler *c, const ast_stmt *written, node *into) {
    ast_name name = written->name;
    symbol *callee = find_callee(c, name.text, STATEMENT_SYMBOLS);
    note_symbol(c, name, callee);
    if (!callee && (same_text(name.text, "push") || same_text(name.text, "remove"))) {
        etho_list_change(c, written, into);
        return;
    }
    if (!callee) report_unknown_statement(c, name);
    if (callee && callee->home == c->symbols) callee->is_called = true; /* A base is shared, and never written. */
    if (!callee || etho_is_shadowed(c, name) || !etho_require(c, callee, name.at)) {
        etho_check_arguments(c, written->arguments);
        etho_add_children(c, written, into);
    } else if (callee->sort == SYMBOL_EXTERN) {
        call_host(c, callee, written, into);
    } else {
        call_tree(c, callee, written, into);
    }
}

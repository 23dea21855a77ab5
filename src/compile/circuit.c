/* The lines of a circuit, whose order means nothing, and calls of named circuits. */
#include "compile/circuit.h"

#include "compile/graph.h"
#include "compile/trace_marks.h"

/* The levels that a call of a named circuit counts for, as it takes much of the compiler's stack. */
enum { CIRCUIT_CALL_DEPTH = 4 };

/* A block or a wire. */
typedef struct signal_line {
    const ast_stmt *written;
    const ast_stmt *driver; /* The same line, or for a block a separate `name = e`, or NULL. */
    local_name *name;
    local *local;
    bool is_typed; /* Before its driver is compiled. */
    node *built;
} signal_line;

/* An argument of a named circuit. It is compiled once all signals have types, so it may feed back from the result. */
typedef struct input {
    actual argument;
    local *wire;
    uint64_t key;
    span call;
} input;

/* The body of a `circuit`, or one expansion of a named one. */
typedef struct circuit_scope {
    wiring *wiring;
    uint64_t key;
    ARRAY(signal_line) signals;
    name_map indices;
    ARRAY(input) inputs;
} circuit_scope;

static void declare_signal(compiler *c, circuit_scope *scope, const ast_stmt *line) {
    if (etho_map_get(&scope->indices, line->name.text)) {
        COMPLAIN(c, line->name.at, "'%s' is driven twice in this circuit", line->name.text);
        return;
    }
    signal_line declared = {
        .written = line, .driver = line->value ? line : NULL, .name = etho_bind_name(c, line->name.text, NULL)};
    uint32_t *index = ARENA_NEW(c->nodes, uint32_t, 1);
    if (!declared.name || !index || !ARENA_PUSH(c->nodes, scope->signals, declared)) return;
    note_declaration(c, line->name);
    if (line->kind == STMT_LET) declared.name->read_only = "a wire, which its own line drives";
    *index = (uint32_t)scope->signals.count - 1;
    etho_map_put(c->nodes, &scope->indices, line->name.text, index);
}

/* The block that an assignment drives as a whole, if its own line gave it no value. */
static signal_line *block_driven_by(const circuit_scope *scope, const ast_stmt *line) {
    const uint32_t *index =
        line->target->kind == AST_NAME ? etho_map_get(&scope->indices, line->target->name.text) : NULL;
    signal_line *block = index ? &scope->signals.items[*index] : NULL;
    return block && (!block->driver || block->driver == line) ? block : NULL;
}

static void declare_signals(compiler *c, circuit_scope *scope, const ast_stmt *lines) {
    for (const ast_stmt *line = lines; line; line = line->next) {
        if (line->kind != STMT_ASSIGN) declare_signal(c, scope, line);
    }
    for (const ast_stmt *line = lines; line; line = line->next) {
        signal_line *block = line->kind == STMT_ASSIGN ? block_driven_by(scope, line) : NULL;
        if (block) block->driver = line;
        if (block && is_indexing(c)) etho_index_local(c, line->target->at, block->name, false);
    }
}

static void add_signals_named(compiler *c, const circuit_scope *scope, const ast_expr *written, vertex *reader) {
    const uint32_t *index = written->kind == AST_NAME ? etho_map_get(&scope->indices, written->name.text) : NULL;
    if (index && !ARENA_PUSH(c->nodes, reader->edges, *index)) return;
    if (written->left) add_signals_named(c, scope, written->left, reader);
    if (written->right) add_signals_named(c, scope, written->right, reader);
    if (written->kind == AST_IF) add_signals_named(c, scope, written->condition, reader);
    if (written->kind == AST_LIST || written->kind == AST_FORMAT) {
        for (const ast_expr *item = written->items; item; item = item->next) add_signals_named(c, scope, item, reader);
    }
    if (written->kind == AST_QUERY) {
        const ast_query *asked = written->query;
        const ast_expr *parts[] = {asked->range, asked->centre, asked->condition, asked->value};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            if (parts[i]) add_signals_named(c, scope, parts[i], reader);
        }
    }
    if (written->kind != AST_CALL) return;
    const symbol *callee = etho_find_global(c->in.home, written->name.text, SYMBOL_FUNC | SYMBOL_CIRCUIT);
    if (callee ? callee->sort == SYMBOL_CIRCUIT : etho_builtin_takes_name(written->name.text)) return;
    for (const ast_argument *argument = written->arguments; argument; argument = argument->next) {
        add_signals_named(c, scope, argument->value, reader);
    }
}

static void give_type(compiler *c, circuit_scope *scope, signal_line *of, value_type type) {
    of->local = etho_new_local(c, type, hash_name(scope->key, of->name->name));
    of->name->value = etho_read_local(c, of->local);
    if (is_indexing(c)) etho_index_local(c, of->written->name.at, of->name, true);
    if (!of->local || of->written->kind != STMT_REGISTER) return;
    of->local->name = of->name->name;
    of->local->assigned = ARENA_PUSH(c->nodes, scope->wiring->blocks, of->local);
}

/* Leaves only the edges to signals whose types have yet to be inferred. */
static void give_known_types(compiler *c, circuit_scope *scope, vertex *vertices) {
    for (size_t i = 0; i < scope->signals.count; i++) {
        signal_line *line = &scope->signals.items[i];
        const ast_type *type = line->written->type;
        line->is_typed = type || (line->written->kind == STMT_REGISTER && (vertices[i].on_cycle || !line->driver));
        bool lost_its_driver = !type && !line->driver && etho_is_lost(c, line->name->name);
        if (line->is_typed && !lost_its_driver)
            give_type(c, scope, line, type ? etho_type(c, type) : plain_type(ETHO_FLOAT));
    }
    for (size_t i = 0; i < scope->signals.count; i++) {
        size_t kept = 0;
        for (size_t k = 0; k < vertices[i].edges.count; k++) {
            uint32_t read = vertices[i].edges.items[k];
            if (!scope->signals.items[read].is_typed) vertices[i].edges.items[kept++] = read;
        }
        vertices[i].edges.count = kept;
    }
}

static void start_line(compiler *c, uint64_t key, span at) {
    c->in.key = key;
    c->in.keys_taken = 0;
    etho_move_to(c, at);
}

static const expr *typed_signal_value(compiler *c, const signal_line *line) {
    const expr *value = etho_open_expression(c, line->driver->value);
    if (!value || !line->local) return NULL;
    if (line->written->type || is_sort(value->type, ETHO_INT) || is_sort(value->type, ETHO_FLOAT)) {
        return etho_coerce(c, value, line->local->type, line->driver->value->at);
    }
    return COMPLAIN(c, line->written->name.at,
                    "a block on a cycle is a float unless it has a type; write 'block %s: %s'", line->name->name,
                    etho_type_name(c, value->type));
}

static void compile_signal(compiler *c, circuit_scope *scope, signal_line *line) {
    ast_name name = line->written->name;
    start_line(c, hash_mix(hash_name(scope->key, name.text)), line->driver->at);
    const expr *value = line->is_typed ? typed_signal_value(c, line) : etho_expression(c, line->driver->value);
    if (!line->is_typed && value) give_type(c, scope, line, value->type);
    if (line->written->kind == STMT_LET)
        line->built = etho_add_wire(c, scope->wiring, line->local, value, name);
    else
        line->built = etho_add_driver(c, scope->wiring, line->name->value, value, name);
}

static void compile_signals(compiler *c, circuit_scope *scope) {
    uint32_t count = (uint32_t)scope->signals.count;
    vertex *vertices = ARENA_NEW(c->nodes, vertex, count);
    if (!vertices) return;
    for (uint32_t i = 0; i < count; i++) {
        const signal_line *line = &scope->signals.items[i];
        vertices[i].name = line->name->name;
        if (line->driver) add_signals_named(c, scope, line->driver->value, &vertices[i]);
    }
    if (!etho_graph_order(c, vertices, count)) return;
    give_known_types(c, scope, vertices);
    const uint32_t *order = etho_graph_order(c, vertices, count);
    for (uint32_t i = 0; order && i < count; i++) {
        uint32_t index = order[i];
        if (scope->signals.items[index].driver) compile_signal(c, scope, &scope->signals.items[index]);
        if (!vertices[index].on_cycle) continue;
        const char *cycle = etho_graph_take_cycle(c, vertices, &index);
        etho_report_wire_cycle(c, scope->signals.items[index].written->name.at, cycle);
    }
}

static const char *target_text(compiler *c, const ast_expr *target) {
    if (target->kind == AST_NAME) return target->name.text;
    const ast_expr *left = target->left;
    if (target->kind != AST_MEMBER || !left->name.text) return "this";
    return etho_phrase(c, "%s.%s", left->name.text, target->name.text);
}

static void compile_driver(compiler *c, const circuit_scope *scope, const ast_stmt *line) {
    ast_name name = {target_text(c, line->target), line->target->at};
    start_line(c, hash_name(~scope->key, name.text), line->at);
    const expr *target = etho_target(c, line->target, false);
    const expr *value = etho_expect(c, line->value, target ? target->type : (value_type){0});
    etho_mark_line(c, line, etho_add_driver(c, scope->wiring, target, value, name));
}

/* The list grows as it is read, where an argument holds another call. */
static void compile_inputs(compiler *c, const circuit_scope *scope) {
    for (size_t i = 0; i < scope->inputs.count; i++) {
        input next = scope->inputs.items[i];
        start_line(c, next.key, next.call);
        const expr *value = etho_argument_value(c, &next.argument);
        etho_add_wire(c, scope->wiring, next.wire, value, (ast_name){next.argument.parameter->name, next.call});
    }
}

/* Gives the output of `named`, if it is a named circuit's body. */
static const expr *compile_lines(compiler *c, wiring *into, const ast_stmt *lines, const symbol *named) {
    circuit_scope scope = {.wiring = into, .key = c->in.key};
    local_name *outer_locals = c->in.locals;
    source_place outer_place = c->place;
    c->in.circuit = &scope;
    declare_signals(c, &scope, lines);
    compile_signals(c, &scope);
    for (size_t i = 0; i < scope.signals.count; i++)
        etho_mark_line(c, scope.signals.items[i].driver, scope.signals.items[i].built);
    for (const ast_stmt *line = lines; line; line = line->next) {
        if (line->kind == STMT_ASSIGN && !block_driven_by(&scope, line)) compile_driver(c, &scope, line);
    }
    c->in.key = scope.key;
    c->in.keys_taken = 0;
    const expr *output = named ? etho_result(c, named) : NULL;
    compile_inputs(c, &scope);
    c->in.circuit = NULL;
    c->place = outer_place;
    etho_unbind_names(c, outer_locals);
    return output;
}

void etho_circuit(compiler *c, const ast_stmt *written, node *into) {
    wiring all = {0};
    compile_lines(c, &all, written->children, NULL);
    etho_finish_wiring(c, &all, into);
}

const expr *etho_survey_circuit(compiler *c, const symbol *callee) {
    wiring all = {0};
    size_t errors_before = c->errors.error_count;
    const expr *output = compile_lines(c, &all, callee->declaration->body->children, callee);
    etho_finish_wiring(c, &all, etho_new_node(c, NODE_CIRCUIT, 0));
    return c->errors.error_count == errors_before ? output : NULL;
}

const expr *etho_call_circuit(compiler *c, const symbol *callee, const ast_expr *call) {
    circuit_scope *caller = c->in.constant ? NULL : c->in.circuit;
    if (!caller) {
        return COMPLAIN(c, call->name.at, "'%s' is a circuit, which can only be used inside 'circuit { }'",
                        callee->name);
    }
    const actual *arguments = etho_match_arguments(c, callee, call->arguments, call->at);
    if (!arguments) return NULL;
    context outer;
    etho_enter_code(c, callee, call->at, &outer);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const parameter *to = arguments[i].parameter;
        input added = {arguments[i], etho_declare_local(c, to->name, to->type), hash_name(~c->in.key, to->name),
                       call->at};
        c->out_of_memory |= !ARENA_PUSH(c->nodes, caller->inputs, added);
    }
    const expr *output = NULL;
    c->depth += CIRCUIT_CALL_DEPTH;
    if (!c->expanding) {
        etho_count_call(c, callee);
        output = etho_make_leaf(c, EXPR_BIND, callee->type);
    } else if (etho_depth_fits(c, 1)) {
        output = compile_lines(c, caller->wiring, callee->declaration->body->children, callee);
    }
    c->depth -= CIRCUIT_CALL_DEPTH;
    etho_leave_code(c, &outer);
    return output;
}

/* Works out the type, value and size of each declaration, after those that it uses.
 *
 * Chains may be longer than any stack, so nothing here recurses. An attempt that meets unresolved symbols goes on
 * without them and leaves them in `wanted`; it is repeated when they are done. The symbols that wait in this way are
 * the path of a depth-first search, so meeting one of them again is a cycle. */
#include "compile/graph.h"
#include "compile/host_nodes.h"
#include "compile/statement.h"

enum { DEFAULT_RATE = 30, MAX_RATE = 1000000 };

static void report_cycle(compiler *c, const symbol *first, span at) {
    if (etho_reporter_full(&c->errors)) return;
    size_t count = 1;
    for (const symbol *step = c->resolving; step && step != first; step = step->wanted_by) count++;
    const char **names = ARENA_NEW(c->nodes, const char *, count);
    if (!names) return;
    const symbol *step = c->resolving;
    for (size_t i = count; step && i-- > 0; step = step->wanted_by) names[i] = step->name;
    COMPLAIN(c, at, "a cycle of %s: %s", first->sort & CALLABLE_SYMBOLS ? "calls" : "constants",
             etho_cycle_text(c, names, count));
}

bool etho_require(compiler *c, symbol *needed, span at) {
    if (needed->state == RESOLVING) report_cycle(c, needed, at);
    if (needed->state == UNRESOLVED) {
        needed->wanted_by = c->resolving;
        c->out_of_memory |= !ARENA_PUSH(&c->work, c->wanted, needed);
    }
    return needed->state == RESOLVED;
}

static bool resolve_value(compiler *c, symbol *of, const char *what) {
    const ast_decl *declaration = of->declaration;
    if (declaration->type) of->type = etho_type(c, declaration->type);
    if (!declaration->value) return of->type.sort;
    of->value = etho_keep_constant(c, etho_constant(c, declaration->value, declaration->type ? &of->type : NULL, what));
    if (of->value) of->type = of->value->type;
    return of->sort == SYMBOL_CONST ? of->value != NULL : of->type.sort != 0;
}

static bool resolve_rate(compiler *c, const symbol *rate) {
    c->program->rate =
        rate->declaration ? etho_constant_count(c, rate->declaration->value, MAX_RATE, "the rate") : DEFAULT_RATE;
    return c->program->rate;
}

static bool is_same_signature(const symbol *a, const symbol *b) {
    const ast_decl *first = a->declaration, *second = b->declaration;
    bool same = a->parameter_count == b->parameter_count && first->is_merged == second->is_merged &&
                first->node_class == second->node_class && first->is_instant == second->is_instant;
    for (uint32_t i = 0; same && i < a->parameter_count; i++) {
        const parameter *mine = &a->parameters[i], *theirs = &b->parameters[i];
        same = same_text(mine->name, theirs->name) && mine->passing == theirs->passing &&
               (!mine->type.sort || etho_same_type(mine->type, theirs->type));
    }
    return same;
}

/* The base's handlers and the host rely on the base's form of an event or a host node. */
static bool resolve_interface(compiler *c, symbol *of) {
    etho_resolve_parameters(c, of);
    if (of->sort == SYMBOL_EXTERN && !etho_resolve_signature(c, of)) return false;
    const symbol *original = etho_find_global(c->symbols->base, of->name, of->sort);
    if (!original || is_same_signature(of, original)) return true;
    COMPLAIN(c, of->declaration->name.at, "'%s' is declared differently in the base program", of->name);
    return false;
}

static bool survey_callable(compiler *c, symbol *callee) {
    etho_resolve_parameters(c, callee);
    etho_bind_parameters(c, callee);
    if (callee->declaration->type) callee->type = etho_type(c, callee->declaration->type);
    bool usable = true;
    if (callee->sort & STATEMENT_SYMBOLS) {
        etho_callee_body(c, callee->declaration);
    } else {
        const expr *result = callee->sort == SYMBOL_FUNC ? etho_result(c, callee) : etho_survey_circuit(c, callee);
        if (result) callee->type = result->type;
        usable = result;
    }
    callee->size = c->size;
    callee->waits = c->waits;
    return usable;
}

static bool attempt_by_sort(compiler *c, symbol *of) {
    switch (of->sort) {
    case SYMBOL_RATE: return resolve_rate(c, of);
    case SYMBOL_SIZE: return etho_resolve_size(c, of);
    case SYMBOL_FIELD: return etho_resolve_field(c, of);
    case SYMBOL_CONST: return resolve_value(c, of, "a const");
    case SYMBOL_VARIABLE: {
        bool usable = resolve_value(c, of, "a starting value");
        of->variable->type = of->type;
        return usable;
    }
    case SYMBOL_EVENT:
    case SYMBOL_EXTERN: return resolve_interface(c, of);
    default: return survey_callable(c, of);
    }
}

static void attempt(compiler *c, symbol *of) {
    size_t wanted_before = c->wanted.count;
    context outer;
    of->state = RESOLVING;
    c->resolving = of;
    c->owner = of->container ? of->container->owner : NULL;
    c->size = 0;
    c->waits = NULL;
    etho_enter_code(c, of, (span){0}, &outer);
    bool usable = attempt_by_sort(c, of);
    etho_leave_code(c, &outer);
    if (c->wanted.count == wanted_before) of->state = usable ? RESOLVED : BROKEN;
    c->out_of_memory |= c->scratch.failed;
    etho_arena_free(&c->scratch);
}

static void resolve(compiler *c, symbol *root) {
    c->resolving = NULL;
    etho_require(c, root, (span){0});
    while (c->wanted.count && !etho_out_of_memory(c)) {
        symbol *top = c->wanted.items[c->wanted.count - 1];
        if (top->state == RESOLVED || top->state == BROKEN)
            c->wanted.count--;
        else
            attempt(c, top);
    }
}

static void resolve_table(compiler *c, const symbol_table *table, unsigned sorts) {
    for (size_t i = 0; i < table->all.count && !etho_out_of_memory(c); i++) {
        symbol *declared = table->all.items[i];
        if (declared->sort & sorts) resolve(c, declared);
        if (declared->members) resolve_table(c, declared->members, sorts);
    }
}

void etho_resolve_all(compiler *c) {
    c->nodes = &c->scratch;
    /* Trees are the largest, so they go last, when they seldom need a second attempt. */
    resolve_table(c, &c->symbols->table, ANY_SYMBOL & ~STATEMENT_SYMBOLS);
    resolve_table(c, &c->symbols->table, STATEMENT_SYMBOLS);
    c->nodes = &c->work;
}

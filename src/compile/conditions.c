/* The condition of a breakpoint. Its errors are its own, and the program around it must come out as it does without. */
#include "compile/trace_marks.h"
#include "syntax/parse.h"

typedef ARRAY(local **) slot_list;

/* Naming an event's field makes the program keep it. These are the ones that it does not keep so far. */
static slot_list unused_inputs(compiler *c) {
    slot_list unused = {0};
    for (const local_name *each = c->in.locals; each; each = each->older) {
        if (each->once_used && !*each->once_used) (void)ARENA_PUSH(c->nodes, unused, each->once_used);
    }
    return unused;
}

/* The parser takes only whole files. */
static const ast_expr *parse_condition(compiler *c, const char *condition) {
    const char *text = etho_phrase(c, "const condition = %s", condition);
    const source_file *source = etho_source_add(c->nodes, &c->errors.sources, "condition", text, strlen(text));
    const ast_file *file = source ? etho_parse(c->nodes, &c->errors, source) : NULL;
    if (!file || c->errors.error_count) return NULL;
    if (file->declarations->next) return COMPLAIN(c, file->declarations->next->at, "a condition is one expression");
    return file->declarations->value;
}

static const char *first_problem(compiler *c) {
    c->out_of_memory |= c->errors.out_of_memory;
    etho_diagnostics *found = etho_reporter_finish(&c->errors);
    const char *problem = NULL;
    for (uint32_t i = 0; !problem && i < etho_diagnostics_count(found); i++) {
        const etho_diagnostic *each = etho_diagnostics_at(found, i);
        if (each->is_error) problem = etho_phrase(c, "%s", each->message);
    }
    etho_diagnostics_free(found);
    return problem;
}

static void put_back(compiler *c, const compiler *before) {
    c->errors = before->errors;
    c->in = before->in;
    c->at = before->at;
    c->size = before->size;
    c->too_deep = before->too_deep;
    c->cooldowns = before->cooldowns;
    c->cooldown_names.count = before->cooldown_names.count;
}

void etho_compile_condition(compiler *c, trap *of) {
    const compiler before = *c;
    tracing *plan = c->program->origin.tracing;
    struct marker *marking = plan->marker;
    size_t owner_count = c->program->owners.count;
    slot_list unused = unused_inputs(c);
    plan->marker = NULL;
    c->errors = (reporter){.allocator = before.errors.allocator};
    c->cooldowns = (name_map){0};
    c->in.circuit = NULL;
    c->in.scope = plan->owner; /* Even in a tree that sees none of its variables. */

    const ast_expr *written = parse_condition(c, of->of->asked.condition);
    of->condition = written ? etho_expect_sort(c, written, ETHO_BOOL) : NULL;
    of->problem = first_problem(c);
    if (!of->condition && !of->problem) of->problem = "the condition cannot be compiled here";

    put_back(c, &before);
    plan->marker = marking;
    c->program->owners.count = owner_count;
    for (size_t i = 0; i < unused.count; i++) *unused.items[i] = NULL;
}

/* Faults, and the budget whose end is one. */
#include "lower/tracing.h"

#include "program/budget.h"

/* An addon's first members are free up to this size, which spares a small one the cost of counting. */
enum { FREE_SIZE = 512 };
/* `finally` blocks may overdraw the budget by this much. */
enum { INSTRUCTIONS_FOR_A_UNIT = 16, WORDS_FOR_A_UNIT = 8 };

void etho_emit_fault(lowering *l, source_place source, const char *message) {
    etho_emit_site(&l->b, &(site){.service = SERVE_FAULT, .source = source, .text = message});
    etho_emit_jump(&l->b, l->fault);
    l->faults++;
}

void etho_fault_unless(lowering *l, operand truth, source_place source, const char *message) {
    if (is_constant(truth) && truth.bits) return;
    label sound = etho_new_label(&l->b), faulty = etho_new_label(&l->b);
    etho_emit_branch_on(&l->b, truth, sound, faulty);
    etho_bind_label(&l->b, faulty);
    etho_emit_fault(l, source, message);
    etho_bind_label(&l->b, sound);
}

void etho_leave_unless(lowering *l, operand sound) {
    jump_if(&l->b, OP_EQUAL_I, sound, constant(0), l->fault);
    l->faults++;
}

static owner *budget_owner(lowering *l) {
    etho_program *program = l->program;
    if (program->budget) return program->owners.items[program->budget->index - program->first_owner];
    owner *made = ARENA_NEW(&program->memory, owner, 1);
    if (!made || !ARENA_PUSH(&program->memory, program->owners, made)) return NULL;
    *made = (owner){
        .name = "budget",
        .sort = OWNER_SHARED,
    };
    made->index = program->first_owner + (uint32_t)program->owners.count - 1;
    program->budget = made;
    return made;
}

static home budget_word(lowering *l, uint32_t word) {
    owner *budget = budget_owner(l);
    if (budget) budget->words = MAX(budget->words, word + 1);
    return (home){budget, word};
}

static void spend(lowering *l, uint32_t word, source_place source, uint32_t cost, const char *message) {
    operand left = column(&l->b, budget_word(l, word), 0);
    uint32_t too_little = cost - 1 - (l->in_finally ? FINALLY_RESERVE : 0);
    etho_fault_unless(l, etho_compute(&l->b, OP_GREATER_I, left, constant(too_little)), source, message);
    update(&l->b, left, OP_SUBTRACT_I, constant(cost));
}

void etho_spend(lowering *l, source_place source, uint32_t cost) {
    spend(l, BUDGET_WORK, source, cost, "the agent's budget for this tick is spent: " WORK_LIMIT);
}

void etho_spend_on_text(lowering *l, site *request) {
    etho_spend(l, request->source, TEXT_COST);
    request->count = etho_place_of(&l->b, budget_word(l, BUDGET_WORK));
    request->number = l->in_finally ? FINALLY_RESERVE : 0;
}

void etho_emit_queued(lowering *l, const site *request) {
    uint32_t words = request->service == SERVE_CLONE ? l->owner->variable_words : 0;
    for (uint32_t i = 0; i < request->argument_count; i++)
        if (!request->arguments[i].text) words += type_words(request->arguments[i].type);
    etho_spend(l, request->source, 1 + words / WORDS_FOR_A_UNIT);
    /* Code that runs once a tick makes no more requests than it has statements. */
    if (l->repeats)
        spend(l, BUDGET_REQUESTS, request->source, 1,
              "the agent's budget of requests for this tick is spent: its share of the limit deliveries");
    etho_emit_site(&l->b, request);
}

static uint32_t size_from(const builder *b, label start) {
    uint64_t size = 0;
    for (size_t index = b->labels.items[start]; index < b->code.count; index++) {
        const instruction *at = &b->code.items[index];
        const site *asked = at->op == OP_SERVE ? &b->sites.items[at->d] : NULL;
        size += op_computes(at->op) ? etho_op_cost(at->op) : 1;
        if (asked && asked->variable) size += type_words(asked->variable->type);
        for (uint32_t i = 0; asked && i < asked->argument_count; i++) size += type_words(asked->arguments[i].type);
    }
    return (uint32_t)MIN(size, INT32_MAX);
}

/* An addon pays for the size of its code too, or a huge body could stall the host. This measures it from `start`. */
static uint32_t size_to_pay(const lowering *l, label start) {
    etho_program *program = l->program;
    const tracing *plan = program->origin.tracing;
    if (!program->base || l->b.work->failed) return 0;
    uint32_t size = plan ? plan->plain->paid_sizes.items[program->paid_sizes.count] : size_from(&l->b, start);
    (void)ARENA_PUSH(&program->memory, program->paid_sizes, size);
    return size;
}

label etho_charge_member(lowering *l, source_place source, label start, label end) {
    uint32_t size = size_to_pay(l, start);
    l->size_so_far += size;
    if (l->size_so_far <= FREE_SIZE) return start;
    label entry = etho_new_label(&l->b);
    etho_bind_label(&l->b, entry);
    l->fault = end;
    etho_spend(l, source, 1 + size / INSTRUCTIONS_FOR_A_UNIT);
    etho_emit_jump(&l->b, start);
    return entry;
}

void etho_spend_round(lowering *l, source_place source, label start) {
    l->program->has_loops = true;
    etho_spend(l, source, 1 + size_to_pay(l, start) / INSTRUCTIONS_FOR_A_UNIT);
}

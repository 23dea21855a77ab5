/* Faults, and the budget whose end is one. */
#include "lower/lowering.h"

#include "program/budget.h"

/* `finally` blocks may overdraw the budget by this much. */
enum { FINALLY_RESERVE = 1 << 16, INSTRUCTIONS_FOR_A_UNIT = 16, WORDS_FOR_A_UNIT = 8 };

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
    spend(l, BUDGET_WORK, source, cost, "the agent's budget for this tick is spent: the limit agent_work");
}

void etho_emit_queued(lowering *l, const site *request) {
    uint32_t words = request->service == SERVE_CLONE ? l->owner->variable_words : 0;
    for (uint32_t i = 0; i < request->argument_count; i++)
        if (!request->arguments[i].text) words += type_words(request->arguments[i].type);
    etho_spend(l, request->source, 1 + words / WORDS_FOR_A_UNIT);
    spend(l, BUDGET_REQUESTS, request->source, 1,
          "the agent's budget of requests for this tick is spent: its share of the limit deliveries");
    etho_emit_site(&l->b, request);
}

/* An addon pays for the size of a round too, or a huge body could stall the host. */
void etho_spend_round(lowering *l, source_place source, label start) {
    const builder *b = &l->b;
    uint32_t size = 0;
    if (l->program->base && !b->work->failed)
        for (size_t index = b->labels.items[start]; index < b->code.count; index++) {
            const instruction *at = &b->code.items[index];
            const site *asked = at->op == OP_SERVE ? &b->sites.items[at->d] : NULL;
            size += op_computes(at->op) ? etho_op_cost(at->op) : 1;
            if (asked && asked->variable) size += asked->variable->type.capacity;
            for (uint32_t i = 0; asked && i < asked->argument_count; i++) size += asked->arguments[i].type.capacity;
        }
    etho_spend(l, source, 1 + size / INSTRUCTIONS_FOR_A_UNIT);
}

/* Circuits. Every line must see the old values, so a line stores at once only after all that read its target; the
 * others keep their results until the end. */
#include "lower/tracing.h"

typedef struct line {
    const node *of;
    uint32_t readers; /* The other lines, not yet computed, that read what this one drives. */
    bool computed, deferred;
    value result;
    operand sound; /* If it can fault. */
} line;

typedef struct circuit {
    lowering *l;
    line *lines;
    number_map drivers; /* 1 + the first line that drives a variable or local. */
    ARRAY(uint32_t) ready;
} circuit;

static uint32_t *driver_of(circuit *in, const expr *name) {
    const void *identity = name->form == EXPR_LOCAL ? (const void *)name->local : (const void *)name->variable;
    return etho_number_for(in->l->b.work, &in->drivers, (uintptr_t)identity);
}

static void count_reads(circuit *in, const line *reader, const expr *of, bool adding) {
    for (uint32_t i = 0; i < of->count; i++) count_reads(in, reader, of->operands[i], adding);
    uint32_t driver = of->form == EXPR_LOCAL || of->form == EXPR_VARIABLE ? *driver_of(in, of) : 0;
    if (!driver || &in->lines[driver - 1] == reader) return;
    if (adding)
        in->lines[driver - 1].readers++;
    else if (--in->lines[driver - 1].readers == 0)
        (void)ARENA_PUSH(in->l->b.work, in->ready, driver - 1);
}

/* Faults between these two skip to the second, which then gives whether there was none; or no cell if none can be. */
typedef struct attempt {
    operand sound;
    uint32_t faults;
} attempt;

static attempt begin_attempt(lowering *l) {
    attempt made = {etho_new_temp(&l->b), l->faults};
    etho_emit_move(&l->b, made.sound, constant(0));
    l->fault = etho_new_label(&l->b);
    return made;
}

static operand end_attempt(lowering *l, attempt it) {
    etho_emit_move(&l->b, it.sound, constant(1));
    etho_bind_label(&l->b, l->fault);
    return l->faults == it.faults ? constant(0) : it.sound;
}

static value set_aside(lowering *l, value of) {
    if (of.type.capacity) {
        value copy = etho_new_value(l, of.type);
        etho_store(l, &copy, of);
        return copy;
    }
    for (uint32_t i = 0; i < sort_words(of.type.sort); i++) of.parts[i] = etho_steadied(&l->b, of.parts[i]);
    return of;
}

static void compute_line(circuit *in, line *it, bool deferred) {
    lowering *l = in->l;
    attempt tried = begin_attempt(l);
    it->result = etho_lower_line(l, it->of);
    if (deferred)
        it->result = set_aside(l, it->result);
    else
        etho_assign(l, it->of->target, it->result);
    it->sound = end_attempt(l, tried);
    it->computed = true;
    it->deferred = deferred;
    count_reads(in, it, it->of->value, false);
}

static void store_line(lowering *l, const line *it) {
    label skip = etho_new_label(&l->b);
    if (it->sound.cell) jump_if(&l->b, OP_EQUAL_I, it->sound, constant(0), skip);
    etho_assign(l, it->of->target, it->result);
    etho_bind_label(&l->b, skip);
}

static void lower_lines(lowering *l, node *const *nodes, uint32_t count) {
    circuit it = {.l = l, .lines = ARENA_NEW(l->b.work, line, count)};
    if (!it.lines) return;
    for (uint32_t i = count; i--;) {
        const expr *target = nodes[i]->target;
        it.lines[i].of = nodes[i];
        *driver_of(&it, target->form == EXPR_PART ? target->operands[0] : target) = i + 1;
    }
    for (uint32_t i = 0; i < count; i++) count_reads(&it, &it.lines[i], nodes[i]->value, true);
    for (uint32_t i = 0; i < count; i++)
        if (it.lines[i].readers == 0 && nodes[i]->target->form != EXPR_PART) (void)ARENA_PUSH(l->b.work, it.ready, i);
    for (uint32_t next = 0; next < count;) {
        bool ready = it.ready.count > 0;
        line *chosen = &it.lines[ready ? it.ready.items[--it.ready.count] : next++];
        if (!chosen->computed) compute_line(&it, chosen, !ready);
    }
    for (uint32_t i = 0; i < count; i++)
        if (it.lines[i].deferred) store_line(l, &it.lines[i]);
}

void etho_lower_circuit(lowering *l, node *of, exits to) {
    for (uint32_t i = 0; i < of->local_count; i++) {
        local *block = of->locals[i];
        etho_binding_of(l, block)->held = etho_value_at(l, block->type, etho_keep_words(l, block->key, block->type));
    }
    uint32_t wires = 0;
    for (; wires < of->child_count && of->children[wires]->form == NODE_LET; wires++) {
        const node *wire = of->children[wires];
        attempt tried = begin_attempt(l);
        etho_bind_local(l, wire->local, etho_lower_line(l, wire));
        etho_binding_of(l, wire->local)->sound = end_attempt(l, tried);
    }
    /* Here a breakpoint's condition sees every wire, and the values from before the pulse. */
    for (uint32_t i = 0; i < of->child_count; i++) etho_lower_traps(l, of->children[i]->mark);
    lower_lines(l, of->children + wires, of->child_count - wires);
    etho_emit_jump(&l->b, to.success);
}

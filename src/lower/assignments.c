/* Statements that change variables and locals, and `log`. */
#include "lower/lowering.h"

/* A target whose index has been read and checked. */
typedef struct resolved_target {
    value whole;
    operand index;
    bool is_item, is_part;
    uint32_t part;
} resolved_target;

static resolved_target resolve(lowering *l, const expr *target) {
    resolved_target made = {.is_part = target->form == EXPR_PART, .part = target->number};
    if (made.is_part) target = target->operands[0];
    made.is_item = target->form == EXPR_ITEM;
    made.whole = etho_lower_value(l, made.is_item ? target->operands[0] : target);
    if (!made.is_item) return made;
    made.index = lower_word(l, target->operands[1]);
    etho_check_index(l, &made.whole, made.index, target->source);
    return made;
}

static value read_target(lowering *l, const resolved_target *target) {
    value held = target->is_item ? etho_list_item(l, &target->whole, target->index) : target->whole;
    return target->is_part ? word_value(ETHO_FLOAT, held.parts[target->part]) : held;
}

static void write_target(lowering *l, const resolved_target *target, value source) {
    if (!target->is_item) {
        value held = read_target(l, target);
        etho_store(l, &held, source);
        return;
    }
    if (target->is_part) {
        operand part = source.parts[0];
        source = etho_list_item(l, &target->whole, target->index);
        source.parts[target->part] = part;
    }
    etho_set_item(l, &target->whole, target->index, source);
}

void etho_assign(lowering *l, const expr *target, value source) {
    resolved_target resolved = resolve(l, target);
    write_target(l, &resolved, source);
}

void etho_lower_assign(lowering *l, node *of, exits to) {
    value source = etho_lower_value(l, of->value);
    resolved_target target = resolve(l, of->target);
    if (of->updates) source = etho_apply(l, of->function, (value[3]){read_target(l, &target), source}, of->source);
    write_target(l, &target, source);
    etho_emit_jump(&l->b, to.success);
}

void etho_lower_push(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    value list = etho_lower_value(l, of->target), item = etho_lower_value(l, of->value);
    operand length = etho_list_length(l, &list);
    etho_fault_unless(l, etho_compute(b, OP_LESS_I, length, constant(list.type.capacity)), of->source,
                      "the list is full");
    etho_set_item(l, &list, length, item);
    update(b, length, OP_ADD_I, constant(1));
    etho_emit_jump(b, to.success);
}

void etho_lower_remove(lowering *l, node *of, exits to) {
    value list = etho_lower_value(l, of->target);
    operand index = lower_word(l, of->value);
    etho_check_index(l, &list, index, of->source);
    etho_remove_item(l, &list, index);
    etho_emit_jump(&l->b, to.success);
}

void etho_lower_log(lowering *l, node *of, exits to) {
    site log = {.service = SERVE_LOG, .source = of->source};
    etho_lower_pieces(l, of->value, &log);
    etho_emit_queued(l, &log);
    etho_emit_jump(&l->b, to.success);
}

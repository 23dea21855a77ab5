#include "lower/builder.h"

static uint32_t here(const builder *b) { return (uint32_t)b->code.count; }

/* Cell 0 and label 0 are no real ones; they are what a refused allocation gives. */
static operand new_cell(builder *b, cell made) {
    return (operand){.cell = ARENA_PUSH(b->work, b->cells, made) ? (uint32_t)b->cells.count - 1 : 0};
}

label etho_new_label(builder *b) { return ARENA_PUSH(b->work, b->labels, 0) ? (label)b->labels.count - 1 : 0; }

label etho_new_labels(builder *b, uint32_t count) {
    label first = (label)b->labels.count;
    for (uint32_t i = 0; i < count; i++) etho_new_label(b);
    return first;
}

void etho_begin_routine(builder *b, uint32_t input_words) {
    b->code.count = b->labels.count = b->cells.count = b->sites.count = b->owners.count = 0;
    b->spaces = b->columns = (number_map){0};
    b->last_bound = 0;
    b->scratch_top = b->scratch_high = input_words;
    new_cell(b, (cell){0});
    etho_new_label(b);
}

void etho_bind_label(builder *b, label to_here) {
    if (to_here && to_here < b->labels.count) b->labels.items[to_here] = here(b);
    b->last_bound = here(b);
}

uint32_t etho_cells_read(instruction *at, uint32_t *fields[3]) {
    uint32_t count = 0;
    if (at->op > OP_HIGH) return 0;
    if (at->op != OP_MOVE && at->op != OP_MOVE_K) fields[count++] = &at->a;
    if (!op_has_constant(at->op)) fields[count++] = &at->b;
    if (op_is_ternary(at->op)) fields[count++] = &at->c;
    return count;
}

void etho_hold(builder *b, operand temp) {
    if (temp.cell) b->cells.items[temp.cell].last = here(b);
}

static void emit(builder *b, instruction made) {
    uint32_t *fields[3];
    for (uint32_t i = etho_cells_read(&made, fields); i--;) etho_hold(b, (operand){.cell = *fields[i]});
    if (op_computes(made.op)) etho_hold(b, (operand){.cell = made.d});
    (void)ARENA_PUSH(b->work, b->code, made);
}

void etho_emit_jump(builder *b, label to) { emit(b, (instruction){.op = OP_JUMP, .d = to}); }
void etho_emit_end(builder *b) { emit(b, (instruction){.op = OP_END}); }

void etho_emit_site(builder *b, const site *request) {
    if (ARENA_PUSH(b->work, b->sites, *request))
        emit(b, (instruction){.op = OP_SERVE, .d = (uint32_t)b->sites.count - 1});
}

place etho_place_of(builder *b, home of) {
    if (!of.owner) return (place){SPACE_SCRATCH, of.word};
    uint32_t *space = etho_number_for(b->work, &b->spaces, of.owner->index);
    if (!*space && ARENA_PUSH(b->work, b->owners, of.owner)) *space = SPACE_OWNERS + (uint32_t)b->owners.count - 1;
    return (place){*space, of.word};
}

operand etho_cell_at(builder *b, place at) {
    uint32_t *known = etho_number_for(b->work, &b->columns, (uint64_t)at.space << 32 | at.word);
    if (!*known) *known = new_cell(b, (cell){.sort = CELL_COLUMN, .at = at}).cell;
    return (operand){.cell = *known};
}

home etho_take_scratch(builder *b, uint32_t words) {
    home taken = {NULL, b->scratch_top};
    b->scratch_top += words;
    b->scratch_high = MAX(b->scratch_high, b->scratch_top);
    return taken;
}

static operand new_temporary(builder *b, cell_sort sort) {
    return new_cell(b, (cell){.sort = sort, .first = here(b), .last = here(b)});
}

operand etho_new_temp(builder *b) { return new_temporary(b, CELL_TEMP); }

void etho_close_loop(builder *b, label start) {
    if (b->work->failed) return;
    uint32_t first = b->labels.items[start], *fields[3];
    for (uint32_t index = first; index < here(b); index++)
        for (uint32_t i = etho_cells_read(&b->code.items[index], fields); i--;) {
            cell *read = &b->cells.items[*fields[i]];
            if (read->first < first) read->last = here(b);
        }
}

static instruction with_right(op code, operand right) {
    if (right.cell) return (instruction){.op = (uint8_t)code, .b = right.cell};
    return (instruction){.op = (uint8_t)(code + 1), .uniform = (uint16_t)right.uniform, .b = right.bits};
}

void etho_emit_move(builder *b, operand target, operand source) {
    if (target.cell == source.cell) return;
    instruction move = with_right(OP_MOVE, source);
    move.d = target.cell;
    emit(b, move);
}

static operand copy(builder *b, operand of) {
    operand result = new_temporary(b, CELL_RESULT);
    etho_emit_move(b, result, of);
    return result;
}

static uint32_t in_cell(builder *b, operand of) { return of.cell ? of.cell : copy(b, of).cell; }

operand etho_steadied(builder *b, operand of) {
    return !of.cell || b->cells.items[of.cell].sort == CELL_RESULT ? of : copy(b, of);
}

/* The operation that gives the same with its operands swapped, or OP_END. */
static op mirrored(op code) {
    switch (code) {
    case OP_ADD_F:
    case OP_MULTIPLY_F:
    case OP_ADD_I:
    case OP_MULTIPLY_I:
    case OP_MIN_I:
    case OP_MAX_I:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_MIX:
    case OP_EQUAL_F:
    case OP_EQUAL_I: return code;
    case OP_SUBTRACT_F: return OP_TAKE_FROM_F;
    case OP_DIVIDE_F: return OP_INTO_F;
    case OP_LESS_F: return OP_GREATER_F;
    case OP_GREATER_F: return OP_LESS_F;
    case OP_AT_MOST_F: return OP_AT_LEAST_F;
    case OP_AT_LEAST_F: return OP_AT_MOST_F;
    case OP_LESS_I: return OP_GREATER_I;
    case OP_GREATER_I: return OP_LESS_I;
    default: return OP_END;
    }
}

/* Only the right operand has a constant form. */
static instruction binary(builder *b, op code, operand left, operand right) {
    bool swap = !left.cell && right.cell && mirrored(code) != OP_END;
    instruction made = with_right(swap ? mirrored(code) : code, swap ? left : right);
    made.a = in_cell(b, swap ? right : left);
    return made;
}

static operand emit_result(builder *b, instruction made) {
    operand result = new_temporary(b, CELL_RESULT);
    made.d = result.cell;
    emit(b, made);
    return result;
}

/* The last instruction, if it has made that result by `code` with a constant. */
static const instruction *just_computed(const builder *b, operand result, op code) {
    if (!result.cell || here(b) <= b->last_bound || b->cells.items[result.cell].sort != CELL_RESULT) return NULL;
    const instruction *last = &b->code.items[here(b) - 1];
    return last->op == code + 1 && last->d == result.cell && !last->uniform ? last : NULL;
}

static bool changes_nothing(op code, uint32_t right) {
    if (code == OP_MULTIPLY_I || code == OP_DIVIDE_I) return right == 1;
    return !right && (code == OP_ADD_I || code == OP_SUBTRACT_I || code == OP_OR || code == OP_XOR ||
                      code == OP_SHIFT_LEFT || code == OP_SHIFT_RIGHT);
}

operand etho_compute(builder *b, op code, operand left, operand right) {
    if (is_constant(left) && is_constant(right))
        return constant((uint32_t)etho_op_evaluate(code, left.bits, right.bits, 0));
    if (code == OP_ADD_I && !left.cell && !right.cell && !(left.uniform && right.uniform))
        return (operand){.bits = left.bits + right.bits, .uniform = left.uniform + right.uniform};
    if (is_constant(right) && changes_nothing(code, right.bits)) return etho_steadied(b, left);
    const instruction *masked = code == OP_AND && is_constant(right) ? just_computed(b, left, code) : NULL;
    if (masked) return emit_result(b, binary(b, code, (operand){.cell = masked->a}, constant(masked->b & right.bits)));
    if ((unsigned)code < FIRST_UNARY) return emit_result(b, binary(b, code, left, right));
    uint32_t first = in_cell(b, left);
    bool unary = left.cell == right.cell && left.bits == right.bits && left.uniform == right.uniform;
    return emit_result(b, (instruction){.op = (uint8_t)code, .a = first, .b = unary ? first : in_cell(b, right)});
}

operand etho_compute_pick(builder *b, operand condition, operand yes, operand no) {
    if (is_constant(condition)) return condition.bits ? yes : no;
    /* The condition is 0 or 1. */
    if (!yes.cell && is_constant(no) && no.bits == 0) return etho_compute(b, OP_MULTIPLY_I, condition, yes);
    instruction pick = binary(b, OP_PICK, yes, no);
    pick.c = in_cell(b, condition);
    return emit_result(b, pick);
}

static uint64_t wide_bits(const operand of[2]) { return (uint64_t)of[1].bits << 32 | of[0].bits; }

void etho_compute_wide(builder *b, op code, const operand left[2], const operand right[2], operand result[2]) {
    if (is_constant(left[0]) && is_constant(left[1]) && is_constant(right[0]) && is_constant(right[1])) {
        uint64_t bits = etho_op_evaluate(code, wide_bits(left), wide_bits(right), 0);
        result[0] = constant((uint32_t)bits);
        result[1] = constant((uint32_t)(bits >> 32));
        return;
    }
    instruction halves[2] = {{.op = (uint8_t)code}, {.op = OP_HIGH}};
    for (int i = 0; i < 2; i++) {
        halves[i].a = in_cell(b, left[i]);
        halves[i].b = left == right ? halves[i].a : in_cell(b, right[i]);
    }
    for (int i = 0; i < 2; i++) result[i] = emit_result(b, halves[i]);
}

static void emit_test_as_branch(builder *b, instruction test, label yes, label no) {
    test.op += FIRST_BRANCH - FIRST_TEST;
    test.d = yes;
    test.c = no;
    emit(b, test);
}

void etho_emit_branch(builder *b, op test, operand left, operand right, label yes, label no) {
    if (is_constant(left) && is_constant(right))
        etho_emit_jump(b, etho_op_evaluate(test, left.bits, right.bits, 0) ? yes : no);
    else
        emit_test_as_branch(b, binary(b, test, left, right), yes, no);
}

/* A truth that the last instructions have just computed is tested directly, and they fall away as unused. */
void etho_emit_branch_on(builder *b, operand truth, label yes, label no) {
    bool inverted = false;
    uint32_t wanted = truth.cell;
    for (uint32_t index = here(b); index > b->last_bound && b->cells.items[wanted].sort == CELL_RESULT; index--) {
        instruction last = b->code.items[index - 1];
        if (!op_computes(last.op) || last.d != wanted) break;
        if (last.op >= FIRST_TEST && last.op < FIRST_BRANCH) {
            emit_test_as_branch(b, last, inverted ? no : yes, inverted ? yes : no);
            return;
        }
        if (last.op != OP_XOR_K || last.b != 1 || last.uniform) break;
        inverted = !inverted;
        wanted = last.a;
    }
    etho_emit_branch(b, OP_EQUAL_I, truth, constant(0), no, yes);
}

/* Points, fields and figures. */
#include "etho/draw.h"
#include "lower/bulk.h"
#include "program/budget.h"

enum { CELLS_FOR_A_UNIT = 1024, SIGHT_COST = 16, SIGHT_CELLS_FOR_A_UNIT = 4 };

static float side_of(const lowering *l, uint32_t axis) {
    return axis ? l->program->space.extent.height : l->program->space.extent.width;
}

/* These two give the same bits as wrap_place and wrap_way in space/plane.h. */
static operand wrap_place(builder *b, operand x, float side) {
    operand turns = etho_compute(b, OP_DIVIDE_F, x, float_constant(side));
    turns = etho_compute(b, OP_FLOOR_F, turns, turns);
    x = etho_compute(b, OP_SUBTRACT_F, x, etho_compute(b, OP_MULTIPLY_F, turns, float_constant(side)));
    operand below = etho_compute(b, OP_LESS_F, x, constant(0));
    operand outside = etho_compute(b, OP_OR, below, etho_compute(b, OP_AT_LEAST_F, x, float_constant(side)));
    return etho_compute(b, OP_AND, x, etho_compute(b, OP_SUBTRACT_I, outside, constant(1)));
}

static operand wrap_way(builder *b, operand way, float side) {
    operand over = etho_compute(b, OP_GREATER_F, way, float_constant(side / 2));
    operand turns = etho_compute(b, OP_SUBTRACT_I, over, etho_compute(b, OP_LESS_F, way, float_constant(-side / 2)));
    turns = etho_compute(b, OP_I_TO_F, turns, turns);
    return etho_compute(b, OP_SUBTRACT_F, way, etho_compute(b, OP_MULTIPLY_F, turns, float_constant(side)));
}

static value lower_point(lowering *l, const expr *of) {
    value point = etho_lower_value(l, of);
    for (uint32_t i = 0; l->program->space.extent.wraps && i < 2; i++)
        point.parts[i] = wrap_place(&l->b, point.parts[i], side_of(l, i));
    return point;
}

value etho_lower_wrapped(lowering *l, const expr *of) { return lower_point(l, of->operands[0]); }

value etho_lower_offset(lowering *l, const expr *of) {
    value from = lower_point(l, of->operands[0]), way = lower_point(l, of->operands[1]);
    for (uint32_t i = 0; i < 2; i++) {
        way.parts[i] = etho_compute(&l->b, OP_SUBTRACT_F, way.parts[i], from.parts[i]);
        if (l->program->space.extent.wraps) way.parts[i] = wrap_way(&l->b, way.parts[i], side_of(l, i));
    }
    return way;
}

/* The field that a value names; or, if only the run can tell, the finest. NULL if there is none. */
static const field *finest_field(const space_plan *in, operand named) {
    if (is_constant(named)) return named.bits - 1 < in->field_count ? &in->fields[named.bits - 1] : NULL;
    const field *finest = NULL;
    for (uint32_t i = 0; i < in->field_count; i++)
        if (!finest || in->fields[i].cell_size < finest->cell_size) finest = &in->fields[i];
    return finest;
}

/* About how many of the field's cells the shortest way crosses on one axis. */
static operand cells_crossed(lowering *l, const field *in, uint32_t axis, operand from, operand to) {
    builder *b = &l->b;
    float side = side_of(l, axis);
    operand way =
        l->program->space.extent.wraps
            ? wrap_way(b, etho_compute(b, OP_SUBTRACT_F, wrap_place(b, to, side), wrap_place(b, from, side)), side)
            : etho_compute(b, OP_SUBTRACT_F, to, from);
    operand cells =
        etho_compute(b, OP_DIVIDE_F, etho_compute(b, OP_AND, way, constant(INT32_MAX)), float_constant(in->cell_size));
    return etho_compute(b, OP_MIN_I, etho_compute(b, OP_F_TO_I, cells, cells), constant(axis ? in->rows : in->columns));
}

/* The length is paid for afterwards, so one line may overdraw the budget; the next thing that costs then faults. */
static void pay_for_sight(lowering *l, source_place source, const value *given) {
    builder *b = &l->b;
    const field *in = finest_field(&l->program->space, given[0].parts[0]);
    if (l->bulk) {
        if (in) l->bulk->code->sight_cells += in->columns + in->rows;
        return;
    }
    etho_spend(l, source, SIGHT_COST);
    if (!in) return;
    operand across = cells_crossed(l, in, 0, given[1].parts[0], given[2].parts[0]);
    operand cells = etho_compute(b, OP_ADD_I, across, cells_crossed(l, in, 1, given[1].parts[1], given[2].parts[1]));
    operand cost = etho_compute(b, OP_MULTIPLY_F, etho_compute(b, OP_I_TO_F, cells, cells),
                                float_constant(1.0f / SIGHT_CELLS_FOR_A_UNIT));
    update(b, column(b, (home){l->program->budget, BUDGET_WORK}, 0), OP_SUBTRACT_I,
           etho_compute(b, OP_F_TO_I, cost, cost));
}

value etho_lower_field(lowering *l, const expr *of) {
    const lowering *asker = l->bulk ? l->bulk->outer : l;
    site_argument *arguments = etho_new_arguments(l, of->count);
    value given[3] = {0};
    if (!arguments) return (value){.type = of->type};
    for (uint32_t i = 0; i < of->count; i++) {
        given[i] = etho_lower_value(l, of->operands[i]);
        arguments[i] = etho_argument_of(l, given[i], of->operands[i]->type);
    }
    if (of->number == READING_CLEAR) pay_for_sight(l, of->source, given);
    site request = {.service = of->form == EXPR_CELL ? SERVE_CELL : SERVE_FIELD,
                    .source = of->source,
                    .aim = asker->drawing || asker->owner->sort == OWNER_WORLD ? AIM_WORLD : AIM_SELF,
                    .arguments = arguments,
                    .argument_count = of->count,
                    .number = of->type.sort == ETHO_INT ? READING_WHOLE : of->number};
    return etho_serve_value(l, &request, of->type, false);
}

void etho_lower_fill(lowering *l, node *of, exits to) {
    fill *made = ARENA_NEW(&l->program->memory, fill, 1);
    bulk_writer *code = ARENA_NEW(l->b.work, bulk_writer, 1);
    if (!made || !code) return;
    made->field = of->variable->field;
    site request = {.service = SERVE_FILL, .source = of->source, .fill = made};
    etho_spend(l, of->source, 1 + field_cells(made->field) / CELLS_FOR_A_UNIT);
    operand salt = etho_draws(of->value) ? etho_draw_bits(l, of->key) : constant(0);
    etho_open_bulk(code, l, &made->code);
    code->fill = of;
    made->result = etho_bulk_result(code, lower_word(&code->inner, of->value));
    site_argument *arguments = etho_close_bulk(code, 1, &request);
    if (!arguments) return;
    arguments[0] = etho_argument_of(l, word_value(ETHO_INT, salt), plain_type(ETHO_INT));
    etho_emit_site(&l->b, &request);
    etho_emit_jump(&l->b, to.success);
}

void etho_lower_figure(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    operand words[DRAW_WORDS] = {0};
    for (uint32_t word = DRAW_COLOUR; word <= DRAW_ALPHA; word++) words[word] = float_constant(1);
    if (of->number == ETHO_DRAW_FIELD) words[DRAW_HIGH] = float_constant(1);
    for (uint32_t i = 0; i < of->argument_count; i++) {
        const node_argument *given = &of->arguments[i];
        value part = etho_lower_value(l, given->value);
        for (uint32_t word = 0; word < sort_words(given->value->type.sort); word++)
            words[given->field + word] = part.parts[word];
    }
    site request = {.service = SERVE_DRAW, .source = of->source, .number = of->number};
    if (of->value) etho_lower_pieces(l, of->value, &request);
    home block = etho_take_scratch(b, DRAW_WORDS);
    for (uint32_t word = 0; word < DRAW_WORDS; word++) etho_emit_move(b, column(b, block, word), words[word]);
    request.result = etho_place_of(b, block);
    etho_emit_queued(l, &request);
    etho_emit_jump(b, to.success);
}

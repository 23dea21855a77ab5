/* Random draws. Each is a hash of the seed, the tick, the agent's id, the place, and the place's count of draws. */
#include "lower/lowering.h"

#include "base/hash.h"

static operand keyed(uint32_t which, uint32_t key) { return (operand){.bits = key, .uniform = which}; }

/* Most places can draw only once a tick, and need no count. */
static operand stream_of(lowering *l, uint64_t key) {
    builder *b = &l->b;
    operand stream = etho_compute(b, OP_MIX, etho_cell_at(b, (place){SPACE_ID, 0}), keyed(UNIFORM_DRAW, (uint32_t)key));
    if (!l->owner || !(l->repeats || *etho_number_for(b->work, &l->draw_uses, key) > 1)) return stream;
    uint32_t *word = etho_number_for(b->work, &l->draw_counters, key);
    if (!*word) *word = 1 + etho_tick_word(l).word;
    operand count = column(b, (home){l->owner, *word - 1}, 0);
    stream = etho_compute(b, OP_ADD_I, stream, count);
    update(b, count, OP_ADD_I, constant(0x9E3779B9u));
    return stream;
}

static operand draw(lowering *l, op last_step, operand stream, uint64_t key, uint32_t part) {
    return etho_compute(&l->b, last_step, stream, keyed(UNIFORM_DRAW_HIGH, (uint32_t)hash_add(key, part)));
}

operand etho_draw_bits(lowering *l, uint64_t key) { return draw(l, OP_MIX, stream_of(l, key), key, 0); }
operand etho_draw_unit(lowering *l, uint64_t key) { return draw(l, OP_MIX_UNIT, stream_of(l, key), key, 0); }

static value draw_int(lowering *l, uint64_t key, operand one_end, operand other_end) {
    builder *b = &l->b;
    operand low = etho_compute(b, OP_MIN_I, one_end, other_end), high = etho_compute(b, OP_MAX_I, one_end, other_end);
    operand span = etho_compute(b, OP_ADD_I, etho_compute(b, OP_SUBTRACT_I, high, low), constant(1));
    operand offset = etho_compute(b, OP_SCALE_BITS, etho_draw_bits(l, key), span);
    return word_value(ETHO_INT, etho_compute(b, OP_ADD_I, offset, low));
}

value etho_lower_draw(lowering *l, const expr *of, const value *operands) {
    if (of->function == FN_RANDOM_INT) return draw_int(l, of->key, operands[0].parts[0], operands[1].parts[0]);
    bool wide = of->type.sort == ETHO_DOUBLE;
    value unit = {.type = wide ? plain_type(ETHO_FLOAT) : of->type};
    operand stream = stream_of(l, of->key);
    for (uint32_t i = 0; i < sort_words(unit.type.sort); i++) unit.parts[i] = draw(l, OP_MIX_UNIT, stream, of->key, i);
    unit = etho_convert(l, unit, of->type.sort);
    return of->count ? etho_apply(l, FN_LERP, (value[]){operands[0], operands[1], unit}, of->source) : unit;
}

bool etho_draws(const expr *of) {
    if (of->form == EXPR_APPLY && of->function >= FN_RANDOM) return true;
    for (uint32_t i = 0; i < of->count; i++)
        if (etho_draws(of->operands[i])) return true;
    return false;
}

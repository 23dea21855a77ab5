#include "program/ops.h"

/* clang-format off */
#define EVALUATE_WORD(name, ...) case OP_##name: return op_##name((uint32_t)a, (uint32_t)b, c);
#define EVALUATE_GENERAL(name, ...) \
    case OP_##name: return op_##name((uint32_t)a, (uint32_t)b, (uint32_t)(a >> 32), (uint32_t)(b >> 32));
#define COST(name, out, in, cost, meaning) [OP_##name] = (cost),

uint64_t etho_op_evaluate(op code, uint64_t a, uint64_t b, uint32_t c) {
    switch (code) {
    PAIRED_OPS(EVALUATE_WORD)
    UNARY_OPS(EVALUATE_WORD)
    GENERAL_OPS(EVALUATE_GENERAL)
    WIDE_OPS(EVALUATE_GENERAL)
    default: return 0;
    }
}

uint32_t etho_op_cost(op code) {
    static const uint8_t costs[OP_COUNT] = {
        PAIRED_OPS(COST) UNARY_OPS(COST) GENERAL_OPS(COST) WIDE_OPS(COST)};
    return costs[code - op_has_constant(code)];
}
/* clang-format on */

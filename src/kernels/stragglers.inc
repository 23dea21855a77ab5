/* Rows that are scattered over many instructions, a few at each. They are grouped by the operation that they need
 * next, wherever it stands, so each loop does one thing and no branch depends on a row. */

/* By address, since a compiler would turn a choice back into a branch. */
MATHS_INLINE uint32_t target_of(const instruction *branch, size_t passed) {
    uint32_t target;
    size_t field = offsetof(instruction, c) - passed * (offsetof(instruction, c) - offsetof(instruction, d));
    memcpy(&target, (const char *)branch + field, sizeof target);
    return target;
}

MATHS_INLINE unsigned move_on(straggler **queues, straggler *it, const instruction *to) {
    unsigned code = to->op;
    it->at = to;
    it->next = queues[code];
    queues[code] = it;
    return code;
}

#define EACH_STRAGGLER(label, step)                         \
    case OP_##label:                                        \
        for (straggler *it = first, *next; it; it = next) { \
            const instruction *at = it->at;                 \
            size_t row = it->row;                           \
            next = it->next;                                \
            step;                                           \
            pending |= queue_bit(move_on(queues, it, at));  \
        }                                                   \
        break;
#define STRAGGLER_STEP(label, name, right) EACH_STRAGGLER(label, CELL(d) = op_##name(CELL(a), right, CELL(c)); at++)
#define STRAGGLER_BINARY(name, ...) STRAGGLER_STEP(name, name, CELL(b)) STRAGGLER_STEP(name##_K, name, CONSTANT)
#define STRAGGLER_UNARY(name, ...) STRAGGLER_STEP(name, name, 0)
#define STRAGGLER_BRANCH(label, name, right) \
    EACH_STRAGGLER(label, at = code + target_of(at, op_##name(CELL(a), right, 0)))
#define STRAGGLER_BRANCHES(name, ...) \
    STRAGGLER_BRANCH(IF_##name, name, CELL(b)) STRAGGLER_BRANCH(IF_##name##_K, name, CONSTANT)

static const instruction *general_step(const bound_code *bound, const instruction *at, size_t row) {
    uint32_t *io[IO_COUNT];
    gather_operands(at, bound->cells, io);
    KERNEL_SET.ops[at->op].general(io, row, row + 1);
    return at + 1 + op_is_wide(at->op);
}

static const instruction *other_step(const bound_code *bound, const instruction *at, uint16_t row) {
    if (at->op == OP_JUMP) return bound->code + at->d;
    if (at->op != OP_SERVE) return general_step(bound, at, row);
    bound->runner->serve(bound->runner, bound->sites[at->d], &row, 1);
    return at + 1;
}

/* NOLINTNEXTLINE(readability-function-size): a case for each operation */
static uint64_t advance_stragglers(const bound_code *bound, straggler **queues, uint64_t pending, straggler *first) {
    const instruction *code = bound->code;
    uint32_t *const *cells = bound->cells;
    const uint32_t *uniforms = bound->uniforms;
    /* clang-format off */
    switch (first->at->op) {
        PAIRED_OPS(STRAGGLER_BINARY)
        TEST_OPS(STRAGGLER_BRANCHES)
        UNARY_OPS(STRAGGLER_UNARY)
    case OP_END: break;
    default:
        EACH_STRAGGLER(JUMP, at = other_step(bound, at, (uint16_t)row))
    }
    /* clang-format on */
    return pending;
}

/* Takes the operations in turn, and stays with one while rows come back to it, as they do among guards. */
static void finish_stragglers(const bound_code *bound, straggler **queues, uint64_t pending) {
    for (uint64_t ahead = pending; pending; ahead &= pending) {
        if (!ahead) ahead = pending;
        uint32_t bit = lowest_bit(ahead);
        ahead = ~(uint64_t)0 << bit;
        pending &= ~((uint64_t)1 << bit);
        for (uint32_t code = bit; code < OP_COUNT; code += 64) {
            straggler *first = queues[code];
            queues[code] = NULL;
            if (first) pending = advance_stragglers(bound, queues, pending, first);
        }
    }
}

/* Plays a tape: for each group of steps, one loop that does one operation. */

#define EACH_STEP(label, result)                                      \
    case OP_##label:                                                  \
        for (; at < end; at++) registers[at->d] = (uint32_t)(result); \
        break;
#define TAPE_WORD(label, name, right) EACH_STEP(label, op_##name(registers[at->a], right, registers[at->c]))
#define TAPE_PAIR(name, ...) TAPE_WORD(name, name, registers[at->b]) TAPE_WORD(name##_K, name, CONSTANT)
#define TAPE_UNARY(name, ...) TAPE_WORD(name, name, 0)
#define TAPE_GENERAL(name, ...) EACH_STEP(name, op_##name(registers[at->a], registers[at->b], 0, 0))

/* NOLINTNEXTLINE(readability-function-size): a case for each operation */
static void play_tape(const tape_group *groups, uint32_t group_count, const tape_step *at, uint32_t *registers,
                      const uint32_t *uniforms) {
    for (const tape_group *group = groups; group < groups + group_count; group++) {
        const tape_step *end = at + group->count;
        /* clang-format off */
        switch (group->op) {
            PAIRED_OPS(TAPE_PAIR)
            UNARY_OPS(TAPE_UNARY)
            GENERAL_OPS(TAPE_GENERAL)
        default: break;
        }
        /* clang-format on */
    }
}

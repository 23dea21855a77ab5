/* One row at a time: for sets so small that a kernel's set-up would cost more than its work. */

#define CELL(field) cells[at->field][row]
#define CONSTANT (at->b + uniforms[at->uniform])

/* Where the compiler allows it each operation has its own jump, which processors predict far better than a shared one.
 */
#ifdef __GNUC__
#define ON(name) on_##name:
#define DISPATCH goto *targets[at->op]
#define TARGET(name, ...) [OP_##name] = &&on_##name,
#define TARGET_PAIR(name, ...) TARGET(name, 0) TARGET(name##_K, 0)
#define BRANCH_TARGETS(name, ...) TARGET_PAIR(IF_##name, 0)
#else
#define ON(name) case OP_##name:
#define DISPATCH goto dispatch
#endif

#define STEP(label, name, right)                            \
    ON(label) CELL(d) = op_##name(CELL(a), right, CELL(c)); \
    at++;                                                   \
    DISPATCH;
#define BINARY_STEPS(name, ...) STEP(name, name, CELL(b)) STEP(name##_K, name, CONSTANT)
#define UNARY_STEP(name, ...) STEP(name, name, 0)
#define BRANCH(label, name, right)                \
    ON(label) if (op_##name(CELL(a), right, 0)) { \
        at = code + at->d;                        \
        DISPATCH;                                 \
    }                                             \
    at = code + at->c;                            \
    DISPATCH;
#define BRANCHES(name, ...) BRANCH(IF_##name, name, CELL(b)) BRANCH(IF_##name##_K, name, CONSTANT)
#define GENERAL_STEP(name, ...)                                     \
    ON(name) CELL(d) = (uint32_t)op_##name(CELL(a), CELL(b), 0, 0); \
    at++;                                                           \
    DISPATCH;
#define WIDE_STEP(name, ...)                                                               \
    ON(name) wide = op_##name(CELL(a), CELL(b), cells[at[1].a][row], cells[at[1].b][row]); \
    goto store_wide;

/* NOLINTNEXTLINE(readability-function-size): a case for each operation */
static void interpret(const bound_code *bound, uint32_t start, const uint16_t *rows, uint32_t count) {
    const instruction *code = bound->code, *at = code + start;
    uint32_t *const *cells = bound->cells;
    const uint32_t *uniforms = bound->uniforms;
    size_t row = *rows;
    uint64_t wide;

    /* clang-format off */
#ifdef __GNUC__
    static const void *const targets[OP_COUNT] = {
        PAIRED_OPS(TARGET_PAIR) TEST_OPS(BRANCH_TARGETS) UNARY_OPS(TARGET) GENERAL_OPS(TARGET)
        WIDE_OPS(TARGET) TARGET(JUMP, 0) TARGET(SERVE, 0) TARGET(END, 0)};
    DISPATCH;
#else
dispatch:
    switch (at->op)
#endif
    {
        PAIRED_OPS(BINARY_STEPS)
        TEST_OPS(BRANCHES)
        UNARY_OPS(UNARY_STEP)
        GENERAL_OPS(GENERAL_STEP)
        WIDE_OPS(WIDE_STEP)
    store_wide:
        CELL(d) = (uint32_t)wide;
        cells[at[1].d][row] = (uint32_t)(wide >> 32);
        at += 2;
        DISPATCH;
    ON(JUMP)
        at = code + at->d;
        DISPATCH;
    ON(SERVE)
        bound->runner->serve(bound->runner, bound->sites[at->d], rows, 1);
        at++;
        DISPATCH;
    ON(END)
        if (--count == 0) return;
        row = *++rows;
        at = code + start;
        DISPATCH;
    }
    /* clang-format on */
}

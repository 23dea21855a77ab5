/* Lowering writes each node on its own, with jumps and stores for every case. This drops those that cannot matter. */
#include "lower/finish.h"

#include <string.h>

/* How far the local searches look, which keeps the whole linear. */
enum { SEARCH_STEPS = 32 };

typedef struct simplifier {
    builder *b;
    instruction *code;
    uint32_t length;
    label *entries;
    size_t entry_count;
    uint32_t *work;  /* A number for each instruction, for whichever pass needs it. */
    uint32_t *reads; /* Of each cell. */
} simplifier;

static uint32_t targets_of(instruction *at, uint32_t *fields[2]) {
    fields[0] = &at->d;
    fields[1] = &at->c;
    return op_branches(at->op) ? 2 : at->op == OP_JUMP;
}

static void map_targets(simplifier *s, const uint32_t *map) {
    uint32_t *fields[2];
    for (uint32_t index = 0; index < s->length; index++)
        for (uint32_t i = targets_of(&s->code[index], fields); i--;) *fields[i] = map[*fields[i]];
    for (size_t i = 0; i < s->entry_count; i++) s->entries[i] = map[s->entries[i]];
}

/* Aims every jump at the first instruction that does something. */
static void thread_jumps(simplifier *s) {
    uint32_t *lands = s->work;
    for (uint32_t index = s->length; index--;) {
        instruction *at = &s->code[index];
        if (op_branches(at->op) && at->d > index && at->c > index && lands[at->d] == lands[at->c]) at->op = OP_JUMP;
        if (at->op == OP_DROPPED)
            lands[index] = lands[index + 1];
        else if (at->op == OP_JUMP)
            lands[index] = at->d > index ? lands[at->d] : at->d;
        else
            lands[index] = at->op == OP_END ? s->length - 1 : index;
    }
    /* Jumps back were not followed above. */
    for (uint32_t index = 0; index < s->length; index++)
        if (lands[index] < index) lands[index] = lands[lands[index]];
    for (uint32_t index = 0; index < s->length; index++) lands[index] = lands[lands[index]];
    map_targets(s, lands);
}

static void reach(simplifier *s, uint32_t index, uint32_t *stack_top) {
    if (s->code[index].flags) return;
    s->code[index].flags = 1;
    s->work[(*stack_top)++] = index;
}

static void drop_unreachable(simplifier *s) {
    uint32_t top = 0, *fields[2];
    reach(s, s->length - 1, &top);
    for (size_t i = 0; i < s->entry_count; i++) reach(s, s->entries[i], &top);
    while (top) {
        uint32_t index = s->work[--top];
        for (uint32_t i = targets_of(&s->code[index], fields); i--;) reach(s, *fields[i], &top);
        if (op_falls_through(s->code[index].op)) reach(s, index + 1, &top);
    }
    for (uint32_t index = 0; index < s->length; index++) {
        if (!s->code[index].flags) s->code[index].op = OP_DROPPED;
        s->code[index].flags = 0;
    }
}

static bool reads_cell(instruction *at, uint32_t wanted) {
    uint32_t *fields[3];
    for (uint32_t i = etho_cells_read(at, fields); i--;)
        if (*fields[i] == wanted) return true;
    return false;
}

static bool always_overwritten(const simplifier *s, uint32_t index, uint32_t stored, int *steps) {
    while (--*steps > 0) {
        instruction *at = &s->code[index];
        if (at->op == OP_END || at->op == OP_SERVE || reads_cell(at, stored)) return false;
        if (op_computes(at->op) && at->d == stored) return true;
        if (op_branches(at->op) && !always_overwritten(s, at->c, stored, steps)) return false;
        index = op_falls_through(at->op) ? index + 1 : at->d;
    }
    return false;
}

/* Mostly these clear a position that the next node sets again. */
static void drop_dead_stores(simplifier *s) {
    for (uint32_t index = 0; index < s->length; index++) {
        instruction *at = &s->code[index];
        int steps = 2 * SEARCH_STEPS;
        if (at->op == OP_MOVE_K && s->b->cells.items[at->d].sort != CELL_RESULT &&
            always_overwritten(s, index + 1, at->d, &steps))
            at->op = OP_DROPPED;
    }
}

static void count_reads(simplifier *s, instruction *at, uint32_t change) {
    uint32_t *fields[3];
    for (uint32_t i = etho_cells_read(at, fields); i--;) s->reads[*fields[i]] += change;
}

static bool is_unused(const simplifier *s, const instruction *at) {
    return s->b->cells.items[at->d].sort != CELL_COLUMN && s->reads[at->d] == 0;
}

static void count_all_reads(simplifier *s) {
    memset(s->reads, 0, s->b->cells.count * sizeof *s->reads);
    for (uint32_t index = 0; index < s->length; index++) count_reads(s, &s->code[index], 1);
}

static void drop_unused_results(simplifier *s) {
    count_all_reads(s);
    for (uint32_t index = s->length; index--;) {
        instruction *at = &s->code[index];
        if (!op_computes(at->op) || at->op == OP_HIGH || !is_unused(s, at)) continue;
        bool wide = op_is_wide(at->op);
        if (wide && !is_unused(s, at + 1)) continue;
        for (int half = 0; half <= (int)wide; half++) {
            count_reads(s, at + half, UINT32_MAX);
            at[half].op = OP_DROPPED;
        }
    }
}

static void drop_needless_jumps(simplifier *s) {
    uint32_t next = s->length - 1;
    for (uint32_t index = next; index--;) {
        instruction *at = &s->code[index];
        if (at->op == OP_JUMP && at->d == next)
            at->op = OP_DROPPED;
        else if (at->op == OP_JUMP && s->code[at->d].op == OP_END)
            at->op = OP_END;
        if (at->op != OP_DROPPED) next = index;
    }
}

static void mark_runs(simplifier *s) {
    uint32_t *fields[2];
    for (size_t i = 0; i < s->entry_count; i++) s->code[s->entries[i]].flags = STARTS_RUN;
    for (uint32_t index = 0; index < s->length; index++)
        for (uint32_t i = targets_of(&s->code[index], fields); i--;) s->code[*fields[i]].flags = STARTS_RUN;
    bool starts = true;
    for (uint32_t index = 0; index < s->length; index++) {
        instruction *at = &s->code[index];
        starts |= at->flags;
        if (at->op == OP_DROPPED) continue;
        at->flags = starts || at->op > OP_HIGH ? STARTS_RUN : 0;
        starts = !op_computes(at->op);
    }
}

/* The instruction a little before `user`, in the same run, whose result nothing else reads. */
static instruction *sole_source(const simplifier *s, instruction *user, uint32_t read, uint32_t reads) {
    const cell *result = &s->b->cells.items[read];
    instruction *source = &s->code[result->first];
    if (result->sort != CELL_RESULT || s->reads[read] != reads || user - source > (ptrdiff_t)4 * SEARCH_STEPS)
        return NULL;
    if (!op_computes(source->op) || source->d != read) return NULL;
    for (const instruction *between = user; between > source; between--)
        if (between->flags) return NULL;
    return source;
}

/* Lets an operation write straight to where its result is moved, if nothing between them minds. */
static void merge_move(simplifier *s, instruction *move) {
    instruction *source = sole_source(s, move, move->b, 1);
    if (!source) return;
    for (instruction *between = source + 1; between < move; between++)
        if (between->op != OP_DROPPED && (between->d == move->d || reads_cell(between, move->d))) return;
    cell *target = &s->b->cells.items[move->d];
    target->first = MIN(target->first, (uint32_t)(source - s->code));
    source->d = move->d;
    move->op = OP_DROPPED;
}

/* Makes `user` do the work of an operation of the sort `wanted` too, as `fused`, with `other` as its third operand. */
static bool fuse(simplifier *s, instruction *user, instruction *source, op wanted, op fused, uint32_t other) {
    if (!source || source->op - op_has_constant(source->op) != (int)wanted) return false;
    for (instruction *between = source + 1; between < user; between++)
        if (between->op != OP_DROPPED && reads_cell(source, between->d)) return false;
    uint32_t *fields[3];
    for (uint32_t i = etho_cells_read(source, fields); i--;) {
        cell *read = &s->b->cells.items[*fields[i]];
        read->last = MAX(read->last, (uint32_t)(user - s->code));
    }
    *user = (instruction){
        (uint8_t)(fused + source->op - wanted), user->flags, source->uniform, user->d, source->a, source->b, other};
    source->op = OP_DROPPED;
    return true;
}

/* A fused operation gives the same bits, and saves a pass over the rows. */
static void fuse_with_source(simplifier *s, instruction *at) {
    if (at->op == OP_FRACT_F) fuse(s, at, sole_source(s, at, at->a, 2), OP_ADD_F, OP_WRAP_SUM_F, 0);
    if (at->op == OP_ADD_F && !fuse(s, at, sole_source(s, at, at->b, 1), OP_MULTIPLY_F, OP_MULTIPLY_ADD_F, at->a))
        fuse(s, at, sole_source(s, at, at->a, 1), OP_MULTIPLY_F, OP_MULTIPLY_ADD_F, at->b);
}

bool etho_simplify(builder *b, label *entries, size_t entry_count) {
    etho_emit_end(b);
    simplifier s = {b, b->code.items, (uint32_t)b->code.count, entries, entry_count, NULL, NULL};
    s.work = ARENA_NEW(b->work, uint32_t, s.length);
    s.reads = ARENA_NEW(b->work, uint32_t, b->cells.count);
    if (b->work->failed) return false;
    map_targets(&s, b->labels.items);
    thread_jumps(&s);
    drop_unreachable(&s);
    drop_dead_stores(&s);
    thread_jumps(&s);
    drop_unused_results(&s);
    thread_jumps(&s);
    drop_unreachable(&s);
    drop_needless_jumps(&s);
    if (!etho_reuse_results(b, entries, entry_count)) return false;
    drop_unused_results(&s);
    mark_runs(&s);
    for (instruction *at = s.code; at < s.code + s.length; at++) {
        if (at->op == OP_MOVE)
            merge_move(&s, at);
        else
            fuse_with_source(&s, at);
    }
    mark_runs(&s); /* A run's first instruction may have been fused away. */
    return true;
}

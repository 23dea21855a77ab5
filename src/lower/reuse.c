/* Uses an earlier result in place of computing it again, and an original in place of its copy. Expanded funcs and
 * `live` arguments repeat themselves often, and begin by copying. */
#include "lower/finish.h"

#include "base/hash.h"

enum { REMEMBERED = 512 };

typedef struct reuser {
    builder *b;
    uint32_t *ways_in;            /* For each instruction. */
    uint32_t *stand_ins, *writes; /* For each cell: the earlier result that it equals; 1 + where it was last written. */
    uint32_t stretch;             /* Whoever reaches the instruction at hand has passed all those from here on. */
    uint32_t recent[REMEMBERED];  /* Instructions, by hash. */
} reuser;

static void count_ways_in(reuser *it, const label *entries, size_t entry_count) {
    for (size_t i = 0; i < entry_count; i++) it->ways_in[entries[i]] += 2;
    for (uint32_t index = 0; index < it->b->code.count; index++) {
        const instruction *at = &it->b->code.items[index];
        if (op_branches(at->op)) it->ways_in[at->c]++;
        if (op_branches(at->op) || at->op == OP_JUMP) it->ways_in[at->d]++;
    }
}

static bool is_repeated_by(const reuser *it, uint32_t index, instruction *later) {
    instruction *earlier = &it->b->code.items[index];
    uint32_t *fields[3];
    if (index < it->stretch || earlier == later || it->b->cells.items[earlier->d].sort != CELL_RESULT) return false;
    if (earlier->op != later->op || earlier->uniform != later->uniform || earlier->a != later->a ||
        earlier->b != later->b || earlier->c != later->c)
        return false;
    for (uint32_t i = etho_cells_read(later, fields); i--;)
        if (it->writes[*fields[i]] > index) return false;
    return true;
}

static void reuse_or_remember(reuser *it, uint32_t index) {
    instruction *at = &it->b->code.items[index];
    cell *cells = it->b->cells.items;
    if (cells[at->d].sort != CELL_RESULT || at->op >= FIRST_WIDE) return;
    uint32_t *recent = &it->recent[hash_add((uint64_t)at->a << 32 | at->b, (uint64_t)at->c << 8 | at->op) % REMEMBERED];
    if (!op_computes(it->b->code.items[*recent].op) || !is_repeated_by(it, *recent, at)) {
        *recent = index;
        return;
    }
    uint32_t earlier = it->stand_ins[at->d] = it->b->code.items[*recent].d;
    cells[earlier].last = MAX(cells[earlier].last, cells[at->d].last);
    at->op = OP_DROPPED;
}

/* The cell of which the one read at `index` is a copy, if neither can have changed since; else that one. */
static uint32_t original_of(const reuser *it, uint32_t read, uint32_t index) {
    cell *cells = it->b->cells.items;
    if (cells[read].sort != CELL_RESULT || it->writes[read] <= it->stretch) return read;
    const instruction *copy = &it->b->code.items[it->writes[read] - 1];
    if (copy->op != OP_MOVE || it->writes[copy->b] >= it->writes[read]) return read;
    cells[copy->b].last = MAX(cells[copy->b].last, index);
    return copy->b;
}

bool etho_reuse_results(builder *b, const label *entries, size_t entry_count) {
    reuser it = {.b = b, .ways_in = ARENA_NEW(b->work, uint32_t, b->code.count)};
    it.stand_ins = ARENA_NEW(b->work, uint32_t, b->cells.count);
    it.writes = ARENA_NEW(b->work, uint32_t, b->cells.count);
    if (b->work->failed) return false;
    count_ways_in(&it, entries, entry_count);
    instruction last = {.op = OP_END};
    for (uint32_t index = 0, *fields[3]; index < b->code.count; index++) {
        instruction *at = &b->code.items[index];
        bool only_from_last = op_branches(last.op) && (last.d == index || last.c == index) && it.ways_in[index] == 1;
        if (last.op == OP_SERVE || (it.ways_in[index] && !only_from_last)) it.stretch = index;
        if (at->op == OP_DROPPED) continue;
        last = *at;
        for (uint32_t i = etho_cells_read(at, fields); i--;)
            *fields[i] = original_of(&it, it.stand_ins[*fields[i]] ? it.stand_ins[*fields[i]] : *fields[i], index);
        if (!op_computes(at->op)) continue;
        reuse_or_remember(&it, index);
        it.writes[at->d] = index + 1;
    }
    return true;
}

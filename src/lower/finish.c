/* Gives cells their places, and copies a routine into its program. */
#include "lower/finish.h"

#include <stdlib.h>

typedef struct cell_plan {
    uint32_t run;    /* 1 + the run that last mentioned it; 0 if none does. */
    bool shared;     /* It is needed outside one run. */
    uint32_t number; /* Among the local cells, the other temporaries, or the columns. */
    uint32_t next_start, next_end;
} cell_plan;

typedef struct pool {
    ARRAY(uint32_t) free;
    uint32_t size;
} pool;

typedef struct finisher {
    builder *b;
    cell_plan *plans;
    pool locals, temps;
    uint32_t column_count;
} finisher;

static uint32_t cells_named(instruction *at, uint32_t *fields[4]) {
    uint32_t count = etho_cells_read(at, fields);
    if (op_computes(at->op)) fields[count++] = &at->d;
    return count;
}

static bool is_local(const finisher *f, uint32_t index) {
    return f->b->cells.items[index].sort == CELL_RESULT && !f->plans[index].shared;
}

static void find_local_cells(finisher *f) {
    uint32_t run = 0, *fields[4];
    for (size_t index = 0; index < f->b->code.count; index++) {
        instruction *at = &f->b->code.items[index];
        run += at->op != OP_DROPPED && at->flags;
        for (uint32_t i = cells_named(at, fields); i--;) {
            cell_plan *plan = &f->plans[*fields[i]];
            plan->shared |= plan->run && plan->run != run;
            plan->run = run;
        }
    }
}

/* Packing pays for each column that it gathers or scatters, and saves on every operation. Returns the run's end. */
static instruction *choose_packing(finisher *f, instruction *first) {
    uint32_t direct = 0, packed = 0, *fields[4];
    instruction *at = first;
    for (; at == first || at->op == OP_DROPPED || (op_computes(at->op) && !at->flags); at++) {
        if (at->op == OP_DROPPED || at->op == OP_HIGH) continue;
        direct += 4 * etho_op_cost(at->op);
        packed += 1;
        for (uint32_t i = cells_named(at, fields); i--;) packed += is_local(f, *fields[i]) ? 0 : 2;
    }
    if (direct <= packed + 8) return at;
    first->flags |= PACKS_RUN;
    /* A list is split by row, so the branch cannot read what lies packed. */
    if (!at->flags)
        for (uint32_t i = cells_named(at, fields); i--;) f->plans[*fields[i]].shared = true;
    return at;
}

static int by_place(const void *left, const void *right) {
    place one = (*(const cell *const *)left)->at, other = (*(const cell *const *)right)->at;
    if (one.space != other.space) return one.space < other.space ? -1 : 1;
    return (one.word > other.word) - (one.word < other.word);
}

/* In the order of their places, so that those of one segment can be handled together. */
static void number_columns(finisher *f) {
    const cell *cells = f->b->cells.items, **sorted = ARENA_NEW(f->b->work, const cell *, f->b->cells.count);
    if (!sorted) return;
    for (uint32_t index = 1; index < f->b->cells.count; index++)
        if (f->plans[index].run && cells[index].sort == CELL_COLUMN) sorted[f->column_count++] = &cells[index];
    qsort((void *)sorted, f->column_count, sizeof(const cell *), by_place);
    for (uint32_t i = 0; i < f->column_count; i++) f->plans[sorted[i] - cells].number = i;
}

static pool *pool_of(finisher *f, uint32_t index) { return is_local(f, index) ? &f->locals : &f->temps; }

/* Temporaries share words wherever their stretches of code do not overlap. */
static void number_temporaries(finisher *f) {
    builder *b = f->b;
    uint32_t *starts = ARENA_NEW(b->work, uint32_t, b->code.count + 1),
             *ends = ARENA_NEW(b->work, uint32_t, b->code.count + 2);
    if (!starts || !ends) return;
    for (uint32_t index = 1; index < b->cells.count; index++) {
        const cell *of = &b->cells.items[index];
        cell_plan *plan = &f->plans[index];
        if (!plan->run || of->sort == CELL_COLUMN) continue;
        uint32_t last = MAX(of->last, of->first + 1);
        plan->next_start = starts[of->first];
        plan->next_end = ends[last];
        starts[of->first] = ends[last] = index;
    }
    for (size_t at = 0; at <= b->code.count; at++) {
        for (uint32_t index = ends[at]; index; index = f->plans[index].next_end)
            (void)ARENA_PUSH(b->work, pool_of(f, index)->free, f->plans[index].number);
        for (uint32_t index = starts[at]; index; index = f->plans[index].next_start) {
            pool *from = pool_of(f, index);
            f->plans[index].number = from->free.count ? from->free.items[--from->free.count] : from->size++;
        }
    }
}

static uint32_t final_cell(const finisher *f, uint32_t index) {
    uint32_t number = f->plans[index].number;
    if (f->b->cells.items[index].sort == CELL_COLUMN) return f->locals.size + f->temps.size + number;
    return is_local(f, index) ? number : f->locals.size + number;
}

static bool copy_cells(const finisher *f, arena *memory, routine *into) {
    uint32_t temporaries = f->locals.size + f->temps.size;
    into->local_count = f->locals.size;
    into->cell_count = temporaries + f->column_count;
    place *cells = ARENA_NEW(memory, place, into->cell_count);
    if (!cells) return false;
    for (uint32_t i = 0; i < temporaries; i++) cells[i] = (place){SPACE_SCRATCH, f->b->scratch_high + i};
    for (uint32_t index = 1; index < f->b->cells.count; index++)
        if (f->plans[index].run && f->b->cells.items[index].sort == CELL_COLUMN)
            cells[final_cell(f, index)] = f->b->cells.items[index].at;
    into->cells = cells;
    return true;
}

static bool copy_code(const finisher *f, arena *memory, routine *into, label *entries, size_t entry_count) {
    builder *b = f->b;
    uint32_t *moved = ARENA_NEW(b->work, uint32_t, b->code.count), *fields[4];
    if (!moved) return false;
    for (size_t index = 0; index < b->code.count; index++) {
        moved[index] = into->length;
        into->length += b->code.items[index].op != OP_DROPPED;
    }
    instruction *code = ARENA_NEW(memory, instruction, into->length);
    if (!code) return false;
    for (size_t index = 0; index < b->code.count; index++) {
        instruction at = b->code.items[index];
        if (at.op == OP_DROPPED) continue;
        for (uint32_t i = cells_named(&at, fields); i--;) *fields[i] = final_cell(f, *fields[i]);
        /* Kernels expect a cell for every operand, used or not. */
        if (at.op == OP_MOVE || at.op == OP_MOVE_K) at.a = at.op == OP_MOVE ? at.b : at.d;
        if (op_computes(at.op) && !op_is_ternary(at.op)) at.c = at.a;
        if (op_branches(at.op)) at.c = moved[at.c];
        if (op_branches(at.op) || at.op == OP_JUMP) at.d = moved[at.d];
        code[moved[index]] = at;
    }
    for (size_t i = 0; i < entry_count; i++) entries[i] = moved[entries[i]];
    into->code = code;
    into->entries = etho_arena_copy(memory, entries, entry_count * sizeof *entries);
    into->entry_count = (uint32_t)entry_count;
    return into->entries != NULL;
}

static bool copy_sites(const builder *b, etho_program *program, routine *into) {
    site *sites = etho_arena_copy(&program->memory, b->sites.items, b->sites.count * sizeof *sites);
    into->sites = ARENA_NEW(&program->memory, const site *, b->sites.count);
    if (!sites || !into->sites) return false;
    into->site_count = (uint32_t)b->sites.count;
    for (size_t i = 0; i < b->sites.count; i++) {
        into->sites[i] = &sites[i];
        into->calls_host |= sites[i].service == SERVE_HOST;
        if (!ARENA_PUSH(&program->memory, program->sites, &sites[i])) return false;
    }
    return true;
}

routine *etho_finish_routine(builder *b, etho_program *program, label *entries, size_t entry_count) {
    if (!etho_simplify(b, entries, entry_count)) return NULL;
    finisher f = {.b = b, .plans = ARENA_NEW(b->work, cell_plan, b->cells.count)};
    routine *made = ARENA_NEW(&program->memory, routine, 1);
    if (!f.plans || !made) return NULL;
    find_local_cells(&f);
    for (instruction *at = b->code.items; at < b->code.items + b->code.count;)
        at = op_computes(at->op) ? choose_packing(&f, at) : at + 1;
    number_temporaries(&f);
    number_columns(&f);
    made->owners =
        etho_arena_copy(&program->memory, (const void *)b->owners.items, b->owners.count * ITEM_SIZE(b->owners));
    made->owner_count = (uint32_t)b->owners.count;
    if (b->work->failed || !made->owners || !copy_cells(&f, &program->memory, made) ||
        !copy_code(&f, &program->memory, made, entries, entry_count) || !copy_sites(b, program, made))
        return NULL;

    routine_needs *needs = &program->needs;
    needs->scratch_words = MAX(needs->scratch_words, b->scratch_high + f.locals.size + f.temps.size);
    needs->cells = MAX(needs->cells, made->cell_count);
    needs->spaces = MAX(needs->spaces, SPACE_OWNERS + made->owner_count);
    return made;
}

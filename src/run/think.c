/* Steps 2 and 3 of a tick: each window runs all its members while it is in cache. */
#include "run/budget.h"
#include "run/world.h"

enum {
    WORK_FOR_THREADS = 1 << 16, /* Rows times instructions, below which waking threads costs more than it gains. */
    LONG_ROUTINE = 256,         /* Agents seldom run more of one in a tick. */
    TABLE_WORK = 64,
    SMALLEST_SHARE = 128,
    STAGE = 2,
    PREFETCHED_BYTES = 1024
};

typedef struct plan_step {
    const routine *code;
    unit *unit;
    const segment *member;
    const space *spaces; /* From SPACE_ID on, at row 0. */
} plan_step;

/* A column that starts each tick at zero, or else a budget to fill. */
typedef struct plan_reset {
    uint32_t *column;
    segment *budget;
} plan_reset;

/* All that a table needs for a tick, in one block, so that a small table costs few cache misses. The resets and the
 * spaces follow the steps. */
typedef struct plan {
    uint32_t step_count, reset_count, space_count, window, work;
    plan_step steps[];
} plan;

static plan_reset *resets_of(plan *it) { return (plan_reset *)(it->steps + it->step_count); }

static size_t plan_bytes(const plan *of) {
    return sizeof *of + of->step_count * sizeof(plan_step) + of->reset_count * sizeof(plan_reset) +
           of->space_count * sizeof(space);
}

void etho_plan_forget(etho_world *world, table *of) {
    if (of->plan) etho_release(&world->allocator, of->plan, plan_bytes(of->plan));
    of->plan = NULL;
}

/* These two count what they list, and write it unless `to` is NULL. */
static uint32_t list_resets(const table *of, plan_reset *to) {
    uint32_t count = 0;
    for (size_t i = 0; i < of->segments.count; i++) {
        segment *each = of->segments.items[i];
        const owner_link *link = each->link;
        if (!link->unit) continue;
        for (uint32_t k = 0; k < link->owner->tick_word_count; k++, count++) {
            if (to) to[count] = (plan_reset){segment_column(each, link->owner->tick_words[k]), NULL};
        }
        if (!is_budget(link)) continue;
        if (to) to[count] = (plan_reset){NULL, each};
        count++;
    }
    return count;
}

static uint32_t list_steps(const table *of, plan_step *to, uint32_t *space_count) {
    uint32_t count = 0;
    *space_count = 0;
    for (int at = AT_TICK; at <= AT_LATE; at++) {
        for (size_t i = 0; i < of->members.count; i++) {
            const segment *member = of->members.items[i];
            const routine *code = member->link->owner->routines[at];
            if (!code) continue;
            if (to) to[count] = (plan_step){code, member->link->unit, member, NULL};
            count++;
            *space_count += 1 + code->owner_count;
        }
    }
    return count;
}

static void resolve_steps(plan *it, const table *in) {
    space *next = (space *)(resets_of(it) + it->reset_count);
    for (plan_step *step = it->steps; step < it->steps + it->step_count; step++) {
        step->spaces = next;
        *next++ = (space){in->ids.words, in->ids.stride};
        for (uint32_t i = 0; i < step->code->owner_count; i++) {
            const segment *used = find_segment(in, link_of_owner(step->unit, step->code->owners[i]));
            *next++ = (space){used->words, used->stride};
        }
        uint32_t best = MAX(etho_window_best(step->code), ROW_GROUP);
        it->window = MIN(it->window, best);
        it->work += MIN(step->code->length, LONG_ROUTINE);
    }
}

static bool make_plan(etho_world *world, table *of) {
    plan sizes = {.reset_count = list_resets(of, NULL), .window = MAX_WINDOW_ROWS, .work = 1};
    sizes.step_count = list_steps(of, NULL, &sizes.space_count);
    of->plan = etho_allocate(&world->allocator, plan_bytes(&sizes));
    if (!granted(world, of->plan != NULL)) return false;
    *of->plan = sizes;
    list_steps(of, of->plan->steps, &sizes.space_count);
    list_resets(of, resets_of(of->plan));
    resolve_steps(of->plan, of);
    return true;
}

/* NULL if there is nothing to run in that slot. */
static inline table *planned_table(etho_world *world, size_t slot) {
    table *it = world->tables.items[slot];
    if (!it || !it->count || (!it->plan && !make_plan(world, it))) return NULL;
    return it->plan->step_count || it->plan->reset_count ? it : NULL;
}

static inline void reset_rows(plan *of, uint32_t first, uint32_t rows) {
    const plan_reset *resets = resets_of(of);
    for (uint32_t i = 0; i < of->reset_count; i++) {
        if (resets[i].budget)
            etho_fill_budget(resets[i].budget, first, first + rows);
        else
            memset(resets[i].column + first, 0, rows * sizeof(uint32_t));
    }
}

void etho_reset_tick_words(etho_world *world) {
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        table *each = planned_table(world, slot);
        if (each) reset_rows(each->plan, 0, each->count);
    }
}

/* False if no row of the window takes part. The mask is NULL if all do. */
static inline bool window_mask(const worker *at, const segment *member, const uint64_t **mask) {
    uint32_t holders = segment_row_count(member);
    *mask = NULL;
    if (holders == at->table->count || !holders) return holders != 0;
    const uint64_t *bits = member->rows + at->first / 64;
    uint64_t present = 0, missing = 0;
    for (size_t word = 0; word < bit_words(at->rows); word++) {
        present |= bits[word];
        missing |= bits[word] ^ range_bits(word, 0, at->rows);
    }
    if (missing) *mask = bits;
    return present != 0;
}

static inline void run_steps(worker *with) {
    const plan *it = with->table->plan;
    for (const plan_step *step = it->steps; step < it->steps + it->step_count; step++) {
        const uint64_t *mask;
        if (!window_mask(with, step->member, &mask)) continue;
        space *spaces = with->runner.spaces + SPACE_ID;
        for (uint32_t i = 0, last = step->code->owner_count; i <= last; i++) {
            spaces[i] = (space){step->spaces[i].words + with->first, step->spaces[i].stride};
        }
        with->unit = step->unit;
        etho_run_mask(&with->runner, step->code, with->rows, mask);
    }
}

static void think_job(worker *with, const job *todo) {
    (void)todo;
    run_steps(with);
}

static void reset_and_think_job(worker *with, const job *todo) {
    reset_rows(todo->table->plan, todo->first, todo->rows);
    run_steps(with);
}

/* Even windows, and as many for each of the threads. */
static inline uint32_t window_rows(const etho_world *world, const table *of, uint32_t threads) {
    uint32_t largest = MIN(of->plan->window, world->window_limit);
    if (of->count <= largest && (threads == 1 || of->count <= SMALLEST_SHARE)) return of->count;
    uint32_t windows = ((of->count - 1) / largest / threads + 1) * threads;
    uint32_t rows = ((of->count - 1) / windows / ROW_GROUP + 1) * ROW_GROUP;
    return MIN(MAX(rows, SMALLEST_SHARE), largest);
}

static void think_in_parallel(etho_world *world, bool resets) {
    uint64_t work = 0;
    world->jobs.count = 0;
    for (size_t slot = 1; slot < world->tables.count; slot++) {
        table *each = planned_table(world, slot);
        if (!each) continue;
        uint64_t its_work = (uint64_t)each->count * each->plan->work;
        uint32_t rows = window_rows(world, each, its_work >= WORK_FOR_THREADS ? world->worker_count : 1);
        work += its_work + TABLE_WORK;
        for (uint32_t first = 0; first < each->count; first += rows) {
            job window = {each, first, MIN(rows, each->count - first), 0, 0};
            if (!granted(world, PUSH(&world->allocator, world->jobs, window))) return;
        }
    }
    etho_run_jobs(world, resets ? reset_and_think_job : think_job, work >= WORK_FOR_THREADS);
}

static inline void think_alone(etho_world *world, table *of, bool resets) {
    for (uint32_t first = 0, rows = window_rows(world, of, 1); first < of->count; first += rows) {
        worker_move(world->workers, of, first, MIN(rows, of->count - first));
        if (resets) reset_rows(of->plan, first, world->workers->rows);
        run_steps(world->workers);
    }
}

static inline void prefetch(const void *start, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; at < MIN(bytes, PREFETCHED_BYTES); at += 64) __builtin_prefetch((const char *)start + at);
#else
    (void)start;
    (void)bytes;
#endif
}

static inline const plan_step *first_step(const table *of) {
    return of && of->plan && of->plan->step_count ? of->plan->steps : NULL;
}

/* With thousands of small tables, time goes on cache misses: table, plan, routine and code each lead to the next. So
 * each of those is fetched one stage further ahead than what it leads to. */
static inline void prefetch_tables(table *const *ahead) {
    prefetch(ahead[4 * STAGE], 1);
    if (ahead[3 * STAGE]) prefetch(ahead[3 * STAGE]->plan, sizeof(plan) + 2 * sizeof(plan_step) + 2 * sizeof(space));
    const plan_step *step = first_step(ahead[2 * STAGE]);
    if (step) {
        prefetch(step->code, sizeof(routine) + 1);
        prefetch(&step->member->row_count, 1);
    }
    step = first_step(ahead[STAGE]);
    if (step) {
        prefetch(step->code->code, step->code->length * sizeof(instruction));
        prefetch(step->code->cells, step->code->cell_count * sizeof(place));
        prefetch(step->code->entries, 1);
        prefetch(step->member->words, step->member->columns * sizeof(uint32_t));
    }
}

void etho_think(etho_world *world, bool resets) {
    bool shared = world->worker_count > 1 && counter_get(&world->base->agents) > SMALLEST_SHARE;
    for (size_t slot = 0, end = shared ? 1 : world->tables.count; slot < end; slot++) {
        if (slot + 4 * STAGE < end) prefetch_tables(world->tables.items + slot);
        table *each = planned_table(world, slot);
        if (!each) continue;
        think_alone(world, each, resets);
        /* The world has changed only itself, so the rest is frozen already. */
        if (!slot) etho_freeze_world_table(world);
    }
    if (shared) think_in_parallel(world, resets);
}

/* Steps 2 and 3 of a tick: each window runs all its members while it is in cache. */
#include "run/api/pace.h"
#include "run/budget.h"
#include "run/debugger/hooks.h"
#include "run/plan.h"

enum {
    WORK_FOR_THREADS = 1 << 16, /* Rows times instructions, below which waking threads costs more than it gains. */
    TABLE_WORK = 64,
    SMALLEST_SHARE = 128,
    FEW_TABLES = 16
};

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

static inline void run_step(worker *with, plan_step *step, const uint64_t *mask) {
    if (with->world->debugger) {
        etho_run_watched_mask(with, step->member, step->code, mask);
        return;
    }
    space *spaces = with->runner.spaces + SPACE_ID;
    for (uint32_t i = 0, last = step->code->owner_count; i <= last; i++) {
        spaces[i] = (space){step->spaces[i].words + with->first, step->spaces[i].stride};
    }
    with->unit = step->unit;
    bool is_bound = !with->first && step->runner == &with->runner && step->binding == with->runner.binding;
    (is_bound ? etho_run_mask_again : etho_run_mask)(&with->runner, step->code, with->rows, mask);
    if (with->first) return;
    step->runner = &with->runner;
    step->binding = with->runner.binding;
}

static inline void run_steps(worker *with, uint32_t first, uint32_t end) {
    plan *it = with->table->plan;
    for (plan_step *step = it->steps + first; step < it->steps + end; step++) {
        const uint64_t *mask;
        if (window_mask(with, step->member, &mask)) run_step(with, step, mask);
    }
}

static void run_paced_steps(worker *with) {
    plan *it = with->table->plan;
    paced_rows paced;
    etho_pace_window(with, it->pace, &paced);
    for (plan_step *step = it->steps; step < it->steps + it->step_count; step++) {
        const uint64_t *attached = step->member->rows + with->first / 64;
        const uint64_t *due = step->is_late ? paced.unpaused : paced.thinking;
        uint64_t *mask = with->notes.mask, any = 0;
        for (size_t word = 0; word < bit_words(with->rows); word++) any |= mask[word] = attached[word] & due[word];
        if (any) run_step(with, step, mask);
    }
}

static inline void think_window(worker *with, bool resets) {
    plan *it = with->table->plan;
    if (resets) reset_rows(it, with->first, with->rows);
    runaway_watch runaways = resets ? (runaway_watch){0, with->rows, 0} : watch_runaways(with, 0, with->rows);
    if (it->pace)
        run_paced_steps(with);
    else
        run_steps(with, 0, it->step_count);
    review_runaways(with, runaways);
}

static void run_steps_beside_tape(worker *with, uint32_t first, uint32_t end) {
    runaway_watch runaways = watch_runaways(with, 0, with->rows);
    run_steps(with, first, end);
    review_runaways(with, runaways);
}

static void think_on_tape(worker *with, const shared_tape *all, bool resets) {
    bool takes_part[MAX_TRACKS];
    for (uint32_t i = 0; i < all->count; i++) {
        plan *it = all->tables[i]->plan;
        worker_move(with, all->tables[i], 0, all->tables[i]->count);
        if (resets) reset_rows(it, 0, with->rows);
        run_steps_beside_tape(with, 0, it->track_step - 1);
        takes_part[i] = segment_row_count(it->steps[it->track_step - 1].member) != 0;
    }
    etho_run_tape(&with->runner, all->tape, takes_part);
    for (uint32_t i = 0; i < all->count; i++) {
        const plan *it = all->tables[i]->plan;
        worker_move(with, all->tables[i], 0, all->tables[i]->count);
        run_steps_beside_tape(with, it->track_step, it->step_count);
    }
}

/* One table's job stands for all those on its tape. */
static inline void think_job(worker *with, bool resets) {
    const shared_tape *shared = with->table->plan->shared;
    if (shared)
        think_on_tape(with, shared, resets);
    else
        think_window(with, resets);
}

static void think_only(worker *with, const job *todo) {
    (void)todo;
    think_job(with, false);
}

static void reset_and_think(worker *with, const job *todo) {
    (void)todo;
    think_job(with, true);
}

/* Even windows, and as many for each of the threads. */
static inline uint32_t window_rows(const etho_world *world, const table *of, uint32_t threads) {
    uint32_t largest = MIN(of->plan->window, world->window_limit);
    if (of->count <= largest && (threads == 1 || of->count <= SMALLEST_SHARE)) return of->count;
    uint32_t windows = ((of->count - 1) / largest / threads + 1) * threads;
    uint32_t rows = ((of->count - 1) / windows / ROW_GROUP + 1) * ROW_GROUP;
    return MIN(MAX(rows, SMALLEST_SHARE), largest);
}

/* For up to MAX_TRACKS slots. Returns a measure of their work. */
static uint64_t add_jobs(etho_world *world, size_t first_slot) {
    table *tables[MAX_TRACKS] = {0};
    uint32_t count = 0;
    for (size_t slot = first_slot; slot < MIN(first_slot + MAX_TRACKS, world->tables.count); slot++) {
        tables[count] = planned_table(world, slot);
        count += tables[count] != NULL;
    }
    etho_share_tape(world, tables, count);
    uint64_t work = 0;
    bool has_tape = false;
    for (uint32_t i = 0; i < count; i++) {
        table *each = tables[i];
        uint64_t its_work = (uint64_t)each->count * each->plan->work;
        work += its_work + TABLE_WORK;
        if (each->plan->shared && has_tape) continue;
        has_tape |= each->plan->shared != NULL;
        uint32_t rows = window_rows(world, each, its_work >= WORK_FOR_THREADS ? world->worker_count : 1);
        for (uint32_t first = 0; first < each->count; first += rows) {
            job window = {.table = each, .first = first, .rows = MIN(rows, each->count - first)};
            if (!granted(world, PUSH(&world->allocator, world->jobs, window))) return work;
        }
    }
    return work;
}

static void think_in_jobs(etho_world *world, bool resets) {
    uint64_t work = 0;
    world->jobs.count = 0;
    for (size_t slot = 1; slot < world->tables.count; slot += MAX_TRACKS) work += add_jobs(world, slot);
    etho_run_jobs(world, resets ? reset_and_think : think_only, work >= WORK_FOR_THREADS);
}

static inline void think_alone(etho_world *world, table *of, bool resets) {
    for (uint32_t first = 0, rows = window_rows(world, of, 1); first < of->count && !is_broken(world); first += rows) {
        worker_move(world->workers, of, first, MIN(rows, of->count - first));
        worker_expect(world->workers, first + rows);
        think_window(world->workers, resets);
    }
}

void etho_think(etho_world *world, bool resets) {
    bool in_jobs = world->tables.count > FEW_TABLES ||
                   (world->worker_count > 1 && counter_get(&world->base->agents) > SMALLEST_SHARE);
    for (size_t slot = 0, end = in_jobs ? 1 : world->tables.count; slot < end; slot++) {
        table *each = planned_table(world, slot);
        if (!each) continue;
        think_alone(world, each, resets);
        /* The world has changed only itself, so the rest is frozen already. */
        if (!slot) etho_freeze_world_table(world);
    }
    if (in_jobs) think_in_jobs(world, resets);
}

#include "run/debugger/hooks.h"
#include "run/space/searches.h"

/* Many small jobs are claimed several at a time, which still leaves each thread this many turns. */
enum { TURNS_EACH = 32 };
/* A batch that holds one in so many of its window's rows runs faster as a mask. */
enum { DENSE_SHARE = 4 };

static size_t notes_bytes(uint32_t rows) {
    return rows * (sizeof(const record *) + sizeof(uint32_t) + 2 * sizeof(uint16_t)) + rows / 8;
}

static void free_notes(const etho_allocator *allocator, row_notes *it) {
    etho_release(allocator, (void *)it->record, notes_bytes(it->capacity));
}

static bool fit_notes(const etho_allocator *allocator, row_notes *it, uint32_t rows) {
    if (rows <= it->capacity) return true;
    const record **block = etho_allocate_zeroed(allocator, notes_bytes(rows));
    if (!block) return false;
    free_notes(allocator, it);
    it->capacity = rows;
    it->record = block;
    it->mask = (uint64_t *)(block + rows);
    it->letter_count = (uint32_t *)(it->mask + rows / 64);
    it->batch = (uint16_t *)(it->letter_count + rows);
    it->chosen = it->batch + rows;
    return true;
}

bool etho_workers_fit(etho_world *world) {
    if (world->workers_fit) return true;
    uint32_t rows = ROW_GROUP;
    while (rows < world->largest_table && rows < world->window_limit) rows *= 2;
    for (uint32_t i = 0; i < world->worker_count; i++) {
        worker *each = &world->workers[i];
        if (!etho_runner_fit(&each->runner, &world->allocator, world->needs, rows)) return false;
        if (!fit_notes(&world->allocator, &each->notes, rows)) return false;
    }
    world->workers_fit = true;
    return true;
}

void etho_worker_free(worker *it) {
    const etho_allocator *allocator = &it->world->allocator;
    etho_runner_free(&it->runner, allocator);
    etho_box_free(allocator, &it->queued);
    etho_box_free(allocator, &it->lines);
    etho_box_free(allocator, &it->heard);
    etho_box_free(allocator, &it->spare);
    free_notes(allocator, &it->notes);
    ARRAY_FREE(allocator, it->waves);
    ARRAY_FREE(allocator, it->wave_starts);
    ARRAY_FREE(allocator, it->unit_bytes);
    ARRAY_FREE(allocator, it->found);
    etho_searcher_free(it);
}

void etho_bind(worker *it, const segment *member, const routine *code) {
    if (it->bound == code && it->unit == member->link->unit) return;
    it->bound = code;
    it->unit = member->link->unit;
    space *spaces = it->runner.spaces;
    spaces[SPACE_ID] = (space){it->table->ids.words + it->first, it->table->ids.stride};
    for (uint32_t i = 0; i < code->owner_count; i++) {
        const segment *used = find_segment(it->table, link_of_owner(it->unit, code->owners[i]));
        spaces[SPACE_OWNERS + i] = (space){used->words + it->first, used->stride};
    }
}

/* Of eight that are 0 or 1. The product lines them up in its top byte. */
static inline uint8_t bits_of_bytes(const uint8_t *bytes) {
    uint64_t all = 0;
    for (size_t i = 0; i < 8; i++) all |= (uint64_t)bytes[i] << 8 * i;
    return (uint8_t)(all * 0x0102040810204080u >> 56);
}

/* By way of bytes, as setting bits one by one would make each store wait for the last. */
static const uint64_t *mask_of(worker *it, const uint16_t *rows, uint32_t count) {
    uint8_t marks[MAX_WINDOW_ROWS];
    const size_t words = bit_words(it->rows);
    memset(marks, 0, words * 64);
    for (size_t i = 0; i < count; i++) marks[rows[i]] = 1;
    for (size_t word = 0; word < words; word++) {
        uint64_t bits = 0;
        for (size_t byte = 0; byte < 8; byte++)
            bits |= (uint64_t)bits_of_bytes(marks + word * 64 + byte * 8) << byte * 8;
        it->notes.mask[word] = bits;
    }
    return it->notes.mask;
}

void etho_run_listed(worker *it, const segment *member, const routine *code, const uint16_t *rows, uint32_t count) {
    if (!count) return;
    etho_bind(it, member, code);
    if (count < ROW_GROUP || count < it->rows / DENSE_SHARE) {
        etho_run_rows(&it->runner, code, it->rows, rows, count);
        return;
    }
    etho_run_mask(&it->runner, code, it->rows, count == it->rows ? NULL : mask_of(it, rows, count));
}

void etho_run_member(worker *it, const segment *member, const routine *code, const uint16_t *rows, uint32_t count) {
    if (code) (it->world->debugger ? etho_run_watched_rows : etho_run_listed)(it, member, code, rows, count);
}

void etho_run_member_mask(worker *it, const segment *member, const routine *code, const uint64_t *mask) {
    if (it->world->debugger) {
        etho_run_watched_mask(it, member, code, mask);
        return;
    }
    etho_bind(it, member, code);
    etho_run_mask(&it->runner, code, it->rows, mask);
}

typedef struct shared_jobs {
    etho_world *world;
    job_function *function;
    size_t per_task;
} shared_jobs;

/* `next` is the place of the job that the worker is likely to take after it. */
static void run_job(worker *with, job_function *function, const job *todo, size_t next) {
    const job *all = with->world->jobs.items;
    if (is_broken(with->world)) return;
    worker_move(with, todo->table, todo->first, todo->rows);
    if (next < with->world->jobs.count && all[next].table == todo->table) worker_expect(with, all[next].first);
    function(with, todo);
}

static void run_task(void *context, size_t index, uint32_t worker_index) {
    const shared_jobs *all = context;
    etho_world *world = all->world;
    size_t end = MIN((index + 1) * all->per_task, world->jobs.count);
    size_t next_turn = (index + world->worker_count) * all->per_task;
    for (size_t i = index * all->per_task; i < end; i++) {
        const job *todo = &world->jobs.items[i];
        if (!todo->table->needs_stepping_thread)
            run_job(&world->workers[worker_index], all->function, todo, i + 1 < end ? i + 1 : next_turn);
    }
}

/* An agent runs on one worker in a run, so its records stay in the order written. */
static void gather_boxes(etho_world *world) {
    worker *to = world->workers;
    for (uint32_t i = 1; i < world->worker_count; i++) {
        worker *from = &world->workers[i];
        granted(world, etho_box_append(&world->allocator, &to->queued, &from->queued) &&
                           etho_box_append(&world->allocator, &to->lines, &from->lines) &&
                           etho_box_append(&world->allocator, &to->heard, &from->heard));
        to->lines_written += from->lines_written;
        from->lines_written = 0;
        box_keep_bounded(to, &to->queued);
        box_keep_bounded(to, &to->lines);
    }
}

void etho_run_jobs(etho_world *world, job_function *function, bool worth_threads) {
    size_t count = world->jobs.count;
    if (is_broken(world) || !granted(world, etho_workers_fit(world))) return;
    bool shared = worth_threads && count > 1 && world->worker_count > 1;
    for (size_t i = 0; i < count; i++) {
        const job *todo = &world->jobs.items[i];
        if (!shared || todo->table->needs_stepping_thread) run_job(world->workers, function, todo, i + 1);
    }
    if (!shared) return;
    shared_jobs all = {world, function, 1 + count / ((size_t)world->worker_count * TURNS_EACH)};
    etho_tasks_run(world->tasks, (count + all.per_task - 1) / all.per_task, run_task, &all);
    gather_boxes(world);
}

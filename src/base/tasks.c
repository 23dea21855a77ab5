#include "base/tasks.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/threads.h"

enum {
    APART = 128,
    /* Runs come in bursts and a wake from sleep costs tens of microseconds, so a waiter polls for about that long.
     * Most of the time goes in yields, which leave the core to a thread with work if there is one. */
    BUSY_POLLS = 2000,
    YIELDING_POLLS = 200
};

enum { RUN_CLOSED = 0, RUN_QUIT = -1 };

typedef struct pool_worker {
    char padding[APART]; /* Keeps the claims of neighbours out of one cache line. */
    shared_counter next; /* The unclaimed part of this worker's share runs from here to `end`. */
    int64_t end;
    etho_tasks *pool;
    uint32_t number;
    etho_thread thread;
    void *job;
} pool_worker;

/* A counter that threads can wait on. */
typedef struct watched_counter {
    shared_counter value, sleepers;
    etho_mutex mutex;
    etho_condition changed;
} watched_counter;

struct etho_tasks {
    etho_allocator allocator;
    etho_jobs jobs;
    uint32_t capacity;     /* Workers allocated. */
    uint32_t worker_count; /* Less than that if a thread would not start. */
    bool threads_started;
    int64_t run_count;

    etho_task *task;
    void *context;
    uint32_t share_count;

    /* A thread counts itself inside and then checks that the run is open; the caller closes the run and then waits
     * until none is inside. So the caller never waits for a sleeper, and a latecomer never sees a run half set up. */
    watched_counter open_run; /* The run's number, RUN_CLOSED or RUN_QUIT. */
    watched_counter inside;

    pool_worker workers[];
};

static void watched_init(watched_counter *counter) {
    etho_mutex_init(&counter->mutex);
    etho_condition_init(&counter->changed);
}

static void watched_destroy(watched_counter *counter) {
    etho_condition_destroy(&counter->changed);
    etho_mutex_destroy(&counter->mutex);
}

static void wake_watchers(watched_counter *counter) {
    if (counter_get(&counter->sleepers) == 0) return;
    /* Passing through the lock shows that no sleeper is between its check and its wait. */
    etho_mutex_lock(&counter->mutex);
    etho_mutex_unlock(&counter->mutex);
    etho_condition_wake_all(&counter->changed);
}

/* Returns the new value. */
static int64_t wait_for_change(watched_counter *counter, int64_t old) {
    int64_t value;
    for (int poll = 0; poll < BUSY_POLLS + YIELDING_POLLS; poll++) {
        value = counter_get(&counter->value);
        if (value != old) return value;
        if (poll >= BUSY_POLLS) etho_thread_yield();
    }
    etho_mutex_lock(&counter->mutex);
    counter_add(&counter->sleepers, 1);
    while ((value = counter_get(&counter->value)) == old) etho_condition_wait(&counter->changed, &counter->mutex);
    counter_add(&counter->sleepers, -1);
    etho_mutex_unlock(&counter->mutex);
    return value;
}

/* A worker's share is the same on every run of that size, so its data tends to be in its cache still. */
static void deal_shares(etho_tasks *pool, size_t count) {
    pool->share_count = (uint32_t)MIN(count, pool->worker_count);
    size_t each = count / pool->share_count, larger = count % pool->share_count;
    int64_t end = 0;
    for (uint32_t i = 0; i < pool->share_count; i++) {
        counter_set(&pool->workers[i].next, end);
        end += (int64_t)(each + (i < larger));
        pool->workers[i].end = end;
    }
}

/* Its own share first, then what is left of the others. */
static void run_shares(etho_tasks *pool, uint32_t worker) {
    for (uint32_t i = 0; i < pool->share_count; i++) {
        pool_worker *owner = &pool->workers[(worker + i) % pool->share_count];
        while (counter_get(&owner->next) < owner->end) {
            int64_t index = counter_add(&owner->next, 1);
            if (index < owner->end) pool->task(pool->context, (size_t)index, worker);
        }
    }
}

static void assist(void *argument) {
    pool_worker *worker = argument;
    float_mode host = float_mode_enter();
    run_shares(worker->pool, worker->number);
    float_mode_leave(host);
}

static void serve_runs(void *argument) {
    pool_worker *worker = argument;
    etho_tasks *pool = worker->pool;
    for (int64_t run = RUN_CLOSED; run != RUN_QUIT;) {
        run = wait_for_change(&pool->open_run, run);
        if (run == RUN_CLOSED || run == RUN_QUIT) continue;
        counter_add(&pool->inside.value, 1);
        if (counter_get(&pool->open_run.value) == run && worker->number < pool->share_count) assist(worker);
        if (counter_add(&pool->inside.value, -1) == 1) wake_watchers(&pool->inside);
    }
}

static void start_threads(etho_tasks *pool) {
    pool->threads_started = true;
    for (pool->worker_count = 1; pool->worker_count < pool->capacity; pool->worker_count++) {
        pool_worker *worker = &pool->workers[pool->worker_count];
        if (!etho_thread_start(&worker->thread, serve_runs, worker)) break;
    }
}

static void announce(etho_tasks *pool, int64_t run) {
    counter_set(&pool->open_run.value, run);
    wake_watchers(&pool->open_run);
}

static void run_on_threads(etho_tasks *pool, size_t count) {
    if (!pool->threads_started) start_threads(pool);
    deal_shares(pool, count);
    announce(pool, ++pool->run_count);
    run_shares(pool, 0);
    counter_set(&pool->open_run.value, RUN_CLOSED);
    for (int64_t inside = counter_get(&pool->inside.value); inside != 0;) {
        inside = wait_for_change(&pool->inside, inside);
    }
}

static void run_on_host_jobs(etho_tasks *pool, size_t count) {
    deal_shares(pool, count);
    for (uint32_t i = 1; i < pool->share_count; i++) {
        pool->workers[i].job = pool->jobs.enqueue(pool->jobs.context, assist, &pool->workers[i]);
    }
    run_shares(pool, 0);
    for (uint32_t i = 1; i < pool->share_count; i++) {
        if (pool->workers[i].job) pool->jobs.finish(pool->jobs.context, pool->workers[i].job);
    }
}

void etho_tasks_run(etho_tasks *tasks, size_t count, etho_task *task, void *context) {
    if (count <= 1 || tasks->worker_count == 1) {
        for (size_t i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    tasks->task = task;
    tasks->context = context;
    if (tasks->jobs.enqueue && tasks->jobs.finish) {
        run_on_host_jobs(tasks, count);
    } else {
        run_on_threads(tasks, count);
    }
}

static uint64_t pool_size(uint32_t workers) { return sizeof(etho_tasks) + (uint64_t)workers * sizeof(pool_worker); }

etho_tasks *etho_tasks_create(const etho_allocator *allocator, const etho_jobs *jobs, uint32_t workers) {
    workers = MAX(workers, 1);
    uint64_t size = pool_size(workers);
    etho_tasks *pool = size == (size_t)size ? etho_allocate_zeroed(allocator, (size_t)size) : NULL;
    if (!pool) return NULL;
    pool->allocator = *allocator;
    if (jobs) pool->jobs = *jobs;
    pool->capacity = pool->worker_count = workers;
    watched_init(&pool->open_run);
    watched_init(&pool->inside);
    for (uint32_t i = 0; i < workers; i++) {
        pool->workers[i].pool = pool;
        pool->workers[i].number = i;
    }
    return pool;
}

void etho_tasks_destroy(etho_tasks *tasks) {
    if (!tasks) return;
    if (tasks->threads_started) {
        announce(tasks, RUN_QUIT);
        for (uint32_t i = 1; i < tasks->worker_count; i++) etho_thread_join(&tasks->workers[i].thread);
    }
    watched_destroy(&tasks->open_run);
    watched_destroy(&tasks->inside);
    etho_allocator allocator = tasks->allocator;
    etho_release(&allocator, tasks, (size_t)pool_size(tasks->capacity));
}

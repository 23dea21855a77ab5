/* A plugin with an action that works on another thread. The node is suspended until the worker wakes it, and an abort
 * cancels the search. On which tick it ends depends on the worker, so use a recording to repeat a run.
 *
 *     cc -shared -fPIC -pthread -Iinclude examples/plugins/path_finder.c -o path_finder.so
 *     etho run examples/plugins/maze.etho --plugin path_finder.so --spawn Mouse=1 --speed 1
 */
#include <etho/plugin.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAP, START, GOAL, ROUTE };
enum { LONGEST_MAP = 4096, LONGEST_ROUTE = 64, UNSEEN = -1 };

/* A cell is an index into the map, whose rows each end with a line end. */
typedef struct search {
    struct search *previous, *next; /* While it is queued. */
    etho_waker waker;
    atomic_bool cancelled;
    bool done;
    int stride, size, start, goal;
    char map[LONGEST_MAP + 1];
    short towards_goal[LONGEST_MAP];
} search;

typedef struct finder {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    search queue; /* The head of a ring. */
    const search *at_work;
    bool stops;
} finder;

static bool is_open(const search *in, int cell) { return cell >= 0 && cell < in->size && in->map[cell] == '.'; }

/* Breadth first, from the goal. */
static void flood(search *it) {
    short frontier[LONGEST_MAP];
    int count = 0;
    for (int cell = 0; cell < it->size; cell++) it->towards_goal[cell] = UNSEEN;
    if (is_open(it, it->goal)) frontier[count++] = it->towards_goal[it->goal] = (short)it->goal;
    for (int i = 0; i < count && !atomic_load(&it->cancelled); i++) {
        const int from = frontier[i], around[] = {from - 1, from + 1, from - it->stride, from + it->stride};
        for (int side = 0; side < 4; side++) {
            if (!is_open(it, around[side]) || it->towards_goal[around[side]] != UNSEEN) continue;
            it->towards_goal[around[side]] = (short)from;
            frontier[count++] = (short)around[side];
        }
    }
}

static void take_out(search *it) {
    it->previous->next = it->next;
    it->next->previous = it->previous;
    it->previous = it->next = it;
}

static void *work(void *context) {
    finder *all = context;
    pthread_mutex_lock(&all->lock);
    while (!all->stops) {
        search *it = all->queue.next;
        if (it == &all->queue) {
            pthread_cond_wait(&all->changed, &all->lock);
            continue;
        }
        take_out(it);
        all->at_work = it;
        pthread_mutex_unlock(&all->lock);
        flood(it);
        pthread_mutex_lock(&all->lock);
        it->done = true;
        if (!atomic_load(&it->cancelled)) etho_wake(&it->waker);
        all->at_work = NULL;
        pthread_cond_broadcast(&all->changed);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static int cell_at(const search *in, etho_value point) {
    float x = point.as.vector[0], y = point.as.vector[1];
    return x >= 0 && x < (float)in->stride && y >= 0 && y < (float)in->size ? (int)y * in->stride + (int)x : UNSEEN;
}

/* The search is not saved. After a load this runs again, with the same arguments. */
static void initialize(etho_call *call) {
    finder *all = call->context;
    search *it = *(search **)call->state = calloc(1, sizeof *it);
    if (!it) return;
    strncpy(it->map, etho_call_get(call, MAP).as.text, LONGEST_MAP);
    it->size = (int)strlen(it->map);
    it->stride = (int)strcspn(it->map, "\n") + 1;
    it->start = cell_at(it, etho_call_get(call, START));
    it->goal = cell_at(it, etho_call_get(call, GOAL));
    it->waker = etho_call_waker(call);
    pthread_mutex_lock(&all->lock);
    it->next = &all->queue;
    it->previous = all->queue.previous;
    it->previous->next = all->queue.previous = it;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
}

static etho_outcome hand_over_route(etho_call *call, const search *it) {
    etho_value steps[LONGEST_ROUTE];
    uint32_t count = 0;
    if (!is_open(it, it->start) || it->towards_goal[it->start] == UNSEEN) return ETHO_FAILURE;
    for (int cell = it->start; cell != it->goal;) {
        if (count == LONGEST_ROUTE) return etho_call_error(call, "the route has more than 64 steps");
        cell = it->towards_goal[cell];
        int column = cell % it->stride, row = cell / it->stride;
        steps[count++] = (etho_value){ETHO_VEC2, {.vector = {(float)column, (float)row}}};
    }
    etho_call_set(call, ROUTE, (etho_value){ETHO_LIST, {.list = {steps, count}}});
    return ETHO_SUCCESS;
}

static etho_outcome update(etho_call *call) {
    finder *all = call->context;
    const search *it = *(search **)call->state;
    if (!it) return etho_call_error(call, "out of memory");
    pthread_mutex_lock(&all->lock);
    bool done = it->done;
    pthread_mutex_unlock(&all->lock);
    return done ? hand_over_route(call, it) : ETHO_SUSPENDED;
}

/* This follows an abort as it does any other ending. The worker has let go of the search when it returns. */
static void release(void *context, void *state) {
    finder *all = context;
    search *it = *(search **)state;
    if (!it) return;
    atomic_store(&it->cancelled, true);
    pthread_mutex_lock(&all->lock);
    take_out(it);
    while (all->at_work == it) pthread_cond_wait(&all->changed, &all->lock);
    pthread_mutex_unlock(&all->lock);
    free(it);
}

static const etho_parameter parameters[] = {
    [MAP] = {"map", "text", NULL, ETHO_IN, "Rows of equal length, with a dot for each open cell."},
    [START] = {"start", "vec2", NULL, ETHO_IN, "The column and row to start from."},
    [GOAL] = {"goal", "vec2", NULL, ETHO_IN, "The column and row to reach."},
    [ROUTE] = {"route", "list<vec2, 64>", NULL, ETHO_OUT, "Gets the cells after the start, up to the goal."},
};

static void free_finder(finder *all) {
    pthread_cond_destroy(&all->changed);
    pthread_mutex_destroy(&all->lock);
    free(all);
}

ETHO_PLUGIN_EXPORT uint32_t etho_plugin_abi(void) { return ETHO_PLUGIN_ABI; }

ETHO_PLUGIN_EXPORT bool etho_plugin_load(etho_plugin_host *host) {
    finder *all = host->context = calloc(1, sizeof *all);
    if (!all) return false;
    all->queue.previous = all->queue.next = &all->queue;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->changed, NULL);
    etho_node_def node = {.size = sizeof node,
                          .info = {"FindPath", ETHO_ACTION, "Examples",
                                   "Finds a shortest route, and fails if there is none.", parameters,
                                   sizeof parameters / sizeof *parameters},
                          .context = all,
                          .thread_safe = true,
                          .initialize = initialize,
                          .update = update,
                          .release = release};
    if (host->add(host, &node) == ETHO_OK && pthread_create(&all->thread, NULL, work, all) == 0) return true;
    free_finder(all);
    return false;
}

ETHO_PLUGIN_EXPORT void etho_plugin_unload(void *context) {
    finder *all = context;
    pthread_mutex_lock(&all->lock);
    all->stops = true;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    pthread_join(all->thread, NULL);
    free_finder(all);
}

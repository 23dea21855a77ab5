#include "host_queue.h"

#include "clock.h"

#include <math.h>

#define HOST_PATIENCE_SECONDS 5.0

void etho_queue_open(etho_host_queue *queue) {
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
}

void etho_queue_close(etho_host_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void etho_queue_free(etho_host_queue *queue) {
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

/* A condition goes by the calendar's clock. False if `until` has passed. */
static bool await_change(etho_host_queue *queue, double until) {
    double left = until - etho_seconds();
    if (!(left > 0)) return false;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct timespec end = etho_timespec((double)now.tv_sec + (double)now.tv_nsec * 1e-9 + fmin(left, 1));
    pthread_cond_timedwait(&queue->changed, &queue->lock, &end);
    return true;
}

static etho_errand **link_to(etho_host_queue *queue, const etho_errand *errand) {
    etho_errand **link = &queue->first;
    while (*link != errand) link = &(*link)->next;
    return link;
}

static void take_out(etho_host_queue *queue, etho_errand *errand) {
    *link_to(queue, errand) = errand->next;
    atomic_store(&queue->has_errands, queue->first != NULL);
}

bool etho_queue_submit(etho_host_queue *queue, etho_errand errand) {
    double deadline = etho_seconds() + HOST_PATIENCE_SECONDS;
    pthread_mutex_lock(&queue->lock);
    *link_to(queue, NULL) = &errand;
    atomic_store(&queue->has_errands, true);
    pthread_cond_broadcast(&queue->changed);
    while (!errand.is_begun && !queue->is_closed && await_change(queue, deadline)) continue;
    if (!errand.is_begun) take_out(queue, &errand);
    while (errand.is_begun && !errand.is_done) pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    return errand.is_done;
}

static etho_errand *first_due(const etho_host_queue *queue, double time) {
    etho_errand *errand = queue->first;
    while (errand && errand->not_before > time) errand = errand->next;
    return errand;
}

static double next_due(const etho_host_queue *queue, double latest) {
    for (const etho_errand *each = queue->first; each; each = each->next) latest = fmin(latest, each->not_before);
    return latest;
}

static void run_errand(etho_host_queue *queue, etho_errand *errand) {
    take_out(queue, errand);
    errand->is_begun = true;
    pthread_mutex_unlock(&queue->lock);
    errand->run(errand->argument);
    pthread_mutex_lock(&queue->lock);
    errand->is_done = true;
    pthread_cond_broadcast(&queue->changed);
}

/* Errands that come meanwhile are left for the next call, so that a flood of them cannot hold the host. */
void etho_queue_serve(etho_host_queue *queue, double until) {
    pthread_mutex_lock(&queue->lock);
    while (await_change(queue, next_due(queue, until))) continue;
    double now = etho_seconds();
    for (etho_errand *errand; (errand = first_due(queue, now)) != NULL;) run_errand(queue, errand);
    pthread_mutex_unlock(&queue->lock);
}

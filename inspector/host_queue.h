/* Hands work from the server's threads to the host's, which alone may touch the world. */
#ifndef ETHO_INSPECTOR_HOST_QUEUE_H
#define ETHO_INSPECTOR_HOST_QUEUE_H

#include "request.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct etho_errand {
    struct etho_errand *next;
    void (*run)(void *argument);
    void *argument;
    double not_before;
    bool is_begun, is_done;
} etho_errand;

typedef struct etho_host_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    etho_errand *first;
    atomic_bool has_errands; /* All that a game reads while no page is open. */
    bool is_closed;
} etho_host_queue;

void etho_queue_open(etho_host_queue *queue);
/* Turns away all that waits, and all that comes later. */
void etho_queue_close(etho_host_queue *queue);
void etho_queue_free(etho_host_queue *queue);

/* Waits until the host has run it. False if that did not begin in time. */
bool etho_queue_submit(etho_host_queue *queue, etho_errand errand);
/* For the host: waits until an errand is due, but not past `until`, and runs those that are. */
void etho_queue_serve(etho_host_queue *queue, double until);

#endif

/* A parallel for, on Etho's own threads or on the host's jobs. */
#ifndef ETHO_BASE_TASKS_H
#define ETHO_BASE_TASKS_H

#include "etho/base.h"

typedef struct etho_tasks etho_tasks;

/* `worker` is below the pool's count of workers, and no two tasks that run at once have the same. */
typedef void etho_task(void *context, size_t index, uint32_t worker);

/* `workers` includes the caller, and 0 counts as 1. `jobs` may be NULL or all zero: threads then start with the first
 * parallel run, and one that cannot start is done without. Copies both structs. NULL if memory is refused. */
etho_tasks *etho_tasks_create(const etho_allocator *allocator, const etho_jobs *jobs, uint32_t workers);
/* Accepts NULL. */
void etho_tasks_destroy(etho_tasks *tasks);

/* Runs the task once for each index below `count`, and returns when all are done. Allocates nothing. The caller is
 * worker 0 and has entered float mode itself; the other workers enter it here. One run at a time on a pool. */
void etho_tasks_run(etho_tasks *tasks, size_t count, etho_task *task, void *context);

#endif

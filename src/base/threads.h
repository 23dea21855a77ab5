/* Locks, atomic counters and threads, over pthreads or Win32; or for WebAssembly that has only one thread. */
#ifndef ETHO_BASE_THREADS_H
#define ETHO_BASE_THREADS_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
typedef void *native_mutex, *native_condition, *native_thread; /* Each is one pointer, which spares us windows.h. */
#elif defined(__wasm__) && !defined(__wasm_atomics__)
#define ETHO_ONE_THREAD
typedef char native_mutex, native_condition, native_thread;
#else
#include <pthread.h>
typedef pthread_mutex_t native_mutex;
typedef pthread_cond_t native_condition;
typedef pthread_t native_thread;
#endif

/* Not recursive, and not to be moved after init. */
typedef struct etho_mutex {
    native_mutex native;
} etho_mutex;

void etho_mutex_init(etho_mutex *mutex);
void etho_mutex_destroy(etho_mutex *mutex);
void etho_mutex_lock(etho_mutex *mutex);
void etho_mutex_unlock(etho_mutex *mutex);

typedef struct etho_condition {
    native_condition native;
} etho_condition;

void etho_condition_init(etho_condition *condition);
void etho_condition_destroy(etho_condition *condition);
/* May return without a wake. */
void etho_condition_wait(etho_condition *condition, etho_mutex *held);
void etho_condition_wake_all(etho_condition *condition);

typedef struct etho_thread {
    native_thread native;
    void (*run)(void *argument);
    void *argument;
} etho_thread;

/* False if the system refuses. The struct stays where it is until the join. */
bool etho_thread_start(etho_thread *thread, void (*run)(void *argument), void *argument);
void etho_thread_join(etho_thread *thread);
/* Offers the core to another thread. */
void etho_thread_yield(void);

/* The cores that this process may run on; at least 1. */
uint32_t etho_core_count(void);

/* Every access is sequentially consistent. Zeroed, it holds 0. */
typedef struct shared_counter {
    alignas(8) int64_t value; /* 32-bit x86 would let it lie across two cache lines. */
} shared_counter;

/* counter_add returns the value from before the addition. */
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
/* Of the 64-bit intrinsics, 32-bit x86 has only this one. */
static inline int64_t counter_get(const shared_counter *counter) {
    return _InterlockedCompareExchange64(&((shared_counter *)counter)->value, 0, 0);
}
static inline int64_t counter_add(shared_counter *counter, int64_t amount) {
    for (int64_t old = counter_get(counter), seen;; old = seen) {
        seen = _InterlockedCompareExchange64(&counter->value, old + amount, old);
        if (seen == old) return old;
    }
}
static inline void counter_set(shared_counter *counter, int64_t value) {
    for (int64_t old = counter_get(counter), seen;; old = seen) {
        seen = _InterlockedCompareExchange64(&counter->value, value, old);
        if (seen == old) return;
    }
}
#else
static inline int64_t counter_add(shared_counter *counter, int64_t amount) {
    return __atomic_fetch_add(&counter->value, amount, __ATOMIC_SEQ_CST);
}
static inline int64_t counter_get(const shared_counter *counter) {
    return __atomic_load_n(&counter->value, __ATOMIC_SEQ_CST);
}
static inline void counter_set(shared_counter *counter, int64_t value) {
    __atomic_store_n(&counter->value, value, __ATOMIC_SEQ_CST);
}
#endif

/* A counter as a reference count: set it to 1, and free the object when a drop returns true. */
static inline void reference_keep(shared_counter *references) { counter_add(references, 1); }
static inline bool reference_drop(shared_counter *references) { return counter_add(references, -1) == 1; }

#endif

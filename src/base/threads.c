#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl*): asks for sched_getaffinity */
#endif

#include "base/threads.h"

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <process.h>
#include <windows.h>

void etho_mutex_init(etho_mutex *mutex) { InitializeSRWLock((PSRWLOCK)&mutex->native); }
void etho_mutex_destroy(etho_mutex *mutex) { (void)mutex; }
void etho_mutex_lock(etho_mutex *mutex) { AcquireSRWLockExclusive((PSRWLOCK)&mutex->native); }
void etho_mutex_unlock(etho_mutex *mutex) { ReleaseSRWLockExclusive((PSRWLOCK)&mutex->native); }

void etho_condition_init(etho_condition *condition) {
    InitializeConditionVariable((PCONDITION_VARIABLE)&condition->native);
}

void etho_condition_destroy(etho_condition *condition) { (void)condition; }

void etho_condition_wait(etho_condition *condition, etho_mutex *held) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)&condition->native, (PSRWLOCK)&held->native, INFINITE, 0);
}

void etho_condition_wake_all(etho_condition *condition) {
    WakeAllConditionVariable((PCONDITION_VARIABLE)&condition->native);
}

static unsigned __stdcall thread_entry(void *argument) {
    etho_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

static bool start_native_thread(etho_thread *thread) {
    thread->native = (native_thread)_beginthreadex(NULL, 0, thread_entry, thread, 0, NULL);
    return thread->native != NULL;
}

void etho_thread_join(etho_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

void etho_thread_yield(void) { SwitchToThread(); }

static long reported_cores(void) {
    DWORD_PTR allowed, all;
    long count = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all)) return 0;
    for (; allowed; allowed &= allowed - 1) count++;
    return count ? count : (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); /* No mask spans several groups. */
}

#elif defined(ETHO_ONE_THREAD)
/* No thread ever starts, so there is nobody to lock out or to wait for. */
void etho_mutex_init(etho_mutex *mutex) { (void)mutex; }
void etho_mutex_destroy(etho_mutex *mutex) { (void)mutex; }
void etho_mutex_lock(etho_mutex *mutex) { (void)mutex; }
void etho_mutex_unlock(etho_mutex *mutex) { (void)mutex; }

void etho_condition_init(etho_condition *condition) { (void)condition; }
void etho_condition_destroy(etho_condition *condition) { (void)condition; }
void etho_condition_wait(etho_condition *condition, etho_mutex *held) { (void)condition, (void)held; }
void etho_condition_wake_all(etho_condition *condition) { (void)condition; }

static bool start_native_thread(etho_thread *thread) {
    (void)thread;
    return false;
}

void etho_thread_join(etho_thread *thread) { (void)thread; }
void etho_thread_yield(void) {}

static long reported_cores(void) { return 1; }

#else
#include <sched.h>
#include <unistd.h>

/* Copying the initialisers cannot fail, as the init functions may. */
void etho_mutex_init(etho_mutex *mutex) { *mutex = (etho_mutex){PTHREAD_MUTEX_INITIALIZER}; }
void etho_mutex_destroy(etho_mutex *mutex) { pthread_mutex_destroy(&mutex->native); }
void etho_mutex_lock(etho_mutex *mutex) { pthread_mutex_lock(&mutex->native); }
void etho_mutex_unlock(etho_mutex *mutex) { pthread_mutex_unlock(&mutex->native); }

void etho_condition_init(etho_condition *condition) { *condition = (etho_condition){PTHREAD_COND_INITIALIZER}; }
void etho_condition_destroy(etho_condition *condition) { pthread_cond_destroy(&condition->native); }

void etho_condition_wait(etho_condition *condition, etho_mutex *held) {
    pthread_cond_wait(&condition->native, &held->native);
}

void etho_condition_wake_all(etho_condition *condition) { pthread_cond_broadcast(&condition->native); }

static void *thread_entry(void *argument) {
    etho_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

static bool start_native_thread(etho_thread *thread) {
    return pthread_create(&thread->native, NULL, thread_entry, thread) == 0;
}

void etho_thread_join(etho_thread *thread) { pthread_join(thread->native, NULL); }
void etho_thread_yield(void) { sched_yield(); }

static long reported_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}
#endif

bool etho_thread_start(etho_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    return start_native_thread(thread);
}

uint32_t etho_core_count(void) {
    long cores = reported_cores();
    return cores > 1 ? (uint32_t)cores : 1;
}

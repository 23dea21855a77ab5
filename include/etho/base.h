/* Statuses, and what a host may supply in place of the defaults: memory and jobs. */
#ifndef ETHO_BASE_H
#define ETHO_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ETHO_VERSION "0.1.0"

/* What is declared with ETHO_API is all that the shared library exports. Only functions are, so a host needs no
 * macro of its own to use a DLL. */
#if defined(__GNUC__) && !defined(_WIN32)
#define ETHO_VISIBLE __attribute__((visibility("default")))
#else
#define ETHO_VISIBLE
#endif

#ifdef __cplusplus
#define ETHO_API extern "C" ETHO_VISIBLE
#else
#define ETHO_API extern ETHO_VISIBLE
#endif

/* Bad input returns a status in every build. The numbers are stable. */
typedef enum etho_status {
    ETHO_OK = 0,
    ETHO_ERR_MEMORY = 1,   /* The allocator refused. */
    ETHO_ERR_PROGRAM = 2,  /* The source has errors, or a file of it cannot be read; see the diagnostics. */
    ETHO_ERR_ARGUMENT = 3, /* A null pointer, a number out of range, or a def that did not start from its default. */
    ETHO_ERR_NAME = 4,     /* Nothing has that name. */
    ETHO_ERR_TYPE = 5,     /* The value does not fit, or the agent has no such variable. */
    ETHO_ERR_GONE = 6,     /* The agent was destroyed, or the program dropped. */
    ETHO_ERR_LIMIT = 7,    /* A limit would be passed. */
    ETHO_ERR_STATE = 8,    /* Called from a host node, or after a step ran out of memory. */
    ETHO_ERR_FILE = 9,     /* A snapshot or recording cannot be read or written. */
    ETHO_ERR_DATA = 10,    /* A snapshot or recording is damaged, or is something else. */
    ETHO_ERR_LOSS = 11     /* An edit would drop or narrow stored values. */
} etho_status;

ETHO_API const char *etho_status_text(etho_status status);

/* Why a call failed, in words, for the calls that have no world to ask. A pointer to one may be NULL. */
typedef struct etho_reason {
    char text[1024];
} etho_reason;

/* All zero: the C library. Blocks need malloc's alignment. A world with several threads calls it from all of them. */
typedef struct etho_allocator {
    void *(*allocate)(void *context, size_t size); /* NULL refuses. */
    void (*release)(void *context, void *block, size_t size);
    void *context;
} etho_allocator;

typedef void etho_job(void *argument);

/* A host's job system. All zero: Etho's own threads. The stepping thread works too, so jobs may start late, in any
 * order, or inside `enqueue`. */
typedef struct etho_jobs {
    /* Runs job(argument) once. Returns a handle for `finish`, or NULL if the job has already run. */
    void *(*enqueue)(void *context, etho_job *job, void *argument);
    void (*finish)(void *context, void *handle); /* Waits for that job. */
    void *context;
} etho_jobs;

#endif

/* One world under measurement, driven through the public API alone. Any error ends the process. */
#ifndef BENCH_SESSION_H
#define BENCH_SESSION_H

#include "driver/baseline.h"
#include "etho/etho.h"

#include <stdatomic.h>

enum { MAX_BASELINES = 4 };

typedef struct loaded_baseline {
    const baseline *code;
    int32_t ticks;
} loaded_baseline;

typedef struct session {
    etho_registry *nodes;
    etho_program *program;
    etho_world *world;
    etho_kind kind;      /* The one last spawned. */
    atomic_size_t bytes; /* Held by Etho now. */
    loaded_baseline baselines[MAX_BASELINES];
    uint32_t baseline_count;
} session;

_Noreturn void stop(const char *format, ...);
void require(const session *s, etho_status status);
void *allocate_items(size_t count, size_t size);

void load_plugin(session *s, const char *path);

/* Those that return a double give the seconds that Etho, or the baseline, took. */
double compile_program(session *s, const char *path);
void create_world(session *s, uint32_t threads, bool counts_bytes);
double spawn_agents(session *s, const char *kind, uint32_t count);
/* The file holds programs that each end with a form feed. Each gets one agent, and only compiling and adding count. */
double add_programs(session *s, const char *path, const char *kind);
void befriend_agents(session *s, const char *list, bool funnel);
double step_world(session *s, uint32_t ticks);
/* Gives processor time, which leaves out what other programs took. */
double step_world_busily(session *s, uint32_t ticks);
/* Reads or writes a float variable of every agent, in id order. */
double get_each(session *s, const char *name);
double set_each(session *s, const char *name);
/* Every touching pair. An untimed tick comes first, so that nothing is left from the last call. */
double find_pairs(session *s);
double mean_of_ints(session *s, const char *kind, const char *name);

void load_baseline(session *s, const char *path, uint32_t agents);
double step_baseline(loaded_baseline *of, int32_t ticks);

#endif

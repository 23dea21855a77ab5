/* Times saving, restoring, reloading and watching, and prints one line of numbers:
 * etho_bench_snapshots FILE KIND AGENTS */
#include "etho/etho.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_TICKS = 20, LEAST_ROUNDS = 4 };

typedef struct trial {
    etho_world *world;
    etho_program *program;
    etho_snapshot *snapshot;
    char *from, *to;
    size_t state_bytes;
} trial;

static void require(etho_status status) {
    if (!status) return;
    fprintf(stderr, "%s\n", etho_status_text(status));
    exit(1);
}

static double now(void) {
    struct timespec at;
    timespec_get(&at, TIME_UTC);
    return (double)at.tv_sec + (double)at.tv_nsec * 1e-9;
}

static void step(trial *it) { require(etho_world_step(it->world)); }
static void copy(trial *it) { memcpy(it->to, it->from, it->state_bytes); }
static void save(trial *it) { require(etho_world_save(it->world, &it->snapshot)); }
static void restore(trial *it) { require(etho_world_restore(it->world, it->snapshot)); }
static void reload(trial *it) { require(etho_world_reload(it->world, it->program, NULL)); }

static void read_report(trial *it) { require(etho_probe_read(it->world, &(etho_probe_report){0})); }

/* The best of a tenth of a second of tries. */
static double seconds(void (*volatile action)(trial *), trial *it) {
    double best = 1e9, end = now() + 0.1;
    for (int round = 0; round < LEAST_ROUNDS || now() < end; round++) {
        double start = now();
        action(it);
        double taken = now() - start;
        if (taken < best) best = taken;
    }
    return best;
}

static uint64_t nanoseconds(void) { return (uint64_t)(now() * 1e9); }

static void print_watching(trial *it) {
    double ticking = seconds(step, it);
    require(etho_probe_select(it->world, etho_agent_from_id(0)));
    double tracing = seconds(step, it);
    require(etho_probe_profile(it->world, nanoseconds));
    double profiling = seconds(step, it);
    printf("  traced/tick %.2f  profiled/tick %.2f  report/tick %.2f\n", tracing / ticking, profiling / ticking,
           seconds(read_report, it) / ticking);
}

int main(int argc, char **argv) {
    trial it = {0};
    etho_kind kind;
    etho_source source;
    const void *bytes;
    size_t size;
    require(argc == 4 ? etho_compile_file(NULL, argv[1], &it.program, NULL) : ETHO_ERR_ARGUMENT);
    require(etho_world_create(it.program, NULL, &it.world));
    require(etho_find_kind(it.world, argv[2], &kind));
    require(etho_spawn(it.world, kind, (uint32_t)strtoul(argv[3], NULL, 10), NULL, 0, NULL));
    for (int tick = 0; tick < WARM_TICKS; tick++) step(&it);
    double ticking = seconds(step, &it), saving = seconds(save, &it), restoring = seconds(restore, &it);
    it.state_bytes = (size_t)etho_snapshot_describe(it.snapshot).state_bytes;
    it.from = malloc(2 * it.state_bytes);
    require(it.from ? etho_snapshot_encode(it.snapshot, &bytes, &size) : ETHO_ERR_MEMORY);
    it.to = it.from + it.state_bytes;
    memset(it.from, 1, 2 * it.state_bytes);
    double copying = seconds(copy, &it);
    etho_program_sources(it.program, &source, 1);
    printf("agents %s  save/memcpy %.2f  restore/memcpy %.2f  (bytes-source)/state %.2f  reload/tick %.1f", argv[3],
           saving / copying, restoring / copying, (double)(size - source.length) / (double)it.state_bytes,
           seconds(reload, &it) / ticking);
    print_watching(&it);
    free(it.from);
    etho_snapshot_free(it.snapshot);
    etho_world_destroy(it.world);
    etho_program_release(it.program);
    return 0;
}

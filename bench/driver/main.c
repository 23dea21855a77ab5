/* Reads commands, one a line with tabs between the words, and answers each with a line. run.py decides what is timed
 * and in what order; the clock is here, so the pipe is never part of a time. */
#include "driver/compare.h"
#include "driver/session.h"
#include "driver/soak.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_word(void) {
    const char *word = strtok(NULL, "\t\n");
    if (!word) stop("a command lacks a word");
    return word;
}

static uint32_t next_number(void) { return (uint32_t)strtoul(next_word(), NULL, 10); }

static loaded_baseline *next_baseline(session *s) {
    uint32_t index = next_number();
    if (index >= s->baseline_count) stop("there is no baseline %u", index);
    return &s->baselines[index];
}

static void answer_seconds(double seconds) { printf("%.9f", seconds); }

static void on_plugin(session *s) { load_plugin(s, next_word()); }
static void on_compile(session *s) { answer_seconds(compile_program(s, next_word())); }
static void on_world(session *s) { create_world(s, next_number(), false); }
static void on_counted_world(session *s) { create_world(s, next_number(), true); }
static void on_step(session *s) { answer_seconds(step_world(s, next_number())); }
static void on_step_busily(session *s) { answer_seconds(step_world_busily(s, next_number())); }
static void on_get(session *s) { answer_seconds(get_each(s, next_word())); }
static void on_set(session *s) { answer_seconds(set_each(s, next_word())); }
static void on_bytes(session *s) { printf("%zu", atomic_load(&s->bytes)); }
static void on_variable_bytes(session *s) { printf("%zu", variable_bytes(s)); }
static void on_hash(session *s) { printf("%016" PRIx64, etho_world_hash(s->world)); }
static void on_simd(session *s) { printf("%s", etho_world_simd(s->world)); }

static void on_pairs(session *s) { answer_seconds(find_pairs(s)); }
static void on_population(session *s) { printf("%" PRIu64, etho_world_population(s->world)); }

static void on_mean(session *s) {
    const char *kind = next_word();
    printf("%.9g", mean_of_ints(s, kind, next_word()));
}

static void on_soak(session *s) {
    uint32_t ticks = next_number();
    soak_report it = soak(s, ticks, next_number());
    printf("%u %.9f %.9f %zu %zu", it.ticks, it.median, it.slow, it.early_bytes, it.late_bytes);
}

static void on_spawn(session *s) {
    const char *kind = next_word();
    answer_seconds(spawn_agents(s, kind, next_number()));
}

static void on_add(session *s) {
    const char *path = next_word();
    answer_seconds(add_programs(s, path, next_word()));
}

static void on_befriend(session *s) {
    const char *list = next_word();
    befriend_agents(s, list, strcmp(next_word(), "funnel") == 0);
}

static void on_baseline(session *s) {
    const char *path = next_word();
    load_baseline(s, path, next_number());
}

static void on_step_baseline(session *s) {
    loaded_baseline *which = next_baseline(s);
    answer_seconds(step_baseline(which, (int32_t)next_number()));
}

static void on_compare(session *s) {
    loaded_baseline *which = next_baseline(s);
    compare(s, which->code, next_word());
}

static void on_compare_closely(session *s) {
    loaded_baseline *which = next_baseline(s);
    compare_closely(s, which->code, next_number());
}

static void on_compare_pairs(session *s) { printf("%zu", compare_pairs(s, next_baseline(s)->code)); }

static const struct {
    const char *name;
    void (*run)(session *s);
} commands[] = {
    {"plugin", on_plugin},                   /* PATH */
    {"compile", on_compile},                 /* PATH */
    {"world", on_world},                     /* THREADS */
    {"counted-world", on_counted_world},     /* THREADS; `bytes` includes it */
    {"spawn", on_spawn},                     /* KIND COUNT */
    {"add", on_add},                         /* PATH KIND */
    {"befriend", on_befriend},               /* VARIABLE random|funnel */
    {"step", on_step},                       /* TICKS */
    {"step-busily", on_step_busily},         /* TICKS */
    {"soak", on_soak},                       /* TICKS SECONDS */
    {"get", on_get},                         /* VARIABLE */
    {"set", on_set},                         /* VARIABLE */
    {"baseline", on_baseline},               /* PATH AGENTS */
    {"step-baseline", on_step_baseline},     /* INDEX TICKS */
    {"compare", on_compare},                 /* INDEX HOW */
    {"compare-closely", on_compare_closely}, /* INDEX VARIABLES */
    {"compare-pairs", on_compare_pairs},     /* INDEX */
    {"mean", on_mean},                       /* KIND VARIABLE */
    {"pairs", on_pairs},
    {"population", on_population},
    {"bytes", on_bytes},
    {"variable-bytes", on_variable_bytes},
    {"hash", on_hash},
    {"simd", on_simd},
};

static void run_command(session *s, const char *name) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(commands[i].name, name) != 0) continue;
        commands[i].run(s);
        putchar('\n');
        fflush(stdout);
        return;
    }
    stop("no command is called '%s'", name);
}

int main(void) {
    session s = {0};
    char line[8192];
    while (fgets(line, sizeof line, stdin)) {
        const char *name = strtok(line, "\t\n");
        if (name) run_command(&s, name);
    }
    etho_world_destroy(s.world);
    etho_program_release(s.program);
    etho_registry_release(s.nodes);
    if (atomic_load(&s.bytes)) stop("Etho did not release %zu bytes", atomic_load(&s.bytes));
    return 0;
}

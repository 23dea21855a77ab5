/* Times the inspector, and prints numbers on one line:
 *   etho_bench_inspector idle FILE KIND AGENTS    seconds for a plain tick, and for one with no page open
 *   etho_bench_inspector frame FILE KIND AGENTS   seconds and bytes for a frame
 *   etho_bench_inspector edit FILE KIND AGENTS    seconds to compile and apply an edit, run a tick and get its frame */
#include <etho/inspector.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 12, WARM_TICKS = 200, IDLE_ROUNDS = 2000, IDLE_AGENT_TICKS = 20000 };

typedef struct trial {
    const char *file;
    etho_world *world;
    etho_inspector *inspector;
    char view[256];
} trial;

static void require(bool holds, const char *trouble) {
    if (holds) return;
    fprintf(stderr, "%s\n", trouble);
    exit(1);
}

static double now(void) {
    struct timespec at;
    clock_gettime(CLOCK_MONOTONIC, &at);
    return (double)at.tv_sec + (double)at.tv_nsec * 1e-9;
}

static size_t ask(const trial *it, const char *name, const char *body, const char *wanted) {
    etho_answer answer = etho_inspector_ask(it->inspector, name, body, strlen(body));
    require(answer.status == 200 && (!wanted || strstr(answer.bytes, wanted)), name);
    free(answer.bytes);
    return answer.size;
}

/* In turns, so that both meet the same noise; and from one snapshot, as some ticks have more to do than others. */
static void time_idle(const trial *it) {
    uint64_t ticks = IDLE_AGENT_TICKS / (etho_world_population(it->world) + 100) + 1;
    double best[2] = {INFINITY, INFINITY};
    etho_snapshot *saved = NULL;
    for (int tick = 0; tick < WARM_TICKS; tick++) require(!etho_world_step(it->world), "step");
    require(!etho_world_save(it->world, &saved), "save");
    for (int round = 0; round < 2 * IDLE_ROUNDS; round++) {
        require(!etho_world_restore(it->world, saved), "restore");
        double start = now();
        for (uint64_t i = 0; i < ticks; i++)
            require(!(round % 2 ? etho_inspector_step(it->inspector, it->world, NULL) : etho_world_step(it->world)),
                    "step");
        best[round % 2] = fmin(best[round % 2], (now() - start) / (double)ticks);
    }
    etho_snapshot_free(saved);
    printf("%g %g\n", best[0], best[1]);
}

static void time_frame(const trial *it) {
    double best = INFINITY;
    size_t bytes = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        bytes = ask(it, "world/frame", it->view, NULL);
        best = fmin(best, now() - start);
    }
    printf("%g %zu\n", best, bytes);
}

/* The whole program is compiled and applied anew, however small the edit. */
static void time_edit(const trial *it) {
    etho_source source;
    etho_program_sources(etho_addon_program(it->world, (etho_addon){0}), &source, 1);
    char *body = malloc(2 * source.length + strlen(it->file) + 64), *end = body;
    require(body, "out of memory");
    end += sprintf(end, "{\"sources\": {\"%s\": \"", it->file);
    for (const char *at = source.text; *at; at++) {
        if (strchr("\n\"\\", *at)) *end++ = '\\';
        *end++ = (char)(*at == '\n' ? 'n' : *at);
    }
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        sprintf(end, "const EDIT = %d\"}}", round);
        double start = now();
        ask(it, "world/reload", body, "\"applied\":true");
        require(!etho_inspector_step(it->inspector, it->world, NULL), "step");
        ask(it, "world/frame", it->view, NULL);
        best = fmin(best, now() - start);
    }
    free(body);
    printf("%g\n", best);
}

static void hold_no_handles(void *context, etho_world *world) { (void)context, (void)world; }

int main(int argc, char **argv) {
    require(argc == 5, "usage: etho_bench_inspector idle|frame|edit FILE KIND AGENTS");
    trial it = {.file = argv[2]};
    etho_program *program;
    etho_kind kind;
    uint32_t agents = (uint32_t)strtoul(argv[4], NULL, 10);
    require(!etho_compile_file(NULL, it.file, &program, NULL) && !etho_world_create(program, NULL, &it.world) &&
                !etho_find_kind(it.world, argv[3], &kind) &&
                (!agents || !etho_spawn(it.world, kind, agents, NULL, 0, NULL)),
            "cannot make the world");
    etho_inspector_def def = etho_inspector_def_default();
    def.world = it.world;
    def.changed = hold_no_handles;
    require(!etho_inspector_open(&def, &it.inspector, NULL), "cannot open the inspector");
    snprintf(it.view, sizeof it.view,
             "{\"view\": {\"left\": 0, \"top\": 0, \"width\": %g, \"columns\": 640, \"rows\": 400}}",
             etho_world_extent(it.world).width);
    (strcmp(argv[1], "idle") == 0 ? time_idle : strcmp(argv[1], "frame") == 0 ? time_frame : time_edit)(&it);
    etho_inspector_close(it.inspector);
    etho_world_destroy(it.world);
    etho_program_release(program);
    return 0;
}

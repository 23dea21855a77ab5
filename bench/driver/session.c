#include "driver/session.h"

#include "workloads/seeds.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

_Noreturn void stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void require(const session *s, etho_status status) {
    if (status != ETHO_OK) stop("%s: %s", etho_status_text(status), s->world ? etho_world_error(s->world) : "no world");
}

void *allocate_items(size_t count, size_t size) {
    void *items = calloc(count + 1, size);
    if (!items) stop("out of memory");
    return items;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void *allocate_counted(void *context, size_t size) {
    atomic_fetch_add_explicit((atomic_size_t *)context, size, memory_order_relaxed);
    return malloc(size);
}

static void release_counted(void *context, void *block, size_t size) {
    atomic_fetch_sub_explicit((atomic_size_t *)context, size, memory_order_relaxed);
    free(block);
}

static etho_allocator counting_allocator(session *s) {
    return (etho_allocator){allocate_counted, release_counted, &s->bytes};
}

/* The largest program whose compiling is timed passes the default limits. */
static etho_compile_def roomy_compile_def(session *s) {
    etho_compile_def def = etho_compile_def_default();
    def.allocator = counting_allocator(s);
    def.nodes = s->nodes;
    def.max_source_bytes *= 4;
    def.max_nodes *= 4;
    return def;
}

static void require_compiled(etho_status status, etho_diagnostics *diagnostics) {
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++)
        fputs(etho_diagnostics_at(diagnostics, i)->rendered, stderr);
    etho_diagnostics_free(diagnostics);
    if (status != ETHO_OK) stop("cannot compile: %s", etho_status_text(status));
}

void load_plugin(session *s, const char *path) {
    if (!s->nodes) require(s, etho_registry_create(NULL, &s->nodes));
    if (etho_registry_load(s->nodes, path)) stop("%s", etho_registry_error(s->nodes));
}

double compile_program(session *s, const char *path) {
    etho_compile_def def = roomy_compile_def(s);
    etho_diagnostics *diagnostics = NULL;
    etho_program_release(s->program);
    double start = now();
    etho_status status = etho_compile_file(&def, path, &s->program, &diagnostics);
    double seconds = now() - start;
    require_compiled(status, diagnostics);
    return seconds;
}

void create_world(session *s, uint32_t threads, bool counts_bytes) {
    etho_world_def def = etho_world_def_default();
    def.threads = threads;
    if (counts_bytes) def.allocator = counting_allocator(s);
    require(s, etho_world_create(s->program, &def, &s->world));
}

double spawn_agents(session *s, const char *kind, uint32_t count) {
    require(s, etho_find_kind(s->world, kind, &s->kind));
    double start = now();
    require(s, etho_spawn(s->world, s->kind, count, NULL, 0, NULL));
    require(s, etho_world_settle(s->world));
    return now() - start;
}

static double add_program(session *s, const char *text, size_t length, const char *kind) {
    etho_compile_def def = roomy_compile_def(s);
    def.base = s->program;
    etho_program *program = NULL;
    etho_diagnostics *diagnostics = NULL;
    etho_addon addon;
    double start = now();
    etho_status status = etho_compile_text(&def, "addon.etho", text, length, &program, &diagnostics);
    require_compiled(status, diagnostics);
    require(s, etho_world_add(s->world, program, NULL, &addon));
    double seconds = now() - start;
    etho_program_release(program);
    require(s, etho_addon_kind(s->world, addon, kind, &s->kind));
    require(s, etho_spawn(s->world, s->kind, 1, NULL, 0, NULL));
    return seconds;
}

double add_programs(session *s, const char *path, const char *kind) {
    FILE *file = fopen(path, "rb");
    if (!file) stop("cannot read %s", path);
    char *text = NULL;
    size_t capacity = 0;
    double seconds = 0;
    for (ssize_t length; (length = getdelim(&text, &capacity, '\f', file)) > 0;)
        seconds += add_program(s, text, (size_t)length - 1, kind);
    free(text);
    fclose(file);
    return seconds;
}

static etho_variable variable_named(session *s, const char *name) {
    etho_variable variable;
    require(s, etho_find_variable(s->world, s->kind, name, &variable));
    return variable;
}

void befriend_agents(session *s, const char *list, bool funnel) {
    etho_variable variable = variable_named(s, list);
    uint32_t agents = (uint32_t)etho_world_population(s->world);
    for (uint32_t id = 0; id < agents; id++) {
        etho_value friends[FRIENDS];
        for (uint32_t slot = 0; slot < FRIENDS; slot++)
            friends[slot] = etho_reference(etho_agent_from_id(friend_of(id, slot, agents, funnel)));
        require(s, etho_set(s->world, etho_agent_from_id(id), variable, etho_list(friends, FRIENDS)));
    }
}

/* A fault skips work, which would flatter the time. */
static void require_no_fault(session *s) {
    const etho_fault *faults;
    size_t count;
    require(s, etho_world_faults(s->world, &faults, &count));
    if (count) stop("%s:%u: fault: %s", faults->file, faults->line, faults->message);
}

double step_world(session *s, uint32_t ticks) {
    etho_status status = ETHO_OK;
    double start = now();
    for (uint32_t i = 0; i < ticks && status == ETHO_OK; i++) status = etho_world_step(s->world);
    double seconds = now() - start;
    require(s, status);
    require_no_fault(s);
    return seconds;
}

double step_world_busily(session *s, uint32_t ticks) {
    clock_t start = clock();
    step_world(s, ticks);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

double get_each(session *s, const char *name) {
    etho_variable variable = variable_named(s, name);
    uint64_t agents = etho_world_population(s->world);
    etho_value value;
    double start = now();
    for (uint64_t id = 0; id < agents; id++) require(s, etho_get(s->world, etho_agent_from_id(id), variable, &value));
    return now() - start;
}

double set_each(session *s, const char *name) {
    etho_variable variable = variable_named(s, name);
    uint64_t agents = etho_world_population(s->world);
    double start = now();
    for (uint64_t id = 0; id < agents; id++)
        require(s, etho_set(s->world, etho_agent_from_id(id), variable, etho_float((float)id)));
    return now() - start;
}

double find_pairs(session *s) {
    const etho_pair *pairs;
    size_t count;
    step_world(s, 1);
    double start = now();
    require(s, etho_touching_pairs(s->world, &pairs, &count));
    return now() - start;
}

double mean_of_ints(session *s, const char *kind, const char *name) {
    require(s, etho_find_kind(s->world, kind, &s->kind));
    etho_variable variable = variable_named(s, name);
    size_t count = etho_kind_agents(s->world, s->kind, NULL, 0);
    etho_agent *agents = allocate_items(count, sizeof *agents);
    etho_kind_agents(s->world, s->kind, agents, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        etho_value value;
        require(s, etho_get(s->world, agents[i], variable, &value));
        sum += value.as.integer;
    }
    free(agents);
    return sum / (double)count;
}

void load_baseline(session *s, const char *path, uint32_t agents) {
    if (s->baseline_count == MAX_BASELINES) stop("too many baselines");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const baseline *code = library ? dlsym(library, "exported_baseline") : NULL;
    if (!code) stop("%s", dlerror());
    code->start(agents);
    s->baselines[s->baseline_count++] = (loaded_baseline){code, 0};
}

double step_baseline(loaded_baseline *of, int32_t ticks) {
    double start = now();
    of->code->run(of->ticks + 1, ticks);
    double seconds = now() - start;
    of->ticks += ticks;
    return seconds;
}

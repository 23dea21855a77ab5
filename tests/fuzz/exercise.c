#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_BLOCK = 1 << 22, MOST_KINDS = 6, TICKS = 2 };
static const etho_limits small_limits = {200, 300, 20000, 1000, 1 << 16, 1 << 22};

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

static void *allocate(void *context, size_t size) {
    (void)context;
    return size > LARGEST_BLOCK ? NULL : malloc(size);
}

static void release(void *context, void *block, size_t size) {
    (void)context, (void)size;
    free(block);
}

etho_allocator fuzz_allocator(void) { return (etho_allocator){allocate, release, NULL}; }

etho_world_def fuzz_world_def(void) {
    etho_world_def def = etho_world_def_default();
    def.allocator = fuzz_allocator();
    def.limits = small_limits;
    return def;
}

etho_read_def fuzz_read_def(void) {
    etho_read_def def = etho_read_def_default();
    def.allocator = fuzz_allocator();
    def.memory_bytes = 1 << 26;
    return def;
}

bool has_small_limits(const etho_snapshot *snapshot) {
    etho_limits limits = etho_snapshot_describe(snapshot).limits;
    return limits.agent_work <= small_limits.agent_work && limits.deliveries <= small_limits.deliveries &&
           limits.agents <= small_limits.agents;
}

static bool succeeded(etho_status status) {
    REQUIRE(status == ETHO_OK || status == ETHO_ERR_MEMORY || status == ETHO_ERR_LIMIT);
    return status == ETHO_OK;
}

static bool run_ticks(etho_world *world) {
    for (int tick = 0; tick < TICKS; tick++) {
        const etho_output *lines = NULL;
        size_t count = 0;
        if (!succeeded(etho_world_step(world)) || !succeeded(etho_world_take_output(world, &lines, &count)))
            return false;
    }
    return true;
}

static etho_world *copy_through_bytes(etho_world *world) {
    etho_read_def read_def = fuzz_read_def();
    etho_world_def world_def = fuzz_world_def();
    etho_snapshot *saved = NULL, *decoded = NULL;
    etho_world *copy = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    if (succeeded(etho_world_save(world, &saved)) && succeeded(etho_snapshot_encode(saved, &bytes, &size)) &&
        succeeded(etho_snapshot_decode(&read_def, bytes, size, &decoded, NULL)))
        succeeded(etho_world_load(decoded, &world_def, &copy));
    etho_snapshot_free(saved);
    etho_snapshot_free(decoded);
    return copy;
}

static bool stay_equal(etho_world *world, etho_world *copy, bool must) {
    if (!run_ticks(world) || !run_ticks(copy)) return false;
    REQUIRE(!must || etho_world_hash(world) == etho_world_hash(copy));
    return true;
}

void exercise_world(etho_world *world, bool is_forged) {
    const etho_drawing *drawings = NULL;
    size_t count = 0;
    if (!run_ticks(world) || !succeeded(etho_world_draw(world, &drawings, &count))) return;
    etho_world *copy = copy_through_bytes(world);
    if (copy && stay_equal(world, copy, true) &&
        succeeded(etho_world_reload(copy, etho_addon_program(copy, (etho_addon){0}), NULL)))
        stay_equal(world, copy, !is_forged);
    etho_world_destroy(copy);
}

/* Windows of more than eight rows run as vectors, and smaller ones in the interpreter. */
bool populate(etho_world *world) {
    etho_kind kinds[MOST_KINDS];
    size_t count = etho_kinds(world, kinds, MOST_KINDS);
    for (size_t i = 0; i < count && i < MOST_KINDS; i++)
        if (etho_spawn(world, kinds[i], i % 2 ? 2 : 11, NULL, 0, NULL) == ETHO_ERR_MEMORY) return false;
    return true;
}

static bool read_no_file(void *context, const char *path, const char **text, size_t *length) {
    (void)context, (void)path;
    *text = NULL, *length = 0;
    return false;
}

void exercise_source(const char *text, size_t length) {
    etho_compile_def def = etho_compile_def_default();
    def.allocator = fuzz_allocator();
    def.files.read = read_no_file;
    def.max_nodes = 20000;
    etho_program *program = NULL;
    etho_diagnostics *diagnostics = NULL;
    etho_status status = etho_compile_text(&def, "fuzz.etho", text, length, &program, &diagnostics);
    REQUIRE(status != ETHO_ERR_PROGRAM || etho_diagnostics_count(diagnostics) > 0);
    etho_diagnostics_free(diagnostics);
    if (status) return;

    etho_world_def world_def = fuzz_world_def();
    etho_world *world = NULL;
    if (succeeded(etho_world_create(program, &world_def, &world)) && populate(world)) exercise_world(world, false);
    etho_world_destroy(world);
    etho_program_release(program);
}

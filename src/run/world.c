/* Creating and destroying a world. */
#include "etho/probe.h"
#include "run/api/journal.h"
#include "run/space/fields.h"
#include "run/space/searches.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

static bool is_valid(const etho_world_def *def) {
    return def->size == sizeof *def && !def->allocator.allocate == !def->allocator.release &&
           !def->jobs.enqueue == !def->jobs.finish;
}

/* Takes all that lasts as long as the world. */
static bool furnish(etho_world *world, const etho_program *program, const etho_world_def *def,
                    const kernel_set *kernels, bool with_tasks) {
    uint32_t threads = def->threads ? def->threads : etho_core_count(), words = program->world->variable_words;
    threads = MIN(threads, MAX_THREADS);
    world->uniforms = ARENA_NEW(&world->storage, uint32_t, UNIFORM_WORLD + words);
    world->settling.sums = ARENA_NEW(&world->storage, running_sum, words);
    world->workers = ARENA_NEW(&world->storage, worker, threads);
    if (!etho_hosts_start(world, def->nodes, threads) || world->storage.failed) return false;
    world->worker_count = threads;
    for (uint32_t i = 0; i < threads; i++) {
        world->workers[i].runner = (runner){.uniforms = world->uniforms, .serve = etho_serve, .kernels = kernels};
        world->workers[i].world = world;
    }
    if (threads == 1 || !with_tasks) return true;
    world->tasks = etho_tasks_create(&world->allocator, &def->jobs, threads);
    return world->tasks != NULL;
}

static etho_status start(etho_world *world, etho_program *program, etho_limits limits) {
    unit *base;
    etho_status status = etho_unit_load(world, program, limits, &base);
    if (status) return status;
    table *itself = world->tables.items[0];
    if (!etho_texts_start(world) || !etho_table_resize(world, itself, 1)) return ETHO_ERR_MEMORY;
    status = etho_table_prepare(world, itself, itself->kind);
    if (status) return status;
    float_mode host_mode = etho_enter(world);
    etho_set_tick(world, 0);
    etho_allow_measures(world);
    etho_bear_world(world);
    if (!is_broken(world)) {
        etho_freeze(world);
        etho_settle(world, NULL, MAX_ROUNDS);
    }
    if (!is_broken(world)) etho_freeze(world);
    return etho_leave(world, host_mode);
}

static bool fields_fit(const etho_program *program, const etho_world_def *def) {
    unsigned long long needed = etho_fields_bytes(&program->space), allowed = def->limits.memory_bytes;
    if (needed > allowed && def->reason) {
        snprintf(def->reason->text, sizeof def->reason->text,
                 "the world's fields need %llu bytes, and the limit memory_bytes is %llu", needed, allowed);
    }
    return needed <= allowed;
}

etho_status etho_world_begin(const etho_program *program, const etho_world_def *def, bool with_tasks,
                             etho_world **world) {
    if (!program || program->base || !is_valid(def)) return ETHO_ERR_ARGUMENT;
    const char *forced = getenv("ETHO_SIMD");
    const kernel_set *kernels = etho_kernels_find(forced && *forced ? forced : NULL);
    if (!kernels) return ETHO_ERR_ARGUMENT;
    if (!fields_fit(program, def)) return ETHO_ERR_LIMIT;

    etho_world *made = etho_allocate_zeroed(&def->allocator, sizeof *made);
    if (!made) return ETHO_ERR_MEMORY;
    made->allocator = made->storage.allocator = made->taken.allocator = made->posts.storage.allocator = def->allocator;
    made->seed = def->seed;
    made->logs = def->logs;
    made->sponsors.columns = 1;
    etho_mutex_init(&made->texts.lock);
    etho_mutex_init(&made->faults.lock);
    etho_mutex_init(&made->posts.lock);
    etho_mutex_init(&made->hosts.lock);
    if (!furnish(made, program, def, kernels, with_tasks) || !etho_fields_start(made, &program->space)) {
        etho_world_destroy(made);
        return ETHO_ERR_MEMORY;
    }
    *world = made;
    return ETHO_OK;
}

etho_status etho_world_create(etho_program *program, const etho_world_def *def, etho_world **world) {
    etho_world_def usual = etho_world_def_default();
    etho_world *made = NULL;
    if (!def) def = &usual;
    if (!world) return ETHO_ERR_ARGUMENT;
    *world = NULL;
    etho_status status = etho_world_begin(program, def, true, &made);
    if (!status) status = start(made, program, def->limits);
    if (status == ETHO_ERR_LIMIT && made && def->reason)
        snprintf(def->reason->text, sizeof def->reason->text, "%s", made->error);
    if (status)
        etho_world_destroy(made);
    else
        *world = made;
    return status;
}

static void free_lists(etho_world *world) {
    const etho_allocator *allocator = &world->allocator;
    etho_box_free(allocator, &world->from_host);
    etho_box_free(allocator, &world->carried);
    etho_box_free(allocator, &world->earlier_lines);
    etho_directory_free(allocator, &world->directory);
    etho_key_map_free(allocator, &world->addon_events);
    ARRAY_FREE(allocator, world->tables);
    ARRAY_FREE(allocator, world->free_tables);
    ARRAY_FREE(allocator, world->with_destroyed);
    ARRAY_FREE(allocator, world->watched);
    ARRAY_FREE(allocator, world->loans);
    ARRAY_FREE(allocator, world->holds);
    ARRAY_FREE(allocator, world->jobs);
    ARRAY_FREE(allocator, world->units);
    ARRAY_FREE(allocator, world->free_units);
    ARRAY_FREE(allocator, world->values);
    ARRAY_FREE(allocator, world->words);
    ARRAY_FREE(allocator, world->arguments);
}

void etho_world_destroy(etho_world *world) {
    if (!world || world->busy) return;
    noted(world, ETHO_OK, (host_input){.sort = HOST_ENDS});
    etho_probe_stop(world);
    float_mode host_mode = etho_enter(world);
    etho_abort_host_nodes(world);
    etho_hosts_free(world);
    float_mode_leave(host_mode);
    etho_tasks_destroy(world->tasks);
    etho_free_retired(world);
    while (world->newest) {
        unit *it = world->newest;
        etho_unit_unlink(world, it);
        etho_unit_free(world, it);
    }
    for (uint32_t i = 0; i < world->worker_count; i++) etho_worker_free(&world->workers[i]);
    etho_settling_free(world);
    etho_crowds_free(world);
    etho_host_search_free(world);
    etho_canvas_free(world);
    etho_texts_free(world);
    etho_faults_free(world);
    free_lists(world);
    etho_mutex_destroy(&world->posts.lock);
    etho_arena_free(&world->posts.storage);
    etho_arena_free(&world->taken);
    etho_arena_free(&world->storage);
    etho_allocator allocator = world->allocator;
    etho_release(&allocator, world, sizeof *world);
}

uint64_t etho_world_tick(const etho_world *world) { return world ? world->tick : 0; }
uint32_t etho_world_rate(const etho_world *world) { return world ? world->base->program->rate : 0; }
uint32_t etho_world_threads(const etho_world *world) { return world ? world->worker_count : 0; }
uint64_t etho_world_population(const etho_world *world) {
    return world ? (uint64_t)counter_get(&world->base->agents) : 0;
}
const char *etho_world_simd(const etho_world *world) {
    return world ? etho_kernels_name(world->workers->runner.kernels) : NULL;
}

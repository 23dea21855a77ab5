/* Usage: etho_side FILE.xml AGENTS TICKS */
#include <etho/btcpp.h>
#include <etho/etho.h>
#include <stdlib.h>
#include <string.h>

#include "leaves.h"

static uint32_t *port_word(const etho_batch *batch, uint32_t port, uint32_t row) {
    return batch->ports[port].words + row * batch->ports[port].step;
}

static inline void test(const etho_batch *batch, bool (*holds)(uint32_t)) {
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        uint32_t row = batch->rows[i];
        batch->outcomes[row] = holds(*port_word(batch, 0, row) + (uint32_t)batch->tick) ? ETHO_SUCCESS : ETHO_FAILURE;
    }
    *(uint64_t *)batch->context += batch->count;
}

static inline void act(const etho_batch *batch, bool (*ends)(uint32_t)) {
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        uint32_t row = batch->rows[i], phase = *port_word(batch, 0, row) + (uint32_t)batch->tick;
        batch->outcomes[row] = !ends(phase) ? ETHO_RUNNING : action_succeeds(phase) ? ETHO_SUCCESS : ETHO_FAILURE;
    }
    *(uint64_t *)batch->context += batch->count;
}

static void count_halt(etho_call *call, etho_outcome how) { *(uint64_t *)call->context += how == ETHO_ABORTED; }

static void test_always(const etho_batch *batch) { test(batch, always); }
static void test_often(const etho_batch *batch) { test(batch, often); }
static void test_rarely(const etho_batch *batch) { test(batch, rarely); }
static void act_briefly(const etho_batch *batch) { act(batch, brief_ends); }
static void act_long(const etho_batch *batch) { act(batch, long_ends); }

static void require(etho_status status) {
    if (status == ETHO_OK) return;
    fprintf(stderr, "%s\n", etho_status_text(status));
    exit(1);
}

static void add_leaf(etho_registry *to, const char *name, bool is_action, void (*update)(const etho_batch *),
                     void *calls) {
    static const etho_parameter seed = {"seed", "int", NULL, ETHO_LIVE, NULL};
    etho_node_def leaf = {.size = sizeof leaf, .context = calls, .update_batch = update};
    leaf.info = (etho_node_info){name, is_action ? ETHO_ACTION : ETHO_CONDITION, NULL, NULL, &seed, 1};
    if (is_action) leaf.terminate = count_halt;
    require(etho_registry_add(to, &leaf));
}

static etho_program *load(const char *path, uint64_t *calls) {
    etho_compile_def def = etho_compile_def_default();
    require(etho_registry_create(NULL, &def.nodes));
    add_leaf(def.nodes, "Always", false, test_always, calls);
    add_leaf(def.nodes, "Often", false, test_often, calls);
    add_leaf(def.nodes, "Rarely", false, test_rarely, calls);
    add_leaf(def.nodes, "Brief", true, act_briefly, calls);
    add_leaf(def.nodes, "Long", true, act_long, calls);
    etho_btcpp_def tree = {.size = sizeof tree, .rate = RATE, .nodes = def.nodes};
    char *source;
    etho_program *program;
    require(etho_btcpp_import(&tree, path, &source, NULL));
    require(etho_compile_text(&def, path, source, strlen(source), &program, NULL));
    etho_btcpp_free(&tree, source);
    etho_registry_release(def.nodes);
    return program;
}

static void spawn_seeded(etho_world *world, etho_kind kind, uint32_t count) {
    etho_agent first;
    etho_variable seed;
    require(etho_find_variable(world, kind, "seed", &seed));
    require(etho_spawn(world, kind, count, NULL, 0, &first));
    for (uint32_t i = 0; i < count; i++)
        require(etho_set(world, etho_agent_from_id(etho_agent_id(first) + i), seed, etho_int((int32_t)i)));
}

static void step(void *world) { require(etho_world_step(world)); }

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    uint64_t calls = 0;
    etho_program *program = load(argv[1], &calls);
    etho_world *world;
    etho_kind kind;
    require(etho_world_create(program, NULL, &world));
    require(etho_find_kind(world, "Main", &kind));
    size_t before = bytes_held();
    spawn_seeded(world, kind, (uint32_t)strtoul(argv[2], NULL, 10));
    measure(step, world, strtol(argv[3], NULL, 10), before, &calls);
    etho_world_destroy(world);
    etho_program_release(program);
    return 0;
}

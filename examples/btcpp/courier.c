/* Runs a BehaviorTree.CPP tree whose leaves are written in C. Usage: courier FILE.xml */
#include <etho/btcpp.h>
#include <etho/etho.h>
#include <stdio.h>
#include <string.h>

static const etho_parameter rested_ports[] = {{"walked", "int", NULL, ETHO_IN, NULL},
                                              {"limit", "int", "2", ETHO_IN, NULL}};

static etho_outcome is_rested(etho_call *call) {
    return *etho_call_int(call, 0) < *etho_call_int(call, 1) ? ETHO_SUCCESS : ETHO_FAILURE;
}

static const etho_parameter walk_ports[] = {{"goal", "int", NULL, ETHO_IN, NULL},
                                            {"walked", "int", NULL, ETHO_OUT, NULL}};

static etho_outcome walk(etho_call *call) {
    puts(call->batch->entered ? "setting out" : "walking on");
    return ++*etho_call_int(call, 1) < *etho_call_int(call, 0) ? ETHO_RUNNING : ETHO_SUCCESS;
}

static void stop_walking(etho_call *call, etho_outcome how) {
    if (how == ETHO_ABORTED) printf("halted at step %d\n", *etho_call_int(call, 1));
}

static const etho_node_def leaves[] = {
    {.size = sizeof *leaves, .info = {"IsRested", ETHO_CONDITION, NULL, NULL, rested_ports, 2}, .update = is_rested},
    {.size = sizeof *leaves,
     .info = {"Walk", ETHO_ACTION, NULL, NULL, walk_ports, 2},
     .update = walk,
     .terminate = stop_walking},
};

static void report(etho_diagnostics *diagnostics) {
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++)
        fputs(etho_diagnostics_at(diagnostics, i)->rendered, stderr);
    etho_diagnostics_free(diagnostics);
}

static etho_program *load(const char *path, etho_registry *nodes) {
    etho_btcpp_def tree = {.size = sizeof tree, .nodes = nodes};
    etho_diagnostics *diagnostics;
    char *source;
    etho_btcpp_import(&tree, path, &source, &diagnostics);
    report(diagnostics);
    if (!source) return NULL;

    etho_compile_def def = etho_compile_def_default();
    def.nodes = nodes;
    etho_program *program;
    etho_compile_text(&def, "imported", source, strlen(source), &program, &diagnostics);
    report(diagnostics);
    etho_btcpp_free(&tree, source);
    return program;
}

int main(int argc, char **argv) {
    etho_registry *nodes = NULL;
    etho_status status = argc == 2 ? etho_registry_create(NULL, &nodes) : ETHO_ERR_ARGUMENT;
    for (size_t i = 0; !status && i < sizeof leaves / sizeof *leaves; i++)
        status = etho_registry_add(nodes, &leaves[i]);
    etho_program *program = status ? NULL : load(argv[1], nodes);

    etho_world *world = NULL;
    etho_kind courier;
    status = etho_world_create(program, NULL, &world);
    if (!status) status = etho_find_kind(world, "Courier", &courier);
    if (!status) status = etho_spawn(world, courier, 1, NULL, 0, NULL);
    for (int tick = 0; !status && tick < 4; tick++) status = etho_world_step(world);

    etho_world_destroy(world);
    etho_program_release(program);
    etho_registry_release(nodes);
    return status != ETHO_OK;
}

/* A host in plain C11, which shows that the headers serve C as they serve C++. */
#include "c_host.h"

#include <string.h>

#include "etho/etho.h"

int count_ticks_from_c(int ticks) {
    const char *source = "agent Counter { var n = 0; on tick { n += 1 } }";
    etho_compile_def compile_def = etho_compile_def_default();
    etho_world_def world_def = etho_world_def_default();
    etho_program *program = NULL;
    etho_world *world = NULL;
    etho_kind kind = {0};
    etho_agent agent = {0};
    etho_variable n = {0};
    etho_value value = etho_int(-1);

    etho_status status = etho_compile_text(&compile_def, "counter.etho", source, strlen(source), &program, NULL);
    if (status == ETHO_OK) status = etho_world_create(program, &world_def, &world);
    if (status == ETHO_OK) status = etho_find_kind(world, "Counter", &kind);
    if (status == ETHO_OK) status = etho_find_variable(world, kind, "n", &n);
    if (status == ETHO_OK) status = etho_spawn(world, kind, 1, NULL, 0, &agent);
    for (int i = 0; i < ticks && status == ETHO_OK; i++) status = etho_world_step(world);
    if (status == ETHO_OK) status = etho_get(world, agent, n, &value);
    etho_world_destroy(world);
    etho_program_release(program);
    return status == ETHO_OK ? value.as.integer : -1;
}

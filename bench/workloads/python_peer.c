/* The C host that Python is measured against. It is loaded into Python's process, and calls the same library. */
#include "etho/etho.h"

#include <string.h>

etho_world *peer_open(const char *source) {
    etho_program *program;
    etho_world *world = NULL;
    if (!etho_compile_text(NULL, "peer", source, strlen(source), &program, NULL))
        etho_world_create(program, NULL, &world);
    etho_program_release(program);
    return world;
}

/* Gives each named variable of the first Units the same array of floats. */
etho_status peer_spawn(etho_world *world, uint32_t count, const char *const *names, const float *values) {
    etho_kind kind;
    etho_status status = etho_find_kind(world, "Unit", &kind);
    if (!status) status = etho_spawn(world, kind, count, NULL, 0, NULL);
    for (; !status && *names; names++) {
        etho_variable variable;
        etho_column column;
        status = etho_find_variable(world, kind, *names, &variable);
        if (!status) status = etho_get_column(world, kind, variable, &column);
        if (!status) memcpy(column.parts[0], values, count * sizeof *values);
    }
    return status;
}

etho_status peer_step(etho_world *world, uint32_t ticks) {
    etho_status status = ETHO_OK;
    for (uint32_t i = 0; !status && i < ticks; i++) status = etho_world_step(world);
    return status;
}

#include "program/program.h"

void etho_program_retain(etho_program *program) { reference_keep(&program->references); }

void etho_program_release(etho_program *program) {
    if (!program || !reference_drop(&program->references)) return;
    etho_program *base = program->base;
    etho_registry_release(program->origin.nodes);
    etho_arena_free(&program->symbol_memory);
    etho_arena_free(&program->memory);
    etho_program_release(base);
}

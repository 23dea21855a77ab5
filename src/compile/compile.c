/* The public way in: sets up a compile, runs its steps and hands over the result. */
#include "base/float_mode.h"
#include "compile/index.h"
#include "compile/origin.h"

#include <stdio.h>

/* Most nodes need far less, but some lower to ten times as much, so their count alone does not bound the memory. */
enum { BYTES_A_NODE = 384 };

static bool is_valid_def(const etho_compile_def *def) {
    if (def->size != sizeof *def || !def->allocator.allocate != !def->allocator.release) return false;
    if (def->base && !def->base->symbols) return false;
    if (def->grant_count && (!def->grants || !def->base)) return false;
    for (uint32_t i = 0; i < def->grant_count; i++) {
        if (!def->grants[i]) return false;
    }
    return true;
}

static etho_program *create_program(const etho_compile_def *def) {
    arena memory = {.allocator = def->allocator};
    etho_program *program = ARENA_NEW(&memory, etho_program, 1);
    if (!program) return NULL;
    program->memory = memory;
    program->symbol_memory.allocator = def->allocator;
    counter_set(&program->references, 1);
    etho_origin_start(program, def);
    if (def->base) {
        program->base = (etho_program *)def->base; /* Only its count of references changes. */
        etho_program_retain(program->base);
        program->rate = def->base->rate;
        program->world = def->base->world;
        program->space = def->base->space;
        program->first_owner = (uint32_t)def->base->owners.count;
        program->first_event = (uint32_t)def->base->events.count;
    }
    return program;
}

static void add_pace(compiler *c) {
    if (!c->program->base) c->program->pace = etho_shared_owner(c, "<pace>", PACE_WORDS);
}

static void run_steps(compiler *c, const char *path, const char *text, size_t length) {
    const etho_program *base = c->program->base;
    c->nodes = &c->work;
    c->lasting = base ? &c->work : &c->program->symbol_memory;
    c->in.home = c->symbols = ARENA_NEW(c->lasting, symbols, 1);
    c->lowering = etho_lowering_create(c->program, &c->work);
    c->out_of_memory = !c->symbols || !c->lowering;
    if (c->out_of_memory) return;
    if (base)
        *c->symbols =
            (symbols){.base = base->symbols, .field_type = base->symbols->field_type, .halted = base->symbols->halted};
    else
        c->program->symbols = c->symbols;

    etho_load(c, path, text, length);
    c->errors.muted = c->lacks_files; /* Any name may have come from one of those. */
    etho_note_losses(c);
    if (c->errors.muted && !c->index) return;

    void (*const steps[])(compiler *) = {
        etho_declare,           etho_read_grants,   etho_order_owners,   etho_resolve_all,
        etho_lay_out_variables, etho_describe_body, etho_compile_owners, add_pace};
    for (size_t i = 0; i < COUNT_OF(steps) && !etho_out_of_memory(c) && !c->too_large; i++) steps[i](c);
}

static int64_t memory_limit(const etho_program *of) {
    const etho_compile_def usual = etho_compile_def_default();
    return (int64_t)MAX(of->origin.max_nodes, of->base ? usual.max_addon_nodes : usual.max_nodes) * BYTES_A_NODE;
}

static void share_allowance(compiler *c, int64_t *allowance) {
    c->work.allowance = c->program->memory.allowance = c->program->symbol_memory.allowance = allowance;
}

/* Earlier messages may only stem from the lack of memory. */
static etho_status refuse_for_memory(compiler *c, const char *path) {
    reporter alone = {.allocator = c->errors.allocator, .sources = c->errors.sources};
    reporter_hand_over(&c->errors, NULL);
    c->errors = alone;
    char message[160];
    snprintf(message, sizeof message,
             "the program is too large: compiling it passes the limit of %lld MB, which grows with %s",
             (long long)(memory_limit(c->program) / 1000000), c->program->base ? "max_addon_nodes" : "max_nodes");
    if (c->at.length)
        etho_error(&c->errors, c->at, "%s", message);
    else
        etho_file_error(&c->errors, path, "%s", message);
    return c->errors.out_of_memory ? ETHO_ERR_MEMORY : ETHO_ERR_PROGRAM;
}

static void hand_to_index(compiler *c) {
    source_index *index = c->index;
    etho_program_retain(index->program = c->program);
    for (size_t i = 0; i < c->files.count; i++) (void)ARENA_PUSH(&index->memory, index->files, c->files.items[i]);
    c->out_of_memory |= index->memory.failed;
}

static etho_status compile(const etho_compile_def *def, const char *path, const char *text, size_t length,
                           source_index *index, etho_program **program, etho_diagnostics **diagnostics) {
    etho_compile_def defaults = etho_compile_def_default();
    if (!def) def = &defaults;
    if (program) *program = NULL;
    if (diagnostics) *diagnostics = NULL;
    if (!program || !path || !is_valid_def(def)) return ETHO_ERR_ARGUMENT;

    compiler c = {.def = def, .program = create_program(def), .weight = 1, .index = index};
    if (!c.program) return ETHO_ERR_MEMORY;
    c.errors.allocator = c.work.allocator = c.scratch.allocator = def->allocator;
    c.work.gives_up = true;
    int64_t allowance = memory_limit(c.program);
    share_allowance(&c, &allowance);
    float_mode host_mode = float_mode_enter();
    run_steps(&c, path, text, length);
    float_mode_leave(host_mode);
    share_allowance(&c, NULL);
    if (index) hand_to_index(&c);

    etho_status status = etho_out_of_memory(&c) ? ETHO_ERR_MEMORY : c.errors.error_count ? ETHO_ERR_PROGRAM : ETHO_OK;
    if (allowance < 0 && !index) status = refuse_for_memory(&c, path);
    reporter_hand_over(&c.errors, status != ETHO_ERR_MEMORY ? diagnostics : NULL);
    etho_arena_free(&c.work);
    etho_arena_free(&c.scratch);
    if (status == ETHO_OK)
        *program = c.program;
    else
        etho_program_release(c.program);
    return status;
}

etho_status etho_compile_text(const etho_compile_def *def, const char *name, const char *text, size_t length,
                              etho_program **program, etho_diagnostics **diagnostics) {
    bool has_text = text || !length;
    return compile(def, has_text ? name : NULL, text ? text : "", length, NULL, program, diagnostics);
}

etho_status etho_compile_file(const etho_compile_def *def, const char *path, etho_program **program,
                              etho_diagnostics **diagnostics) {
    return compile(def, path, NULL, 0, NULL, program, diagnostics);
}

etho_status etho_compile_index(const etho_compile_def *def, const char *path, const char *text, size_t length,
                               source_index *index) {
    *index = (source_index){.memory.allocator = def->allocator};
    etho_program *program = NULL;
    etho_status status =
        def->base ? ETHO_ERR_ARGUMENT : compile(def, path, text, length, index, &program, &index->diagnostics);
    etho_program_release(program);
    return status == ETHO_ERR_PROGRAM ? ETHO_OK : status;
}

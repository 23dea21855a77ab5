/* Reading a snapshot: its programs and the world's numbers. */
#include "store/decode.h"

#include "compile/origin.h"
#include "run/api/values.h"
#include "run/space/fields.h"
#include "store/trust.h"

/* Far beyond any real run, and short of where counts could overflow. */
#define MAX_COUNTED ((uint64_t)1 << 62)
#define MAX_UNIT_NUMBER (((uint64_t)1 << (64 - HANDLE_SLOT_SHIFT)) - 1)

const title *etho_decode_title(decoder *with, role first, role last) {
    const title *found = etho_get_title(with->in, &with->titles, &with->scratch);
    if (!found || (found->role >= first && found->role <= last)) return found;
    etho_refuse_data(with->in, "it names '%s' in the wrong place", found->name);
    return NULL;
}

static etho_limits decode_limits(reader *in) {
    etho_limits limits;
    limits.agents = (uint32_t)etho_get_number(in, UINT32_MAX, "a limit");
    limits.agent_work = (uint32_t)etho_get_number(in, UINT32_MAX, "a limit");
    limits.total_work = etho_get_number(in, UINT64_MAX, "a limit");
    limits.deliveries = etho_get_number(in, UINT64_MAX, "a limit");
    limits.queue_bytes = etho_get_number(in, UINT32_MAX, "a limit");
    limits.memory_bytes = etho_get_number(in, UINT64_MAX, "a limit");
    return limits;
}

static origin decode_origin(decoder *with) {
    reader *in = with->in;
    origin source = {.max_source_bytes = (uint32_t)etho_get_number(in, UINT32_MAX, "a limit")};
    source.max_nodes = (uint32_t)etho_get_number(in, UINT32_MAX, "a limit");
    source.max_agent_bytes = (uint32_t)etho_get_number(in, UINT32_MAX, "a limit");
    source.restartable = etho_get_number(in, 1, "a flag");
    for (uint32_t left = etho_get_count(in, "the count of grants"); left && !in->status; left--) {
        const char *grant = etho_get_name(in, &with->scratch);
        reader_granted(in, ARENA_PUSH(&with->scratch, source.grants, grant));
    }
    for (uint32_t left = etho_get_count(in, "the count of files"); left && !in->status; left--) {
        const char *path = etho_get_name(in, &with->scratch);
        text_literal text = etho_get_text(in);
        reader_granted(in, ARENA_PUSH(&with->scratch, source.files, (kept_file){path, text.text, text.length}));
    }
    if (!source.files.count) etho_refuse_data(in, "a program has no source");
    return source;
}

static etho_program *compile_saved(decoder *with, const origin *source) {
    etho_program *program = NULL;
    etho_diagnostics *problems = NULL;
    etho_status status = etho_compile_again(source, &with->scratch.allocator,
                                            with->world ? with->world->base->program : NULL, &program, &problems);
    const etho_diagnostic *first = first_error(problems);
    if (status && status != ETHO_ERR_MEMORY) {
        etho_refuse_data(with->in, "the saved source does not compile: %s:%lu: %s", first ? first->file : "",
                         first ? (unsigned long)first->line : 0, first ? first->message : etho_status_text(status));
    }
    etho_diagnostics_free(problems);
    etho_reader_accepts(with->in, status);
    return program;
}

static bool slot_is_taken(const etho_world *world, uint32_t slot) {
    return slot < world->units.count && world->units.items[slot].unit;
}

static void decode_unit(decoder *with) {
    reader *in = with->in;
    uint64_t handle = etho_get_number(in, with->world ? MAX_UNIT_NUMBER : 0, "the number of a program")
                      << HANDLE_SLOT_SHIFT;
    etho_limits limits = decode_limits(in);
    uint64_t deliveries = etho_get_number(in, MAX_COUNTED, "the count of deliveries");
    origin source = decode_origin(with);
    etho_check_saved_limits(in, with->def, &limits, &source, with->world != NULL);
    if (with->world && slot_is_taken(with->world, handle_slot(handle)))
        etho_refuse_data(in, "two programs have one number");
    etho_program *program = in->status ? NULL : compile_saved(with, &source);
    etho_world_def def = etho_quiet_def(&with->scratch.allocator);
    if (program && etho_fields_bytes(&program->space) > limits.memory_bytes && !with->world)
        etho_refuse_data(in, "its fields pass its own limit memory_bytes");
    if (!in->status && !with->world) etho_reader_accepts(in, etho_world_begin(program, &def, false, &with->world));
    if (!in->status && etho_reader_accepts(in, etho_shell_load(with->world, program, limits, handle)))
        with->world->newest->deliveries = MIN(deliveries, limits.deliveries);
    etho_program_release(program);
}

/* Each slot that has no program must be named once. */
static void decode_free_slots(decoder *with) {
    etho_world *world = with->world;
    size_t count = etho_get_number(with->in, MAX_SLOTS - 1, "the count of free numbers");
    size_t total = count + 1 + etho_world_addons(world, NULL, 0);
    bool *seen = ARENA_NEW(&with->scratch, bool, total);
    if (total < world->units.count || total > MAX_SLOTS)
        etho_refuse_data(with->in, "the numbers of its programs have gaps");
    if (!reader_granted(with->in, seen && etho_shell_open_slots(world, total))) return;
    while (count-- && !with->in->status) {
        uint64_t number = etho_get_number(with->in, MAX_UNIT_NUMBER, "a free number");
        uint16_t slot = (uint16_t)(number % MAX_SLOTS);
        if (slot >= total || seen[slot] || slot_is_taken(world, slot)) {
            etho_refuse_data(with->in, "a free number is not free");
            return;
        }
        seen[slot] = true;
        world->units.items[slot].generation = (uint32_t)(number / MAX_SLOTS);
        world->free_units.items[world->free_units.count++] = slot;
    }
}

/* Returns whether it is a group. */
static bool decode_world(decoder *with) {
    etho_world *world = with->world;
    const owner *itself = world->base->program->world;
    const unsigned char *outer = etho_enter_section(with->in, "WRLD");
    bool is_group = etho_get_number(with->in, 1, "a flag");
    uint64_t tick = etho_get_number(with->in, MAX_COUNTED, "the tick");
    world->seed = etho_get_number(with->in, UINT64_MAX, "the seed");
    world->next_id = etho_get_number(with->in, MAX_COUNTED, "the next id");
    float_mode host_mode = float_mode_enter();
    etho_set_tick(world, tick);
    float_mode_leave(host_mode);
    for (unit *each = world->base; each; each = each->newer) each->deliveries_tick = tick;
    decode_free_slots(with);
    with->owner_name = itself->name;
    for (const variable *each = itself->variables; each < itself->variables + itself->variable_count; each++)
        etho_decode_value(with, each->name, each->type, world->uniforms + UNIFORM_WORLD + each->word, 1);
    etho_leave_section(with->in, outer);
    return is_group;
}

static void decode_units(decoder *with) {
    do {
        const unsigned char *outer = etho_enter_section(with->in, "PROG");
        if (!with->in->status) decode_unit(with);
        etho_leave_section(with->in, outer);
    } while (etho_at_section(with->in, "PROG"));
}

/* The saved world may have been at its limit on memory, and this one lays its tables out afresh. */
static void decode_tables(decoder *with) {
    etho_world *world = with->world;
    uint64_t *limits = ARENA_NEW(&with->scratch, uint64_t, world->units.count);
    if (!reader_granted(with->in, limits != NULL)) return;
    for (unit *each = world->base; each; each = each->newer) {
        limits[each->slot] = each->limits.memory_bytes;
        each->limits.memory_bytes = UINT64_MAX;
    }
    do {
        etho_decode_table(with);
    } while (etho_at_section(with->in, "KIND"));
    for (unit *each = world->base; each; each = each->newer) each->limits.memory_bytes = limits[each->slot];
    if (!world->tables.items[0]->count) etho_refuse_data(with->in, "the world itself is missing");
    if (!with->in->status) reader_granted(with->in, etho_shell_recount(world));
}

static bool decode_state(decoder *with) {
    if (!reader_granted(with->in, etho_catalogue_open(&with->titles, with->world))) return false;
    bool is_group = decode_world(with);
    decode_tables(with);
    if (!is_group) etho_decode_fields(with);
    const unsigned char *outer = etho_enter_section(with->in, "MAIL");
    if (!with->in->status) etho_decode_messages(with);
    etho_leave_section(with->in, outer);
    etho_leave_file(with->in);
    return is_group;
}

etho_snapshot *etho_decode(reader *in, const etho_read_def *def, const etho_allocator *allocator) {
    decoder with = {.in = in, .def = def, .scratch.allocator = *allocator};
    etho_snapshot *made = NULL;
    uint32_t version = etho_enter_file(in, &etho_snapshot_file);
    decode_units(&with);
    bool is_group = !in->status && decode_state(&with);
    etho_catalogue_close(&with.titles);
    ARRAY_FREE(allocator, with.texts);
    etho_arena_free(&with.scratch);
    if (in->status)
        etho_discard(with.world);
    else if (etho_reader_accepts(in, etho_snapshot_hold(&made, with.world, is_group)))
        made->version = version;
    return made;
}

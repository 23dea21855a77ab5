/* The public calls that save, restore and load. */
#include "store/snapshot.h"

#include "run/api/journal.h"
#include "run/space/fields.h"
#include "store/cap.h"

const file_sort etho_snapshot_file = {"ETHOSNAP", "snapshot", ETHO_SNAPSHOT_VERSION};

void etho_snapshot_free(etho_snapshot *snapshot) {
    if (!snapshot) return;
    etho_allocator allocator = snapshot->encoded.allocator;
    etho_discard(snapshot->world);
    ARRAY_FREE(&allocator, snapshot->encoded.bytes);
    etho_release(&allocator, snapshot, sizeof *snapshot);
}

etho_status etho_snapshot_hold(etho_snapshot **snapshot, etho_world *world, bool is_group) {
    etho_snapshot_free(*snapshot);
    *snapshot = world ? etho_allocate(&world->allocator, sizeof **snapshot) : NULL;
    if (!*snapshot) {
        etho_discard(world);
        return ETHO_ERR_MEMORY;
    }
    **snapshot = (etho_snapshot){world, {.allocator = world->allocator}, ETHO_SNAPSHOT_VERSION, is_group};
    return ETHO_OK;
}

etho_status etho_world_save(etho_world *world, etho_snapshot **snapshot) {
    etho_status status = etho_hosts_flush(world);
    if (status) return status;
    if (!snapshot) return etho_fail_null(world);
    etho_loans_read(world);
    etho_snapshot *earlier = *snapshot;
    if (earlier && etho_same_units(earlier->world, world) && etho_copy_state(earlier->world, world)) {
        earlier->version = ETHO_SNAPSHOT_VERSION;
        earlier->is_group = false;
        return ETHO_OK;
    }
    etho_world_def def = etho_quiet_def(&world->allocator);
    etho_world *copy;
    etho_clone(world, &def, false, 0, &copy);
    return etho_snapshot_hold(snapshot, copy, false) ? etho_fail_memory(world) : ETHO_OK;
}

etho_status etho_world_restore(etho_world *world, etho_snapshot *snapshot) {
    if (!world || world->busy) return etho_fail_unusable(world);
    if (!snapshot) return etho_fail_null(world);
    if (snapshot->is_group) return etho_fail(world, ETHO_ERR_ARGUMENT, "the snapshot holds some agents, not a world");
    if (snapshot->world->base->program->origin.fingerprint != world->base->program->origin.fingerprint)
        return etho_fail(world, ETHO_ERR_ARGUMENT, "the snapshot is of another program; load it, and then reload");
    return noted(world, etho_take_state(world, snapshot->world), (host_input){.sort = HOST_REPLACES});
}

etho_status etho_world_load(etho_snapshot *snapshot, const etho_world_def *def, etho_world **world) {
    if (world) *world = NULL;
    if (!snapshot || !world || (def && def->size != sizeof *def)) return ETHO_ERR_ARGUMENT;
    etho_world_def saved = def ? *def : etho_world_def_default();
    saved.limits = snapshot->world->base->limits;
    etho_status status = etho_clone(snapshot->world, &saved, true, 0, world);
    if (status || etho_shell_ready(*world)) return status;
    etho_discard(*world);
    *world = NULL;
    return ETHO_ERR_MEMORY;
}

etho_status etho_snapshot_encode(etho_snapshot *snapshot, const void **bytes, size_t *size) {
    if (!snapshot || !bytes || !size) return ETHO_ERR_ARGUMENT;
    writer *to = &snapshot->encoded;
    to->bytes.count = 0;
    to->failed = false;
    etho_encode(to, snapshot);
    *bytes = to->failed ? NULL : to->bytes.items;
    *size = to->failed ? 0 : to->bytes.count;
    return to->failed ? ETHO_ERR_MEMORY : ETHO_OK;
}

etho_status etho_snapshot_write(etho_snapshot *snapshot, const char *path, etho_reason *reason) {
    const void *bytes;
    size_t size;
    etho_status status = path ? etho_snapshot_encode(snapshot, &bytes, &size) : ETHO_ERR_ARGUMENT;
    if (status) return explain_status(reason, status);
    return etho_write_file(path, bytes, size, reason);
}

/* From the file if there is a path, and else from the bytes. */
static etho_status decode(const etho_read_def *def, const char *path, const unsigned char *bytes, size_t size,
                          etho_snapshot **snapshot, etho_reason *reason) {
    writer file = {0};
    if (snapshot) *snapshot = NULL;
    if (!snapshot || (!path && !bytes)) return explain_status(reason, ETHO_ERR_ARGUMENT);
    etho_status status = etho_cap_open(def, &file.allocator, reason);
    if (status) return status;
    if (path) status = etho_read_file(path, &etho_snapshot_file, &file, reason);
    if (!status) {
        reader in = path ? reader_over(file.bytes.items, file.bytes.count, reason) : reader_over(bytes, size, reason);
        *snapshot = etho_decode(&in, def, &file.allocator);
        status = in.status;
    }
    ARRAY_FREE(&file.allocator, file.bytes);
    return etho_cap_lift(&file.allocator, status, reason);
}

etho_status etho_snapshot_decode(const etho_read_def *def, const void *bytes, size_t size, etho_snapshot **snapshot,
                                 etho_reason *reason) {
    return decode(def, NULL, bytes || size ? bytes : "", size, snapshot, reason);
}

etho_status etho_snapshot_read(const etho_read_def *def, const char *path, etho_snapshot **snapshot,
                               etho_reason *reason) {
    return decode(def, path, NULL, 0, snapshot, reason);
}

static uint64_t table_bytes(const table *of) {
    uint64_t columns = of->ids.columns;
    for (size_t i = 0; i < of->segments.count; i++) columns += of->segments.items[i]->columns;
    return columns * of->count * sizeof(uint32_t);
}

etho_snapshot_info etho_snapshot_describe(const etho_snapshot *snapshot) {
    if (!snapshot) return (etho_snapshot_info){0};
    etho_world *world = snapshot->world;
    etho_snapshot_info info = {.version = snapshot->version,
                               .is_group = snapshot->is_group,
                               .tick = world->tick,
                               .seed = world->seed,
                               .population = etho_world_population(world),
                               .addon_count = (uint32_t)etho_world_addons(world, NULL, 0),
                               .limits = world->base->limits,
                               .program = world->base->program};
    for (int which = 0; which < BOX_COUNT; which++) info.messages += box_of(world, which)->records.count;
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        if (world->tables.items[slot]) info.state_bytes += table_bytes(world->tables.items[slot]);
    }
    info.state_bytes += etho_fields_bytes(&info.program->space);
    return info;
}

size_t etho_program_sources(const etho_program *program, etho_source *sources, size_t capacity) {
    size_t count = program ? program->origin.files.count : 0;
    for (size_t i = 0; sources && i < MIN(count, capacity); i++) {
        const kept_file *file = &program->origin.files.items[i];
        sources[i] = (etho_source){file->path, file->text, file->length};
    }
    return count;
}

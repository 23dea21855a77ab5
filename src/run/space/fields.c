#include "run/space/fields.h"

#include "base/hash.h"
#include "run/api/journal.h"
#include "run/services/services.h"

static size_t copies_of(const field *of) { return of->goals ? 1 : 3; }
static size_t bytes_of(const field *of) { return field_cells(of) * sizeof(uint32_t); }

uint64_t etho_fields_bytes(const space_plan *of) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < of->field_count; i++) bytes += copies_of(&of->fields[i]) * bytes_of(&of->fields[i]);
    return bytes;
}

bool etho_fields_start(etho_world *world, const space_plan *plan) {
    if (plan->field_count) world->fields = ARENA_NEW(&world->storage, field_state, plan->field_count);
    for (uint32_t i = 0; world->fields && i < plan->field_count; i++) {
        const field *of = &plan->fields[i];
        uint32_t *cells = etho_arena_take(&world->storage, copies_of(of) * bytes_of(of));
        if (!cells) return false;
        size_t apart = of->goals ? 0 : field_cells(of);
        world->fields[i] = (field_state){of, cells, cells + apart, cells + 2 * apart, true, false, 0};
        if (of->image) memcpy(cells, of->image, bytes_of(of));
    }
    return !world->storage.failed;
}

static void freeze_field(field_state *all, uint32_t count, field_state *it) {
    it->changed = false;
    it->stale |= it->of->goals != NULL;
    if (!memcmp(it->frozen, it->cells, bytes_of(it->of))) return;
    memcpy(it->frozen, it->cells, bytes_of(it->of));
    for (uint32_t i = 0; i < count; i++) all[i].stale |= all[i].of->goals == it->of || all[i].of->walls == it->of;
}

static void measure_distances(etho_world *world, field_state *it) {
    const field *of = it->of;
    field_view goals = view_of_field(world, of->goals->index, false);
    field_view walls = of->walls ? view_of_field(world, of->walls->index, false) : goals;
    it->stale =
        !granted(world, etho_walking_distances(&world->allocator, of, &goals, of->walls ? &walls : NULL, it->cells));
}

void etho_freeze_fields(etho_world *world, bool with_distances) {
    field_state *all = world->fields;
    uint32_t count = world->base->program->space.field_count;
    for (uint32_t i = 0; i < count; i++) {
        all[i].measures_left = 0;
        if (all[i].changed) freeze_field(all, count, &all[i]);
    }
    for (uint32_t i = 0; with_distances && i < count; i++)
        if (all[i].stale) measure_distances(world, &all[i]);
}

void etho_allow_measures(etho_world *world) {
    enum { LEAST_MEASURES = 16, MEASURED_CELLS = 1 << 24 };
    for (uint32_t i = 0; i < etho_field_count(world); i++) {
        field_state *each = &world->fields[i];
        /* One more stands for the refusal. */
        if (each->of->goals) each->measures_left = MAX(LEAST_MEASURES, MEASURED_CELLS / field_cells(each->of)) + 1;
    }
}

void etho_update_distances(etho_world *world, const site *reader, field_state *it) {
    if (!it->measures_left) return;
    field_state *all = world->fields, *goals = &all[it->of->goals->index];
    field_state *sources[] = {goals, it->of->walls ? &all[it->of->walls->index] : goals};
    if ((goals->changed || sources[1]->changed) && !--it->measures_left) {
        etho_fault_report(world, reader->source, 0, 1, "a distance field is read after too many changes in one tick");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (sources[i]->changed) freeze_field(all, etho_field_count(world), sources[i]);
    if (it->changed) freeze_field(all, etho_field_count(world), it);
    if (it->stale) measure_distances(world, it);
}

uint64_t etho_fields_hash(const etho_world *world, uint64_t hash) {
    for (uint32_t i = 0; i < world->base->program->space.field_count; i++) {
        const field_state *each = &world->fields[i];
        bool is_float = each->of->variable.type.sort == ETHO_FLOAT;
        for (uint32_t cell = 0; cell < field_cells(each->of); cell++) {
            uint32_t word = each->cells[cell];
            hash = hash_add(hash, is_float && isnan(float_from_bits(word)) ? UINT32_MAX : word);
        }
    }
    return hash;
}

void etho_serve_field(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    etho_read_fields(with->world, &with->runner, at, rows, count);
}

void etho_serve_write(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t payload[] = {space_at(with, at->arguments[0].at).words[rows[i]],
                              space_at(with, at->arguments[1].at).words[rows[i]]};
        etho_change_cell(with->world, at, payload);
    }
}

etho_extent etho_world_extent(const etho_world *world) {
    return world ? world->base->program->space.extent : (etho_extent){0};
}

uint32_t etho_field_count(const etho_world *world) { return world ? world->base->program->space.field_count : 0; }

etho_status etho_find_field(etho_world *world, const char *name, uint32_t *index) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!name || !index) return etho_fail_null(world);
    nearest search = etho_nearest_start(name);
    for (uint32_t i = 0; i < etho_field_count(world); i++) {
        etho_nearest_offer(&search, world->fields[i].of->variable.name);
        if (strcmp(world->fields[i].of->variable.name, name) != 0) continue;
        *index = i;
        return ETHO_OK;
    }
    return etho_fail_name(world, "field", &search);
}

static etho_status check_field(etho_world *world, uint32_t index, const void *needed) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!needed) return etho_fail_null(world);
    if (index < etho_field_count(world)) return ETHO_OK;
    return etho_fail(world, ETHO_ERR_ARGUMENT, "there is no field number %lu", (unsigned long)index);
}

etho_status etho_get_field(etho_world *world, uint32_t index, etho_field *described) {
    etho_status status = check_field(world, index, described);
    if (status) return status;
    const field *of = world->fields[index].of;
    *described = (etho_field){of->variable.name, of->variable.type.sort, of->columns,
                              of->rows,          of->cell_size,          world->fields[index].cells};
    return ETHO_OK;
}

etho_status etho_set_field(etho_world *world, uint32_t index, const void *cells, size_t count) {
    etho_status status = check_field(world, index, cells);
    if (status) return status;
    field_state *it = &world->fields[index];
    const char *name = it->of->variable.name;
    if (it->of->goals) return etho_fail(world, ETHO_ERR_TYPE, "'%s' is a distance field, and cannot be changed", name);
    if (count != field_cells(it->of))
        return etho_fail(world, ETHO_ERR_TYPE, "'%s' has %lu cells", name, (unsigned long)field_cells(it->of));
    memmove(it->cells, cells, bytes_of(it->of));
    etho_field_changed(it);
    return noted(world, ETHO_OK, (host_input){.sort = HOST_WRITES_FIELD, .number = index});
}

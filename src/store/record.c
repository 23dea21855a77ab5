/* Writing the journal of a running world. An entry comes after the answers that its host nodes gave. */
#include "run/api/handles.h"
#include "run/space/fields.h"
#include "store/recording.h"

static const etho_allocator *allocator_of(const etho_recording *it) { return &it->entries.allocator; }

static void drop_keyframes(etho_recording *it, size_t from_offset) {
    for (; it->keyframes.count && it->keyframes.items[it->keyframes.count - 1].offset >= from_offset;
         it->keyframes.count--)
        etho_snapshot_free(it->keyframes.items[it->keyframes.count - 1].snapshot);
}

static void forget_after(etho_recording *it, uint64_t tick) {
    it->step_ends.count = (size_t)(tick - it->first_tick) + 1;
    it->entries.bytes.count = it->step_ends.items[it->step_ends.count - 1];
    drop_keyframes(it, it->entries.bytes.count + 1);
}

static bool add_keyframe(etho_recording *it, bool is_needed) {
    keyframe added = {it->entries.bytes.count, NULL, is_needed};
    if (it->entries.failed || !RESERVE(allocator_of(it), it->keyframes, it->keyframes.count + 1) ||
        etho_world_save(it->world, &added.snapshot))
        return false;
    it->keyframes.items[it->keyframes.count++] = added;
    return true;
}

static void thin_out(etho_recording *it) {
    size_t spare = 0, kept = 0;
    for (size_t i = 0; i < it->keyframes.count; i++) spare += !it->keyframes.items[i].is_needed;
    if (spare < it->max_snapshots) return;
    it->interval *= 2;
    for (size_t i = 0; i < it->keyframes.count; i++) {
        keyframe each = it->keyframes.items[i];
        if (each.is_needed || (keyframe_tick(&each) - it->first_tick) % it->interval == 0)
            it->keyframes.items[kept++] = each;
        else
            etho_snapshot_free(each.snapshot);
    }
    it->keyframes.count = kept;
}

static bool read_titles(etho_recording *it) {
    etho_catalogue_close(&it->titles);
    return etho_catalogue_open(&it->titles, it->world);
}

/* If it fails, what was recorded stays. */
static bool start_afresh(etho_recording *it) {
    etho_snapshot *first = NULL;
    if (!RESERVE(allocator_of(it), it->keyframes, 1) || !RESERVE(allocator_of(it), it->step_ends, 1) ||
        etho_world_save(it->world, &first))
        return false;
    drop_keyframes(it, 0);
    it->keyframes.items[it->keyframes.count++] = (keyframe){0, first, true};
    it->entries.bytes.count = it->step_ends.items[0] = 0;
    it->step_ends.count = 1;
    it->first_tick = it->world->tick;
    return read_titles(it);
}

/* A restore may have moved the world in time, and a recording holds each tick once. */
static bool note_replacement(etho_recording *it) {
    uint64_t tick = it->world->tick;
    if (tick < it->first_tick || tick > etho_recording_last_tick(it)) return start_afresh(it);
    if (tick < etho_recording_last_tick(it)) forget_after(it, tick);
    etho_put_number(&it->entries, HOST_REPLACES);
    return add_keyframe(it, true) && read_titles(it);
}

static bool note_step(etho_recording *it) {
    etho_put_number(&it->entries, HOST_STEPS);
    if (it->entries.failed || !PUSH(allocator_of(it), it->step_ends, it->entries.bytes.count)) return false;
    if ((it->world->tick - it->first_tick) % it->interval) return true;
    if (!add_keyframe(it, false)) return false;
    thin_out(it);
    return true;
}

static void put_column(etho_recording *it, const host_input *input) {
    owner_link *home;
    const variable *written = variable_by_handle(it->world, (etho_variable){input->declaration, input->number}, &home);
    const segment *in = find_segment(owner_by_handle(it->world, input->kind)->table, home);
    for (uint32_t word = 0; word < type_words(written->type); word++) {
        for (uint32_t row = 0, count = segment_row_count(in->table->own); row < count; row++)
            etho_put_fixed(&it->entries, segment_column(in, written->word + word)[row], 4);
    }
}

static void put_field(writer *to, const field_state *written) {
    for (uint32_t i = 0; i < field_cells(written->of); i++) etho_put_fixed(to, written->cells[i], 4);
}

static const owner_link *declared(const etho_world *world, const host_input *input) {
    if (input->sort != HOST_SENDS && input->sort != HOST_SENDS_ALL) return owner_by_handle(world, input->declaration);
    return &unit_by_handle(world, input->declaration)->events[(input->declaration & HANDLE_INDEX_MASK) - 1]->marks;
}

static bool note_call(etho_recording *it, const host_input *input) {
    writer *to = &it->entries;
    etho_put_number(to, input->sort);
    etho_put_number(to, input->agent);
    etho_put_title(to, title_of(&it->titles, owner_by_handle(it->world, input->kind)));
    etho_put_title(to, title_of(&it->titles, declared(it->world, input)));
    etho_put_number(to, input->number);
    etho_put_number(to, input->argument_count);
    for (uint32_t i = 0; i < input->argument_count; i++) {
        put_name(to, input->arguments[i].name ? input->arguments[i].name : "");
        etho_put_host_value(to, input->arguments[i].value);
    }
    if (input->sort == HOST_WRITES_COLUMN) put_column(it, input);
    if (input->sort == HOST_WRITES_FIELD) put_field(to, &it->world->fields[input->number]);
    return !to->failed;
}

static void give_up(etho_recording *it) {
    it->status = ETHO_ERR_MEMORY;
    etho_recording_stop(it);
}

/* False when memory is refused. */
static bool catch_up(etho_recording *it) {
    if (!it->is_rewound) return true;
    it->is_rewound = false;
    forget_after(it, it->rewound_to);
    return read_titles(it);
}

static void note(journal *to, etho_world *world, const host_input *input) {
    etho_recording *it = (etho_recording *)to;
    (void)world;
    if (input->sort == HOST_ENDS) {
        etho_recording_stop(it);
        return;
    }
    if (!catch_up(it) || !(input->sort == HOST_STEPS      ? note_step(it)
                           : input->sort == HOST_REPLACES ? note_replacement(it)
                                                          : note_call(it, input)))
        give_up(it);
}

etho_recording *etho_recording_create(const etho_allocator *allocator) {
    etho_recording *made = etho_allocate(allocator, sizeof *made);
    if (made) *made = (etho_recording){.journal = {note, NULL}, .entries.allocator = *allocator};
    return made;
}

etho_status etho_recording_start(etho_world *world, const etho_recording_def *def, etho_recording **recording) {
    etho_recording_def usual = etho_recording_def_default();
    if (recording) *recording = NULL;
    etho_status status = check_usable(world);
    if (status) return status;
    if (!recording) return etho_fail_null(world);
    if (!def) def = &usual;
    if (def->size != sizeof *def || !def->interval || !def->max_snapshots)
        return etho_fail(world, ETHO_ERR_ARGUMENT, "a recording needs an interval and room for a snapshot");
    if (world->journal) return etho_fail(world, ETHO_ERR_STATE, "the world is being recorded already");
    etho_recording *made = etho_recording_create(&world->allocator);
    if (!made) return etho_fail_memory(world);
    made->world = world;
    made->interval = def->interval;
    made->max_snapshots = def->max_snapshots;
    if (!start_afresh(made)) {
        etho_recording_free(made);
        return etho_fail_memory(world);
    }
    world->journal = &made->journal;
    *recording = made;
    return ETHO_OK;
}

etho_status etho_recording_stop(etho_recording *recording) {
    if (!recording) return ETHO_ERR_ARGUMENT;
    if (recording->world) recording->world->journal = NULL;
    recording->world = NULL;
    return recording->status;
}

void etho_recording_free(etho_recording *recording) {
    if (!recording) return;
    etho_allocator allocator = recording->entries.allocator;
    etho_recording_stop(recording);
    drop_keyframes(recording, 0);
    etho_catalogue_close(&recording->titles);
    ARRAY_FREE(&allocator, recording->keyframes);
    ARRAY_FREE(&allocator, recording->step_ends);
    ARRAY_FREE(&allocator, recording->entries.bytes);
    etho_release(&allocator, recording, sizeof *recording);
}

uint64_t etho_recording_first_tick(const etho_recording *recording) { return recording ? recording->first_tick : 0; }

uint64_t etho_recording_last_tick(const etho_recording *recording) {
    return recording ? recording->first_tick + recording->step_ends.count - 1 : 0;
}

/* Playing a journal back. It goes through the public calls, which check an entry as they would check the host. */
#include "etho/pace.h"
#include "run/api/handles.h"
#include "run/api/posts.h"
#include "run/api/series.h"
#include "run/space/fields.h"
#include "store/recording.h"

typedef struct answer {
    struct answer *next, *last; /* For the same agent. */
    const etho_argument *values;
    uint32_t count, number;
} answer;

typedef struct player {
    journal journal;
    etho_recording *recording;
    etho_world *world;
    reader in;
    arena scratch;
    key_map answers; /* To a head before each agent's. The order between agents may differ from that recorded. */
    catalogue titles;
    bool has_titles;
} player;

static void ignore(journal *to, etho_world *world, const host_input *input) {
    (void)to;
    (void)world;
    (void)input;
}

static const etho_argument *recall(journal *from, uint64_t agent, uint32_t number, uint32_t *count) {
    answer *head = key_get(&((player *)from)->answers, agent), *next = head ? head->next : NULL;
    if (!next || next->number != number) return NULL;
    head->next = next->next;
    *count = next->count;
    return next->values;
}

static etho_status keep_answer(player *it, host_input call) {
    answer *head = key_get(&it->answers, call.agent), *added = ARENA_NEW(&it->scratch, answer, 1);
    if (!head) head = ARENA_NEW(&it->scratch, answer, 1);
    if (!head || !added || !etho_key_put(&it->scratch.allocator, &it->answers, call.agent, head))
        return etho_fail_memory(it->world);
    *added = (answer){.values = call.arguments, .count = call.argument_count, .number = call.number};
    head->last = *(head->next ? &head->last->next : &head->next) = added;
    return ETHO_OK;
}

static uint64_t read_handle(player *it) {
    if (!it->has_titles) reader_granted(&it->in, etho_catalogue_open(&it->titles, it->world));
    it->has_titles = true;
    const title *found = etho_get_title(&it->in, &it->titles, &it->scratch);
    return found ? found->handle : 0;
}

static host_input read_call(player *it, input_sort sort) {
    reader *in = &it->in;
    host_input call = {.sort = sort, .agent = etho_get_number(in, UINT64_MAX, "an agent")};
    call.kind = read_handle(it);
    call.declaration = read_handle(it);
    call.number = (uint32_t)etho_get_number(in, UINT32_MAX, "a number");
    call.argument_count = etho_get_count(in, "the count of arguments");
    etho_argument *arguments = ARENA_NEW(&it->scratch, etho_argument, call.argument_count + 1);
    for (uint32_t i = 0; reader_granted(in, arguments != NULL) && i < call.argument_count; i++) {
        const char *name = etho_get_name(in, &it->scratch);
        arguments[i] = (etho_argument){*name ? name : NULL, etho_get_host_value(in, &it->scratch)};
    }
    call.arguments = arguments;
    return call;
}

static etho_status write_column(player *it, etho_kind kind, etho_variable written) {
    etho_column column;
    etho_status status = etho_get_column(it->world, kind, written, &column);
    bool is_wide = !status && (column.sort == ETHO_DOUBLE || column.sort == ETHO_HANDLE);
    for (uint32_t word = 0; !status && word < sort_words(column.sort); word++) {
        for (size_t row = 0; row < column.count; row++) {
            uint64_t bits = etho_get_fixed(&it->in, 4), *wide = column.parts[0];
            if (is_wide)
                wide[row] = word ? wide[row] | bits << 32 : bits;
            else
                ((uint32_t *)column.parts[word])[row] = (uint32_t)bits;
        }
    }
    return status;
}

static etho_status write_field(player *it, uint32_t index) {
    field_state *written = index < it->world->base->program->space.field_count ? &it->world->fields[index] : NULL;
    if (!written || written->of->goals) return ETHO_ERR_DATA;
    for (uint32_t i = 0; i < field_cells(written->of); i++) written->cells[i] = (uint32_t)etho_get_fixed(&it->in, 4);
    etho_field_changed(written);
    return ETHO_OK;
}

static etho_status make_call(player *it, host_input call) {
    etho_world *world = it->world;
    etho_agent agent = {call.agent};
    etho_kind kind = {call.kind};
    etho_behaviour behaviour = {call.declaration};
    etho_event event = {call.declaration};
    etho_variable variable = {call.declaration, call.number};
    if (it->in.status) return ETHO_OK;
    switch (call.sort) {
    case HOST_SPAWNS: return etho_series_replay(world, &call, &it->scratch);
    case HOST_DESTROYS: return etho_destroy(world, agent);
    case HOST_ATTACHES: return etho_attach(world, agent, behaviour, call.arguments, call.argument_count, NULL);
    case HOST_DETACHES: return etho_detach(world, agent, behaviour);
    case HOST_SENDS: return etho_send(world, agent, event, call.arguments, call.argument_count);
    case HOST_SENDS_ALL: return etho_send_all(world, kind, event, call.arguments, call.argument_count);
    case HOST_SETS: return etho_set(world, agent, variable, call.arguments->value);
    case HOST_POSTS: return etho_post(world, agent, variable, call.arguments->value);
    case HOST_WRITES_COLUMN: return write_column(it, kind, variable);
    case HOST_WRITES_FIELD: return write_field(it, call.number);
    case HOST_ANSWERS: return keep_answer(it, call);
    case HOST_WAKES: return etho_wake_now(world, (wake){call.agent, call.arguments->value.as.handle});
    case HOST_PAUSES: return etho_set_paused(world, agent, call.number);
    case HOST_SLOWS: return etho_set_period(world, agent, call.number);
    default: return etho_world_settle(world);
    }
}

/* Values that were waiting in a snapshot are in the journal too, where they were applied. */
static etho_status take_keyframe(etho_world *world, const keyframe *frame) {
    etho_status status = etho_take_state(world, frame->snapshot->world);
    etho_posts_drop(world);
    return status;
}

static etho_status play_entry(player *it) {
    const etho_recording *from = it->recording;
    input_sort sort = (input_sort)etho_get_number(&it->in, HOST_ENDS - 1, "the sort of an entry");
    if (it->in.status) return ETHO_OK;
    if (sort == HOST_STEPS) return etho_world_step(it->world);
    if (sort != HOST_REPLACES) return make_call(it, read_call(it, sort));
    etho_catalogue_close(&it->titles);
    etho_key_map_free(&it->scratch.allocator, &it->answers);
    it->has_titles = false;
    return take_keyframe(it->world, keyframe_before(from, (size_t)(it->in.at - from->entries.bytes.items)));
}

/* From just after one step to just after the next. */
static etho_status play_tick(etho_recording *from, etho_world *world, size_t begin, size_t end) {
    etho_reason reason;
    player it = {{ignore, recall},
                 from,
                 world,
                 reader_over(from->entries.bytes.items + begin, end - begin, &reason),
                 .scratch.allocator = world->allocator};
    journal *own = world->journal;
    uint64_t tick = world->tick;
    etho_status status = ETHO_OK;
    world->journal = &it.journal;
    while (!status && !it.in.status && it.in.at < it.in.end) status = play_entry(&it);
    world->journal = own;
    etho_catalogue_close(&it.titles);
    etho_key_map_free(&world->allocator, &it.answers);
    etho_arena_free(&it.scratch);
    if (it.in.status) return etho_fail(world, it.in.status, "the recording cannot be played: %s", reason.text);
    if (status == ETHO_ERR_MEMORY || (!status && world->tick == tick + 1)) return status;
    return etho_fail(world, ETHO_ERR_DATA, "the recording does not fit the world at tick %llu",
                     (unsigned long long)tick);
}

static etho_status check_tick(const etho_recording *in, etho_world *world, uint64_t tick) {
    if (!in) return etho_fail_null(world);
    if (world->journal && world->journal != &in->journal)
        return etho_fail(world, ETHO_ERR_STATE, "the world is being recorded by another recording");
    if (tick >= in->first_tick && tick <= etho_recording_last_tick(in)) return ETHO_OK;
    return etho_fail(world, ETHO_ERR_ARGUMENT, "the recording has the ticks from %llu to %llu",
                     (unsigned long long)in->first_tick, (unsigned long long)etho_recording_last_tick(in));
}

static etho_status play_to(etho_recording *from, etho_world *world, uint64_t tick, size_t offset) {
    etho_status status = ETHO_OK;
    while (!status && world->tick < tick) {
        size_t end = from->step_ends.items[world->tick + 1 - from->first_tick];
        status = play_tick(from, world, offset, end);
        offset = end;
    }
    if (world != from->world) return status;
    from->is_rewound = true;
    from->rewound_to = tick;
    if (status) etho_recording_stop(from);
    return status;
}

etho_status etho_recording_seek(etho_recording *recording, uint64_t tick, etho_world *world) {
    if (!world || world->busy) return etho_fail_unusable(world);
    etho_loans_end(world);
    etho_status status = check_tick(recording, world, tick);
    if (status) return status;
    const keyframe *start = keyframe_before(recording, recording->step_ends.items[tick - recording->first_tick]);
    status = take_keyframe(world, start);
    return status ? status : play_to(recording, world, tick, start->offset);
}

etho_status etho_recording_replay(etho_recording *recording, etho_world *world) {
    etho_status status = check_usable(world);
    if (!status) status = check_tick(recording, world, world->tick);
    if (!status) status = check_tick(recording, world, world->tick + 1);
    if (status) return status;
    return play_to(recording, world, world->tick + 1, recording->step_ends.items[world->tick - recording->first_tick]);
}

etho_status etho_recording_load(etho_recording *recording, const etho_world_def *def, etho_world **world) {
    etho_status status = etho_world_load(recording ? recording->keyframes.items->snapshot : NULL, def, world);
    if (!status) etho_posts_drop(*world);
    return status;
}

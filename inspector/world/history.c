#include "world/history.h"

#include "clock.h"

#include <stdlib.h>
#include <string.h>

/* A seek replays at most an era. Those of a large world last longer, or the budget would hold only a moment. */
#define ERA_SECONDS 0.04
#define MORE_SECONDS_FOR_THE_WHOLE_BUDGET 4.0

enum { LEAST_SNAPSHOTS = 3, JOURNALS_IN_THE_BUDGET = 8 };

static etho_era *newest(etho_history *it) { return &it->eras[it->count - 1]; }

static void free_era(const etho_era *era) {
    etho_recording_free(era->recording);
    free(era->faults.list);
}

static void drop_newest(etho_history *it) { free_era(&it->eras[--it->count]); }

static void drop_oldest(etho_history *it) {
    free_era(it->eras);
    memmove(it->eras, it->eras + 1, --it->count * sizeof *it->eras);
}

void etho_history_clear(etho_history *history) {
    while (history->count) drop_newest(history);
    *history = (etho_history){.budget = history->budget};
}

void etho_history_break(etho_history *history) {
    if (history->is_recording) etho_recording_stop(newest(history)->recording);
    history->is_recording = false;
}

void etho_history_cut(etho_history *history, uint64_t tick) {
    etho_history_break(history);
    history->is_past = false;
    while (history->count && (newest(history)->first >= tick || newest(history)->last < tick)) drop_newest(history);
    if (history->count) newest(history)->last = tick;
}

static void make_room(etho_history *it, uint64_t wanted, size_t kept) {
    for (size_t i = 0; i < it->count; i++) wanted += it->eras[i].bytes;
    while (it->count > kept && (wanted > it->budget || it->count - kept == MOST_ERAS)) {
        wanted -= it->eras->bytes;
        drop_oldest(it);
    }
}

/* If it fails there is no history, as a gap could not be crossed. */
static void begin_era(etho_history *it, etho_world *world) {
    uint64_t tick = etho_world_tick(world), agents = etho_world_population(world);
    if (!it->budget || (it->too_many_agents && agents >= it->too_many_agents)) return;
    etho_history_cut(it, tick);
    make_room(it, it->snapshot_bytes, 0);
    etho_recording_def def = etho_recording_def_default();
    def.interval = UINT32_MAX;
    etho_recording *recording = NULL;
    etho_recording_start(world, &def, &recording);
    etho_kept_faults faults = etho_keep_faults(world);
    it->snapshot_bytes = etho_recording_bytes(recording) + faults.bytes;
    it->eras[it->count++] = (etho_era){recording, tick, tick, it->snapshot_bytes, faults};
    it->is_recording = true;
    it->era_seconds = 0;
    it->too_many_agents = 0;
    if (recording && it->snapshot_bytes <= it->budget / LEAST_SNAPSHOTS) return;
    etho_history_clear(it);
    if (!recording) return;
    it->too_many_agents = agents / 2;
    if (!it->too_many_agents) it->budget = 0;
}

static bool is_era_over(etho_history *it) {
    double share = (double)it->snapshot_bytes / (double)it->budget;
    return it->era_seconds > ERA_SECONDS + share * MORE_SECONDS_FOR_THE_WHOLE_BUDGET ||
           newest(it)->bytes > it->snapshot_bytes + it->budget / JOURNALS_IN_THE_BUDGET;
}

/* A game that restores its own snapshot may have made the recording start afresh. */
static void take_stock(etho_history *it, const etho_world *world) {
    etho_recording *recording = newest(it)->recording;
    etho_kept_faults faults = newest(it)->faults;
    etho_era now = {recording, etho_recording_first_tick(recording), etho_recording_last_tick(recording),
                    etho_recording_bytes(recording) + faults.bytes, faults};
    while (it->count > 1 && now.first != newest(it)->first) drop_oldest(it);
    *newest(it) = now;
    make_room(it, 0, 1);
    if (now.last != etho_world_tick(world)) etho_history_clear(it);
}

static const etho_era *era_at(const etho_history *it, uint64_t tick) {
    for (size_t i = it->count; i-- > 0;)
        if (it->eras[i].first <= tick) return tick <= it->eras[i].last ? &it->eras[i] : NULL;
    return NULL;
}

etho_recording *etho_history_recording(const etho_history *history, uint64_t tick) {
    const etho_era *era = era_at(history, tick);
    return era && tick < era->last ? era->recording : NULL;
}

etho_status etho_history_step(etho_history *history, etho_world *world) {
    if (history->is_past) return etho_recording_replay(etho_history_recording(history, etho_world_tick(world)), world);
    if (!history->is_recording || is_era_over(history)) begin_era(history, world);
    double start = etho_seconds();
    etho_status status = etho_world_step(world);
    history->era_seconds += etho_seconds() - start;
    history->step_failed = status != ETHO_OK;
    if (history->is_recording && !status) take_stock(history, world);
    return status;
}

etho_status etho_history_cross(etho_history *history, etho_world *world, bool *crossed) {
    uint64_t tick = etho_world_tick(world);
    const etho_era *era = era_at(history, tick);
    *crossed = history->is_past && era && era->first == tick;
    return *crossed ? etho_history_seek(history, world, tick) : ETHO_OK;
}

etho_status etho_history_seek(etho_history *history, etho_world *world, uint64_t tick) {
    if (!era_at(history, tick)) return ETHO_ERR_GONE;
    /* An era of no ticks keeps the present, with all that was changed since its step. A broken world has none. */
    if (!history->is_past && !history->step_failed) begin_era(history, world);
    history->step_failed = false;
    etho_history_break(history);
    if (!history->count) return ETHO_ERR_GONE;
    const etho_era *era = era_at(history, tick);
    if (!era) era = history->eras;
    if (tick < era->first) tick = era->first;
    history->is_past = tick < newest(history)->last;
    etho_world_set_faults(world, era->faults.list, era->faults.count); /* A broken world refuses, but can be rewound. */
    return etho_recording_seek(era->recording, tick, world);
}

uint64_t etho_history_first(const etho_history *history, const etho_world *world) {
    return history->count ? history->eras->first : etho_world_tick(world);
}

uint64_t etho_history_last(const etho_history *history, const etho_world *world) {
    return history->count ? history->eras[history->count - 1].last : etho_world_tick(world);
}

#include "world/playback.h"

#include "clock.h"

#include <etho/probe.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With no request for this long, a world of the inspector's own holds still, and a game is let go. */
#define OWN_PATIENCE_SECONDS 3.0
#define GAME_PATIENCE_SECONDS 10.0
/* How long ticks may keep requests waiting, and how far behind the clock they may fall. */
#define BURST_SECONDS 0.008
#define MOST_LAG_SECONDS 0.1

static size_t count_services(void) {
    size_t count = 0;
    while (etho_services[count]) count++;
    return count;
}

static etho_program *running_program(const etho_playback *it) { return etho_addon_program(it->world, (etho_addon){0}); }

etho_program *etho_playback_program(const etho_playback *it) {
    return it->history.is_past ? it->newest : running_program(it);
}

bool etho_playback_open(etho_playback *it, const etho_inspector_def *def) {
    it->def = def;
    it->world = def->world;
    it->history.budget = def->history_bytes;
    it->speed = def->speed;
    it->is_playing = !def->paused;
    it->states = calloc(count_services() + 1, sizeof *it->states);
    if (!it->states) return false;
    for (size_t i = 0; etho_services[i]; i++) {
        it->states[i] = calloc(1, etho_services[i]->state_size + 1);
        if (!it->states[i]) return false;
    }
    it->has_page = def->paused;
    it->last_heard = def->paused && def->world ? INFINITY : -INFINITY;
    return true;
}

void etho_playback_dismiss(etho_playback *it) {
    etho_playback_set_playing(it, true);
    for (size_t i = 0; it->has_page && etho_services[i]; i++) {
        if (etho_services[i]->page_left) etho_services[i]->page_left(it->states[i], it->world);
        memset(it->states[i], 0, etho_services[i]->state_size);
    }
    etho_history_clear(&it->history);
    it->has_page = false;
    it->speed = 1;
    it->revision++;
}

void etho_playback_close(etho_playback *it) {
    if (!it->def) return;
    etho_playback_dismiss(it);
    if (!etho_is_game(it)) etho_world_destroy(it->world);
    for (size_t i = 0; it->states && etho_services[i]; i++) free(it->states[i]);
    free((void *)it->states);
    json_decref(it->bounds);
}

static void tell_services(etho_playback *it) {
    uint64_t handle = etho_world_kind(it->world).bits;
    it->revision += handle != it->revised_handle;
    it->revised_handle = handle;
    for (size_t i = 0; etho_services[i]; i++)
        if (etho_services[i]->world_changed) etho_services[i]->world_changed(it->states[i], it->world);
}

static void tell_everyone(etho_playback *it) {
    tell_services(it);
    if (it->def->changed) it->def->changed(it->def->context, it->world);
}

/* A game may reload by itself. */
static void notice_reload(etho_playback *it) {
    if (it->world && etho_world_kind(it->world).bits != it->revised_handle) tell_services(it);
}

void etho_playback_greet(etho_playback *it) {
    it->has_page = true;
    it->last_heard = etho_seconds();
    notice_reload(it);
}

void etho_playback_set_playing(etho_playback *it, bool is_playing) {
    if (is_playing && etho_is_game(it)) etho_playback_make_present(it);
    if (!is_playing) etho_history_break(&it->history);
    json_decref(it->stop);
    it->stop = NULL;
    it->is_playing = is_playing;
    it->wants_one_tick = false;
    it->owed_ticks = 0;
    it->clock_read = etho_seconds();
}

static void stop_with(etho_playback *it, json_t *stop) {
    etho_playback_set_playing(it, false);
    it->stop = stop;
}

/* A game takes its own output. What is replayed is in the log already, and is no news to a game either. */
static void log_output(etho_playback *it, bool is_replayed) {
    if (!is_replayed) etho_log_add(&it->log, it->world);
    if (is_replayed || !etho_is_game(it)) etho_probe_drop_output(it->world);
}

void etho_playback_take_output(etho_playback *it) {
    if (!etho_is_game(it)) log_output(it, false);
}

static void ask_services_after_tick(etho_playback *it) {
    for (size_t i = 0; etho_services[i]; i++) {
        json_t *stop = etho_services[i]->after_tick ? etho_services[i]->after_tick(it->states[i], it->world) : NULL;
        if (stop) stop_with(it, stop);
    }
}

/* A tick that was stopped half way leaves a world that takes no edit, so the inspector's own goes back to before it. */
static void stop_for_error(etho_playback *it, etho_status status, uint64_t last_whole_tick) {
    json_t *stop = json_pack("{so}", "error", etho_json_text(etho_world_error(it->world)));
    if (!etho_is_game(it) && status == ETHO_ERR_LIMIT) etho_playback_seek(it, last_whole_tick);
    stop_with(it, stop);
}

etho_status etho_playback_tick(etho_playback *it) {
    uint64_t before = etho_world_tick(it->world);
    notice_reload(it);
    for (size_t i = 0; etho_services[i]; i++)
        if (etho_services[i]->before_tick) etho_services[i]->before_tick(it->states[i], it->world);
    etho_status status = etho_history_step(&it->history, it->world);
    bool has_crossed = false;
    if (!status) {
        log_output(it, it->history.is_past);
        ask_services_after_tick(it);
        status = etho_history_cross(&it->history, it->world, &has_crossed);
    }
    if (status) stop_for_error(it, status, before);
    if (has_crossed) tell_everyone(it);
    return status;
}

static void notice_absence(etho_playback *it) {
    if (it->has_page && etho_seconds() - it->last_heard > GAME_PATIENCE_SECONDS) etho_playback_dismiss(it);
}

bool etho_playback_lets_game_step(etho_playback *it) {
    notice_absence(it);
    it->owed_ticks += it->wants_one_tick ? 1 : it->is_playing ? fmin(it->speed, 1) : 0;
    it->wants_one_tick = false;
    if (it->owed_ticks < 1) return false;
    it->owed_ticks--;
    return true;
}

double etho_playback_run(etho_playback *it) {
    double now = etho_seconds(), passed = now - it->clock_read;
    it->clock_read = now;
    if (etho_is_game(it)) notice_absence(it);
    if (etho_is_game(it) || !it->world || !it->is_playing || now - it->last_heard > OWN_PATIENCE_SECONDS)
        return now + 1;
    double rate = etho_world_rate(it->world) * it->speed;
    it->owed_ticks = fmin(it->owed_ticks + passed * rate, 1 + MOST_LAG_SECONDS * rate);
    while (it->owed_ticks >= 1 && etho_seconds() < now + BURST_SECONDS) {
        it->owed_ticks--;
        etho_playback_tick(it);
    }
    return now + (1 - it->owed_ticks) / rate;
}

etho_status etho_playback_seek(etho_playback *it, uint64_t tick) {
    etho_playback_set_playing(it, false);
    if (tick == etho_world_tick(it->world)) return ETHO_OK;
    it->newest = etho_playback_program(it);
    etho_status status = etho_history_seek(&it->history, it->world, tick);
    if (status == ETHO_ERR_GONE) return status;
    log_output(it, true);
    tell_everyone(it);
    return status;
}

/* The program may be the history's, so that is cut only afterwards. Faults name lines of the old text, and may have
 * been mended, so they go; but a game's are its own. */
etho_status etho_playback_reload(etho_playback *it, etho_program *program, etho_migration *migration) {
    etho_history_break(&it->history);
    etho_status status = etho_world_reload(it->world, program, migration);
    if (status) return status;
    if (!etho_is_game(it)) etho_world_set_faults(it->world, NULL, 0);
    etho_history_cut(&it->history, etho_world_tick(it->world));
    etho_log_cut(&it->log, etho_world_tick(it->world));
    etho_playback_take_output(it);
    tell_everyone(it);
    return ETHO_OK;
}

etho_status etho_playback_make_present(etho_playback *it) {
    if (!it->history.is_past) return ETHO_OK;
    etho_status status = ETHO_OK;
    if (it->newest != running_program(it))
        status = etho_playback_reload(it, it->newest, &(etho_migration){.allow_loss = true});
    etho_history_cut(&it->history, etho_world_tick(it->world));
    etho_log_cut(&it->log, etho_world_tick(it->world));
    return status;
}

etho_status etho_playback_restart(etho_playback *it, etho_program *program, etho_reason *reason) {
    etho_world *old = it->world, *made = NULL;
    etho_status status = it->def->create(it->def->context, program, &made, reason);
    if (status) return status;
    etho_history_clear(&it->history);
    etho_log_clear(&it->log);
    it->world = made;
    it->revised_handle = 0;
    etho_playback_set_playing(it, it->is_playing);
    etho_playback_take_output(it);
    tell_everyone(it);
    etho_world_destroy(old);
    return ETHO_OK;
}

json_t *etho_playback_status(const etho_playback *it) {
    const etho_world *world = it->world;
    uint64_t first = etho_history_first(&it->history, world), last = etho_history_last(&it->history, world);
    return json_pack("{sb sb sI sb sf sI sI s{sI sI} sI so?}", "hasWorld", world != NULL, "isGame", etho_is_game(it),
                     "tick", (json_int_t)etho_world_tick(world), "playing", it->is_playing, "speed", it->speed, "rate",
                     (json_int_t)etho_world_rate(world), "population", (json_int_t)etho_world_population(world),
                     "history", "first", (json_int_t)(etho_may_replace(it) ? first : last), "last", (json_int_t)last,
                     "revision", it->revision, "stop", json_deep_copy(it->stop));
}

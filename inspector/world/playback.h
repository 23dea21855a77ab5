/* The world as the page sees it: whether and how fast it runs, where it is in its history, and who is told of that. */
#ifndef ETHO_INSPECTOR_PLAYBACK_H
#define ETHO_INSPECTOR_PLAYBACK_H

#include "world/history.h"
#include "world/log.h"

#include <etho/inspector.h>

typedef struct etho_playback {
    const etho_inspector_def *def;
    etho_world *world;
    etho_program *newest; /* In the past: the program of the present, which the history keeps alive. */
    void **states;        /* For each service. */
    etho_history history;
    etho_log log;

    bool has_page, is_playing, wants_one_tick;
    double speed, owed_ticks, clock_read, last_heard;
    json_t *stop, *bounds; /* The bounds are those of the last picture. */

    json_int_t revision;
    uint64_t revised_handle;   /* Handles change with the program. */
    _Atomic double next_frame; /* The one field that the server's threads read. */
} etho_playback;

static inline bool etho_is_game(const etho_playback *it) { return it->def->world != NULL; }
/* A game that does not follow would be left with stale handles. */
static inline bool etho_may_replace(const etho_playback *it) { return !etho_is_game(it) || it->def->changed; }

/* Close it whatever this returns. */
bool etho_playback_open(etho_playback *it, const etho_inspector_def *def);
void etho_playback_close(etho_playback *it);
/* Before each request on the host's thread. */
void etho_playback_greet(etho_playback *it);
/* Lets a game run as if no page had been there. */
void etho_playback_dismiss(etho_playback *it);

bool etho_playback_lets_game_step(etho_playback *it);
/* Runs the ticks of its own world that are due, for a moment. Returns when to call it again. */
double etho_playback_run(etho_playback *it);
etho_status etho_playback_tick(etho_playback *it);

void etho_playback_set_playing(etho_playback *it, bool is_playing);
etho_status etho_playback_seek(etho_playback *it, uint64_t tick);
/* After a change. In the past, it forgets what came later, but brings the newest program along. */
etho_status etho_playback_make_present(etho_playback *it);
etho_program *etho_playback_program(const etho_playback *it);
etho_status etho_playback_reload(etho_playback *it, etho_program *program, etho_migration *migration);
etho_status etho_playback_restart(etho_playback *it, etho_program *program, etho_reason *reason);
/* Moves what its own world has written to the log. */
void etho_playback_take_output(etho_playback *it);

json_t *etho_playback_status(const etho_playback *it);

#endif

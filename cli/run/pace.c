#include "run/pace.h"

#include "common/system.h"

#include <inttypes.h>

#define REFRESH_SECONDS 0.1
#define LONG_RUN_SECONDS 0.5
#define CLOCK_READ_SECONDS 1e-4

enum { LONGEST_STRIDE = 64 };

void pace_start(pace *timing, bool is_exact) {
    double now = system_seconds();
    *timing = (pace){.is_exact = is_exact, .started = now, .resumed = now, .last_read = now, .stride = 1};
}

void pace_pause(pace *timing) {
    if (timing->is_exact) timing->step_seconds += system_seconds() - timing->resumed;
}

void pace_resume(pace *timing) {
    if (timing->is_exact) timing->resumed = system_seconds();
}

void pace_show_progress(pace *timing, console *io, const etho_world *world, uint64_t last_tick) {
    double now = system_seconds();
    if (now - timing->last_read > CLOCK_READ_SECONDS)
        timing->stride = 1;
    else if (timing->stride < LONGEST_STRIDE)
        timing->stride *= 2;
    timing->last_read = now;
    if (timing->ticks > 0 && now - timing->last_refresh < REFRESH_SECONDS) return;

    timing->last_refresh = now;
    uint64_t tick = etho_world_tick(world), agents = etho_world_population(world);
    pace_pause(timing);
    if (now - timing->started < LONG_RUN_SECONDS)
        console_flush(io);
    else if (last_tick == UINT64_MAX)
        console_progress(io, "tick %" PRIu64 ", %" PRIu64 " agents; Ctrl-C ends the run", tick, agents);
    else
        console_progress(io, "tick %" PRIu64 " of %" PRIu64 ", %" PRIu64 " agents", tick, last_tick, agents);
    pace_resume(timing);
}

void pace_print_stats(const pace *timing, text *to, const etho_world *world) {
    uint64_t ticks = timing->ticks;
    text_print(to, "agents            %" PRIu64 "\n", etho_world_population(world));
    text_print(to, "ticks             %" PRIu64 "\n", ticks);
    text_print(to, "code path         %s\n", etho_world_simd(world));
    text_print(to, "threads           %" PRIu32 "\n", etho_world_threads(world));
    if (timing->step_seconds > 0) text_print(to, "ticks a second    %.1f\n", (double)ticks / timing->step_seconds);
    if (timing->agent_ticks > 0)
        text_print(to, "ns an agent-tick  %.2f\n", 1e9 * timing->step_seconds / (double)timing->agent_ticks);
}

#include "run/pace.h"

#include "common/system.h"

#include <inttypes.h>

#define REFRESH_SECONDS 0.1
#define LONG_RUN_SECONDS 0.5

etho_status pace_step(pace *timing, etho_world *world) {
    timing->agent_ticks += (double)etho_world_population(world);
    double start = system_seconds();
    etho_status status = etho_world_step(world);
    timing->last_step_end = system_seconds();
    timing->step_seconds += timing->last_step_end - start;
    return status;
}

void pace_show_progress(pace *timing, console *io, const etho_world *world, const run_options *options) {
    uint64_t tick = etho_world_tick(world), agents = etho_world_population(world);
    if (tick > 0 && timing->last_step_end - timing->last_refresh < REFRESH_SECONDS) return;
    timing->last_refresh = timing->last_step_end;
    if (timing->step_seconds < LONG_RUN_SECONDS)
        console_flush(io);
    else if (options->until_empty)
        console_progress(io, "tick %" PRIu64 ", %" PRIu64 " agents; Ctrl-C ends the run", tick, agents);
    else
        console_progress(io, "tick %" PRIu64 " of %" PRIu64 ", %" PRIu64 " agents", tick, options->last_tick, agents);
}

void pace_print_stats(const pace *timing, text *to, const etho_world *world) {
    uint64_t ticks = etho_world_tick(world);
    text_print(to, "agents            %" PRIu64 "\n", etho_world_population(world));
    text_print(to, "ticks             %" PRIu64 "\n", ticks);
    text_print(to, "code path         %s\n", etho_world_simd(world));
    text_print(to, "threads           %" PRIu32 "\n", etho_world_threads(world));
    if (timing->step_seconds > 0) text_print(to, "ticks a second    %.1f\n", (double)ticks / timing->step_seconds);
    if (timing->agent_ticks > 0)
        text_print(to, "ns an agent-tick  %.2f\n", 1e9 * timing->step_seconds / timing->agent_ticks);
}

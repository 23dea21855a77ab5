/* Time as a game needs it: paused agents, agents that think less often, and frames of any length. */
#ifndef ETHO_PACE_H
#define ETHO_PACE_H

#include "etho/world.h"

/* A paused agent runs nothing that runs every tick, and its waits, timeouts, cooldowns and timelines stand still. Its
 * handlers still run. Each of its running host nodes is told of the change. */
ETHO_API etho_status etho_set_paused(etho_world *world, etho_agent agent, bool paused);

enum { ETHO_MAX_PERIOD = 1024 };

/* The agent thinks only on one tick in `period`, picked by its id to spread the load, and when it has heard an event
 * that some code waits for. Its `on late tick` handlers, which move it, still run on every tick. Timers keep the
 * world's time, and end on the first tick on which it thinks once they are due. */
ETHO_API etho_status etho_set_period(etho_world *world, etho_agent agent, uint32_t period);

typedef struct etho_pace {
    bool paused;
    uint32_t period;
} etho_pace;
ETHO_API etho_status etho_get_pace(etho_world *world, etho_agent agent, etho_pace *pace);

/* Turns the time that frames take into whole ticks. Start it as {etho_world_rate(world), max_ticks, 0}. */
typedef struct etho_clock {
    uint32_t rate;
    uint32_t max_ticks; /* For one frame. Time beyond that is dropped, so that a slow frame does not cause the next. */
    double fraction;    /* Of a tick, left over: in [0, 1). Draw that far between the last two ticks. */
} etho_clock;

/* How many times to step for a frame of that length. One that is negative or not a number counts as 0. */
ETHO_API uint32_t etho_clock_advance(etho_clock *clock, double seconds);

#endif

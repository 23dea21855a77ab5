#include "late_start.h"

#include "run/world.h"

void start_late(etho_world *world, uint64_t tick) { etho_set_tick(world, tick); }

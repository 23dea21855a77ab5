/* Statuses in words. */
#include "run/world.h"

#include <stdio.h>

const char *etho_status_text(etho_status status) {
    switch (status) {
    case ETHO_OK: return "no error";
    case ETHO_ERR_MEMORY: return "out of memory";
    case ETHO_ERR_PROGRAM: return "the program has errors";
    case ETHO_ERR_ARGUMENT: return "an argument is not valid";
    case ETHO_ERR_NAME: return "nothing has that name";
    case ETHO_ERR_TYPE: return "the value or variable does not fit";
    case ETHO_ERR_GONE: return "the agent or program is gone";
    case ETHO_ERR_LIMIT: return "a limit would be passed";
    case ETHO_ERR_STATE: return "the world cannot be used now";
    case ETHO_ERR_FILE: return "the file cannot be read or written";
    case ETHO_ERR_DATA: return "the data is damaged";
    case ETHO_ERR_LOSS: return "stored values would be lost";
    }
    return "unknown status";
}

const char *etho_world_error(const etho_world *world) { return world ? world->error : "there is no world"; }

etho_status etho_fail(etho_world *world, etho_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(world->error, sizeof world->error, format, arguments);
    va_end(arguments);
    return status;
}

etho_status etho_fail_memory(etho_world *world) {
    return etho_fail(world, ETHO_ERR_MEMORY, "%s", etho_status_text(ETHO_ERR_MEMORY));
}

etho_status etho_fail_null(etho_world *world) {
    return etho_fail(world, ETHO_ERR_ARGUMENT, "a pointer that is needed is NULL");
}

etho_status etho_fail_gone(etho_world *world, uint64_t agent) {
    if (!agent) return etho_fail(world, ETHO_ERR_GONE, "the agent is none");
    return etho_fail(world, ETHO_ERR_GONE, "agent %llu %s", (unsigned long long)agent - 1,
                     agent <= world->next_id ? "has been destroyed" : "has not been born");
}

etho_status etho_fail_name(etho_world *world, const char *sort, const nearest *search) {
    const char *best = etho_nearest_best(search);
    if (!best) return etho_fail(world, ETHO_ERR_NAME, "no %s is named '%s'", sort, search->wrong);
    return etho_fail(world, ETHO_ERR_NAME, "no %s is named '%s'; did you mean '%s'?", sort, search->wrong, best);
}

etho_status etho_fail_runaways(etho_world *world) {
    source_place at = world->faults.first_spent;
    char where[128] = "";
    if (at.line) snprintf(where, sizeof where, ", as at %s:%u", at.file, at.line);
    return etho_fail(world, ETHO_ERR_LIMIT, "too many agents spent their whole budgets (the limit total_work)%s",
                     where);
}

etho_status etho_fail_broken(etho_world *world) {
    return counter_get(&world->broken) == BROKEN_BY_WORK ? etho_fail_runaways(world) : etho_fail_memory(world);
}

etho_status etho_fail_unusable(etho_world *world) {
    if (!world) return ETHO_ERR_ARGUMENT;
    if (world->busy) return etho_fail(world, ETHO_ERR_STATE, "a host node may not call into its world");
    return etho_fail(world, ETHO_ERR_STATE, "%s while code was running, so the world can only be restored or destroyed",
                     counter_get(&world->broken) == BROKEN_BY_WORK ? "the limit total_work was passed"
                                                                   : "memory ran out");
}

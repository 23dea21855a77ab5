/* What the host asks of the debugger: whom to trace, whether to profile, and where to break. */
#include "run/debugger/debugger.h"
#include "run/plan.h"

/* Plans put plain code on tapes, unless the world is watched. */
static void forget_plans(etho_world *world) {
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        if (world->tables.items[slot]) etho_plan_forget(world, world->tables.items[slot]);
    }
}

static size_t debugger_bytes(const etho_world *world) {
    return sizeof(debugger) + world->worker_count * sizeof(worker_clock);
}

static etho_status open_debugger(etho_world *world) {
    etho_status status = check_usable(world);
    if (status || world->debugger) return status;
    world->debugger = etho_allocate_zeroed(&world->allocator, debugger_bytes(world));
    if (!world->debugger) return etho_fail_memory(world);
    world->debugger->clocks = (worker_clock *)(world->debugger + 1);
    forget_plans(world);
    return ETHO_OK;
}

etho_status etho_debugger_ready(etho_world *world) {
    etho_status status = open_debugger(world);
    return status || etho_debugger_catch_up(world) ? status : etho_fail_memory(world);
}

void etho_probe_stop(etho_world *world) {
    debugger *it = world && !world->busy ? world->debugger : NULL;
    if (!it) return;
    const etho_allocator *allocator = &world->allocator;
    etho_twins_drop(world);
    etho_arena_free(&it->breakpoint_storage);
    ARRAY_FREE(allocator, it->twins);
    ARRAY_FREE(allocator, it->programs);
    etho_key_map_free(allocator, &it->twin_of);
    etho_key_map_free(allocator, &it->stand_ins);
    ARRAY_FREE(allocator, it->report);
    ARRAY_FREE(allocator, it->list_items);
    etho_release(allocator, it, debugger_bytes(world));
    world->debugger = NULL;
    forget_plans(world);
}

etho_status etho_probe_select(etho_world *world, etho_agent agent) {
    etho_status status = open_debugger(world);
    if (status || world->debugger->selected == agent.bits) return status;
    debugger *it = world->debugger;
    it->selected = agent.bits;
    it->is_traced = false;
    for (size_t i = 0; i < it->twins.count; i++)
        memset(it->twins.items[i]->visits, 0, point_count(it->twins.items[i]) * sizeof(visit));
    return ETHO_OK;
}

etho_status etho_probe_profile(etho_world *world, etho_probe_clock *clock) {
    etho_status status = open_debugger(world);
    if (status || world->debugger->clock == clock) return status;
    world->debugger->clock = clock;
    etho_twins_drop(world);
    return ETHO_OK;
}

/* NULL for no text, or a blank one. */
static const char *kept_text(arena *storage, const char *text) {
    return text && text[strspn(text, " \t\r\n")] ? etho_arena_text(storage, text, strlen(text)) : NULL;
}

etho_status etho_probe_break(etho_world *world, const etho_breakpoint *breakpoints, size_t count) {
    etho_status status = breakpoints || !count ? open_debugger(world) : etho_fail_null(world);
    for (size_t i = 0; !status && i < count; i++) status = breakpoints[i].file ? ETHO_OK : etho_fail_null(world);
    if (status) return status;
    arena storage = {.allocator = world->allocator};
    breakpoint *kept = ARENA_NEW(&storage, breakpoint, count);
    etho_hits *hits = ARENA_NEW(&storage, etho_hits, count * (world->worker_count + 1));
    for (size_t i = 0; kept && i < count; i++) {
        kept[i].asked = breakpoints[i];
        kept[i].asked.file = etho_arena_text(&storage, breakpoints[i].file, strlen(breakpoints[i].file));
        kept[i].asked.condition = kept_text(&storage, breakpoints[i].condition);
    }
    if (storage.failed) {
        etho_arena_free(&storage);
        return etho_fail_memory(world);
    }
    debugger *it = world->debugger;
    etho_twins_drop(world);
    etho_arena_free(&it->breakpoint_storage);
    it->breakpoint_storage = storage;
    it->breakpoints = kept;
    it->breakpoint_count = count;
    it->hits = hits;
    return ETHO_OK;
}

static const char *problem_of(const breakpoint *it) {
    if (it->can_be_hit) return NULL;
    return it->problem[0] ? it->problem : "no node that can run starts here";
}

etho_status etho_probe_take_hits(etho_world *world, const etho_hits **hits, size_t *count) {
    etho_status status = hits && count ? etho_debugger_ready(world) : etho_fail_null(world);
    if (status) return status;
    const debugger *it = world->debugger;
    *count = it->breakpoint_count;
    etho_hits *totals = *count ? it->hits + world->worker_count * *count : NULL;
    for (size_t i = 0; i < *count; i++) {
        totals[i] = (etho_hits){.problem = problem_of(&it->breakpoints[i])};
        for (etho_hits *share = it->hits + i; share < totals; share += *count) {
            add_hits(&totals[i], share);
            share->count = 0;
        }
    }
    *hits = totals;
    return ETHO_OK;
}

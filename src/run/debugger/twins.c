/* Keeps a traced twin of each of a watched world's programs. */
#include "compile/origin.h"
#include "run/debugger/debugger.h"

#include <string.h>

/* The world knows the plain program's sites, so the twin asks for its services through those. */
static void share_sites(const routine *traced, const routine *plain) {
    for (uint32_t i = 0, next = 0; i < traced->site_count; i++) {
        if (!traced->sites[i]->probe) traced->sites[i] = plain->sites[next++];
    }
}

/* An owner's routines by one index: those of the moments, and then the handlers. NULL where none is traced. */
static const routine *routine_at(const etho_program *program, size_t owner_index, uint32_t index) {
    const owner *of = program ? program->owners.items[owner_index] : NULL;
    if (!of || index == AT_INIT || index == AT_DRAW) return NULL;
    return index < MOMENT_COUNT ? of->routines[index] : of->handlers[index - MOMENT_COUNT].routine;
}

static bool link_routine(etho_world *world, twin *it, size_t owner_index, uint32_t index) {
    const routine *plain = routine_at(it->plain, owner_index, index);
    if (!plain) return true;
    stand_ins *made = ARENA_NEW(&it->storage, stand_ins, 1);
    if (!made) return false;
    const routine *crowd = routine_at(it->crowd.program, owner_index, index);
    *made = (stand_ins){routine_at(it->selected.program, owner_index, index), crowd ? crowd : plain};
    share_sites(made->selected, plain);
    if (crowd) share_sites(crowd, plain);
    return etho_key_put(&world->allocator, &world->debugger->stand_ins, (uintptr_t)plain, made);
}

static bool unlink_routine(etho_world *world, twin *it, size_t owner_index, uint32_t index) {
    const routine *plain = routine_at(it->plain, owner_index, index);
    return !plain || etho_key_put(&world->allocator, &world->debugger->stand_ins, (uintptr_t)plain, NULL);
}

static bool for_each_routine(etho_world *world, twin *it, bool (*act)(etho_world *, twin *, size_t, uint32_t)) {
    for (size_t i = 0; i < it->plain->owners.count; i++) {
        for (uint32_t k = 0; k < MOMENT_COUNT + it->plain->owners.items[i]->handler_count; k++)
            if (!act(world, it, i, k)) return false;
    }
    return true;
}

static routine_needs most_of(routine_needs one, routine_needs other) {
    return (routine_needs){MAX(one.scratch_words, other.scratch_words), MAX(one.cells, other.cells),
                           MAX(one.spaces, other.spaces)};
}

static bool compile_traced(etho_world *world, twin *it, traced_code *into, trace_depth depth) {
    debugger *all = world->debugger;
    into->of = it;
    into->plan = (tracing){it->plain, depth, all->breakpoints, all->breakpoint_count, .marker = NULL};
    origin source = it->plain->origin;
    source.tracing = &into->plan;
    if (etho_compile_again(&source, &world->allocator, it->plain->base, &into->program, NULL)) return false;
    all->needs = most_of(all->needs, into->program->needs);
    return true;
}

static bool watches_crowd(const debugger *it) {
    for (size_t i = 0; i < it->breakpoint_count; i++) {
        if (!it->breakpoints[i].asked.selected_only) return true;
    }
    return it->clock != NULL;
}

/* A new frozen copy would count against the limit on memory, so conditions make do with those that there are. */
static void check_reads(const unit *in, const etho_program *traced) {
    for (size_t i = 0; i < traced->sites.count; i++) {
        const site *each = traced->sites.items[i];
        if (!each->probe || each->probe->event != TRACE_READ || watch_for(in, each)) continue;
        char problem[160];
        snprintf(problem, sizeof problem, "a condition can read '%.64s' of another only if the program does too",
                 each->variable->name);
        note_problem(each->probe->breakpoint, problem);
        each->probe->breakpoint->can_be_hit = false;
    }
}

static bool fill_twin(etho_world *world, const unit *of, twin *it) {
    const debugger *all = world->debugger;
    if (!compile_traced(world, it, &it->selected, TRACE_VALUES)) return false;
    if (watches_crowd(all) && !compile_traced(world, it, &it->crowd, all->clock ? TRACE_COUNTS : TRACE_BREAKS))
        return false;
    check_reads(of, it->selected.program);
    it->visits = ARENA_NEW(&it->storage, visit, point_count(it));
    it->words = ARENA_NEW(&it->storage, uint32_t, it->selected.plan.value_words);
    if (all->clock) it->tallies = ARENA_NEW(&it->storage, point_tally, point_count(it) * world->worker_count);
    return !it->storage.failed && for_each_routine(world, it, link_routine);
}

static twin *add_twin(etho_world *world, const unit *of) {
    debugger *all = world->debugger;
    arena storage = {.allocator = world->allocator};
    twin *made = RESERVE(&world->allocator, all->twins, all->twins.count + 1) ? ARENA_NEW(&storage, twin, 1) : NULL;
    if (!made) return NULL;
    *made = (twin){.plain = of->program, .storage = storage};
    etho_program_retain(made->plain);
    all->twins.items[all->twins.count++] = made;
    bool is_whole = etho_key_put(&world->allocator, &all->twin_of, (uintptr_t)made->plain, made);
    return is_whole && fill_twin(world, of, made) ? made : NULL;
}

static void free_twin(etho_world *world, twin *it) {
    for_each_routine(world, it, unlink_routine);
    etho_key_put(&world->allocator, &world->debugger->twin_of, (uintptr_t)it->plain, NULL);
    etho_program_release(it->selected.program);
    etho_program_release(it->crowd.program);
    etho_program_release(it->plain);
    arena storage = it->storage;
    etho_arena_free(&storage);
}

static void free_unused_twins(etho_world *world) {
    debugger *all = world->debugger;
    size_t kept = 0;
    for (size_t i = 0; i < all->twins.count; i++) {
        twin *each = all->twins.items[i];
        if (!each->is_used) {
            free_twin(world, each);
            continue;
        }
        each->is_used = false;
        all->twins.items[kept++] = each;
    }
    all->twins.count = kept;
    for (uint32_t i = 0; i < world->worker_count; i++) world->workers[i].bound = NULL;
}

void etho_twins_drop(etho_world *world) {
    debugger *all = world->debugger;
    for (size_t i = 0; i < all->twins.count; i++) all->twins.items[i]->is_used = false;
    free_unused_twins(world);
    all->programs.count = 0;
    all->needs = (routine_needs){0};
    all->is_traced = all->is_profiled = false;
    for (size_t i = 0; i < all->breakpoint_count; i++)
        all->breakpoints[i] = (breakpoint){.asked = all->breakpoints[i].asked};
}

static bool has_all_twins(const etho_world *world) {
    const debugger *all = world->debugger;
    const unit *each = world->base;
    size_t same = 0;
    for (; each && same < all->programs.count && all->programs.items[same] == each->program; same++) each = each->newer;
    return !each && same == all->programs.count;
}

static bool make_twins(etho_world *world) {
    debugger *all = world->debugger;
    if (!twin_of(all, world->base->program)) etho_twins_drop(world);
    all->programs.count = 0;
    for (const unit *each = world->base; each; each = each->newer) {
        twin *found = twin_of(all, each->program);
        if (!found) found = add_twin(world, each);
        if (!found || !PUSH(&world->allocator, all->programs, each->program)) {
            etho_twins_drop(world);
            return false;
        }
        found->is_used = true;
    }
    free_unused_twins(world);
    return true;
}

bool etho_debugger_catch_up(etho_world *world) {
    if (!has_all_twins(world) && !make_twins(world)) return false;
    routine_needs needs = most_of(world->needs, world->debugger->needs);
    if (memcmp(&needs, &world->needs, sizeof needs) == 0) return true;
    world->needs = needs;
    world->window_limit = etho_window_limit(needs);
    world->workers_fit = false;
    return true;
}

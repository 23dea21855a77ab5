/* Puts together what is known of the last tick. */
#include "run/api/values.h"
#include "run/debugger/debugger.h"

static void clear_twin(const etho_world *world, twin *it, bool keeps_path) {
    for (size_t i = 0; i < point_count(it); i++)
        it->visits[i] = (visit){.was_running = keeps_path && it->visits[i].is_running};
    if (it->tallies) memset(it->tallies, 0, point_count(it) * world->worker_count * sizeof *it->tallies);
}

void etho_debugger_begin_tick(etho_world *world) {
    debugger *it = world->debugger;
    etho_find_running_path(world);
    for (size_t i = 0; i < it->twins.count; i++) clear_twin(world, it->twins.items[i], true);
    it->is_traced = it->twins.count && it->selected;
    it->is_profiled = it->twins.count && it->clock;
}

void etho_debugger_forget_tick(etho_world *world) {
    debugger *it = world->debugger;
    if (!it) return;
    for (size_t i = 0; i < it->twins.count; i++) clear_twin(world, it->twins.items[i], false);
    it->is_traced = it->is_profiled = false;
}

void etho_debugger_forget(etho_world *world) {
    debugger *it = world->debugger;
    etho_debugger_forget_tick(world);
    if (it && it->hits) memset(it->hits, 0, it->breakpoint_count * world->worker_count * sizeof *it->hits);
}

static etho_point_outcome outcome_of(const visit *seen, etho_point_sort sort) {
    if (seen->is_running) return ETHO_POINT_RUNNING;
    if (!seen->last) return seen->was_running ? ETHO_POINT_ABORTED : ETHO_POINT_UNVISITED;
    trace_event last = seen->last->probe->event;
    /* Only a fault leaves a line of a circuit unfinished. */
    if (last == TRACE_ENTERED) return sort == ETHO_POINT_ASSIGNMENT ? ETHO_POINT_FAILED : ETHO_POINT_ABORTED;
    return last == TRACE_FAILED ? ETHO_POINT_FAILED : ETHO_POINT_SUCCEEDED;
}

static etho_value value_of(etho_world *world, const twin *in, const site *last) {
    if (!last->argument_count) return etho_bool(last->probe->event == TRACE_TRUE);
    debugger *it = world->debugger;
    value_type type = last->arguments->type;
    etho_value *items = type.capacity ? it->list_items.items + it->list_items.count : NULL;
    it->list_items.count += type.capacity;
    return etho_value_read(world, type, in->words + last->probe->word, 1, items);
}

static bool can_be_refused(etho_point_sort sort) {
    return sort == ETHO_POINT_BRANCH || sort == ETHO_POINT_TRANSITION || sort == ETHO_POINT_MEMBER;
}

static void tell_selected(etho_world *world, const twin *in, size_t index, etho_point *point) {
    const visit *seen = &in->visits[index];
    point->outcome = outcome_of(seen, point->sort);
    point->visits = seen->count;
    if (point->sort != ETHO_POINT_VALUE || !seen->last) return;
    point->value = value_of(world, in, seen->last);
    etho_point *parent = point->parent == ETHO_NO_POINT ? NULL : &world->debugger->report.items[point->parent];
    if (parent && !parent->outcome && can_be_refused(parent->sort)) parent->outcome = ETHO_POINT_REFUSED;
}

static void tell_crowd(const etho_world *world, const twin *in, size_t index, etho_point *point) {
    for (size_t i = 0; i < world->worker_count; i++) {
        const point_tally *share = &in->tallies[i * point_count(in) + index];
        point->entries += share->entries;
        point->successes += share->successes;
        point->failures += share->failures;
        point->time += share->time;
    }
}

static void add_points(etho_world *world, twin *of) {
    debugger *it = world->debugger;
    of->first_point = (uint32_t)it->report.count;
    for (size_t i = 0; i < point_count(of); i++) {
        etho_point *point = &it->report.items[it->report.count++];
        *point = of->selected.plan.points.items[i].described;
        if (point->parent != ETHO_NO_POINT) point->parent += of->first_point;
        tell_selected(world, of, i, point);
        if (it->is_profiled) tell_crowd(world, of, i, point);
    }
}

etho_status etho_probe_read(etho_world *world, etho_probe_report *report) {
    etho_status status = report ? etho_debugger_ready(world) : etho_fail_null(world);
    if (status) return status;
    debugger *it = world->debugger;
    size_t points = 0, items = 0;
    for (size_t i = 0; i < it->twins.count; i++) {
        points += point_count(it->twins.items[i]);
        items += it->twins.items[i]->selected.plan.list_items;
    }
    if (!RESERVE(&world->allocator, it->report, points) || !RESERVE(&world->allocator, it->list_items, items))
        return etho_fail_memory(world);
    it->report.count = it->list_items.count = 0;
    etho_find_running_path(world);
    for (size_t i = 0; i < it->twins.count; i++) add_points(world, it->twins.items[i]);
    if (it->clock) etho_count_running(world);
    *report = (etho_probe_report){it->report.items, it->report.count, it->is_traced, it->is_profiled};
    return ETHO_OK;
}

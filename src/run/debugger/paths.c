/* Where agents are running. A twin's positions name their points, so this needs no tick to have been traced. */
#include "run/debugger/debugger.h"

typedef struct path_finder {
    twin *in;
    const segment *member;
    etho_point *counts; /* The twin's points in the report; NULL to mark the selected agent's path. */
} path_finder;

static void mark_path(twin *in, uint32_t index) {
    for (; index != ETHO_NO_POINT && !in->visits[index].is_running;
         index = in->selected.plan.points.items[index].described.parent)
        in->visits[index].is_running = true;
}

static void follow_strand(const path_finder *with, const strand *of, uint32_t row) {
    uint32_t number = segment_column(with->member, of->word)[row];
    const position *at = number - 1 < of->position_count ? &of->positions[number - 1] : NULL;
    if (!at || !at->point) return;
    if (with->counts)
        with->counts[at->point - 1].running++;
    else
        mark_path(with->in, at->point - 1);
    if (!with->in->selected.plan.points.items[at->point - 1].forks) return;
    for (const slot *live = at->innermost; live; live = live->outer) {
        if (live->strand) follow_strand(with, live->strand, row);
    }
}

static void follow_rows(debugger *it, const table *in, uint32_t first, uint32_t end, bool counts) {
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        twin *traced = twin_of(it, member->link->unit->program);
        if (!traced) continue;
        const owner *of =
            traced->selected.program->owners.items[member->link->owner->index - traced->plain->first_owner];
        path_finder with = {traced, member, counts && of->strand_count ? it->report.items + traced->first_point : NULL};
        for (uint32_t k = 0; k < of->strand_count; k++) {
            for (uint32_t row = first; row < end; row++)
                if (bit_at(member->rows, row) && is_alive(in, row)) follow_strand(&with, &of->strands[k], row);
        }
    }
}

void etho_find_running_path(etho_world *world) {
    debugger *it = world->debugger;
    for (size_t i = 0; i < it->twins.count; i++) {
        twin *each = it->twins.items[i];
        for (size_t k = 0; k < point_count(each); k++) each->visits[k].is_running = false;
    }
    location at = locate(world, it->selected);
    if (at.table) follow_rows(it, at.table, at.row, at.row + 1, false);
}

/* An agent in several children of a fork is in the fork once, and has been counted there by its own position. */
static void add_to_parents(const twin *of, etho_point *report) {
    const trace_point *points = of->selected.plan.points.items;
    for (size_t i = point_count(of); i--;) {
        uint32_t parent = points[i].described.parent;
        if (parent != ETHO_NO_POINT && !points[parent].forks)
            report[of->first_point + parent].running += report[of->first_point + i].running;
    }
}

void etho_count_running(etho_world *world) {
    debugger *it = world->debugger;
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        const table *each = world->tables.items[slot];
        if (each) follow_rows(it, each, 0, each->count, true);
    }
    for (size_t i = 0; i < it->twins.count; i++) add_to_parents(it->twins.items[i], it->report.items);
}

#include "run/plan.h"

#include "run/api/pace.h"
#include "run/budget.h"

enum {
    LONG_ROUTINE = 256, /* Agents seldom run more of one in a tick. */
    SHORTEST_TRACK = 8,
    FEWEST_TRACKS = 16,
    SPLIT_PARTS = 3 /* The entries before a track, the track, and those after it. */
};

/* The longest straight-line entry of a table that has room for one agent. */
typedef struct found_track {
    const routine *code;
    uint32_t entry, length;
} found_track;

/* Only counts while `into` is NULL. */
typedef struct planner {
    const table *table;
    const segment *pace;
    bool is_watched;
    plan *into;
    uint32_t steps, resets, spaces;
    found_track track;
    space *next_space;
    routine *parts;
} planner;

static void add_reset(planner *it, plan_reset reset) {
    if (it->into) resets_of(it->into)[it->resets] = reset;
    it->resets++;
}

static void add_resets(planner *it) {
    for (size_t i = 0; i < it->table->segments.count; i++) {
        segment *each = it->table->segments.items[i];
        const owner *of = each->link->owner;
        if (!each->link->unit) continue;
        for (uint32_t k = 0; k < of->tick_word_count; k++)
            add_reset(it, (plan_reset){segment_column(each, of->tick_words[k]), NULL});
        if (is_budget(each->link)) add_reset(it, (plan_reset){NULL, each});
    }
}

static const space *resolve_spaces(planner *it, const segment *member, const routine *code) {
    space *spaces = it->next_space;
    *it->next_space++ = (space){it->table->ids.words, it->table->ids.stride};
    for (uint32_t i = 0; i < code->owner_count; i++) {
        const segment *used = find_segment(it->table, link_of_owner(member->link->unit, code->owners[i]));
        *it->next_space++ = (space){used->words, used->stride};
    }
    return spaces;
}

static void consider_tracks(planner *it, const routine *code) {
    if (it->table->capacity != 1 || it->table->calls_host || it->pace || it->is_watched) return;
    for (uint32_t entry = 0; entry < code->entry_count; entry++) {
        uint32_t length = etho_track_length(code, entry);
        if (length >= SHORTEST_TRACK && length > it->track.length) it->track = (found_track){code, entry, length};
    }
}

static void add_split_step(planner *it, plan_step whole) {
    const uint32_t starts[SPLIT_PARTS + 1] = {0, it->track.entry, it->track.entry + 1, whole.code->entry_count};
    for (uint32_t part = 0; part < SPLIT_PARTS; part++) {
        if (starts[part] == starts[part + 1]) continue;
        it->parts[part] = *whole.code;
        it->parts[part].entries += starts[part];
        it->parts[part].entry_count = starts[part + 1] - starts[part];
        it->into->steps[it->steps] = whole;
        it->into->steps[it->steps++].code = &it->parts[part];
        if (part == 1) it->into->track_step = it->steps;
    }
}

static void add_step(planner *it, const segment *member, const routine *code) {
    if (!it->into) {
        it->steps++;
        it->spaces += 1 + code->owner_count;
        consider_tracks(it, code);
        return;
    }
    plan_step step = {.code = code,
                      .unit = member->link->unit,
                      .member = member,
                      .spaces = resolve_spaces(it, member, code),
                      .is_late = code == member->link->owner->routines[AT_LATE]};
    if (code == it->track.code)
        add_split_step(it, step);
    else
        it->into->steps[it->steps++] = step;
    it->into->window = MAX(it->into->window, etho_window_best(code, it->table->capacity));
    it->into->work += MIN(code->length, LONG_ROUTINE);
}

static void add_all(planner *it) {
    add_resets(it);
    for (int at = AT_TICK; at <= AT_LATE; at++) {
        for (size_t i = 0; i < it->table->members.count; i++) {
            const segment *member = it->table->members.items[i];
            const routine *code = member->link->owner->routines[at];
            if (code) add_step(it, member, code);
        }
    }
}

bool etho_plan_make(etho_world *world, table *of) {
    planner sizes = {.table = of, .pace = pace_of(world, of), .is_watched = world->debugger != NULL};
    add_all(&sizes);
    found_track track = sizes.track;
    if (track.code) sizes.steps += (track.entry > 0) + (track.entry + 1 < track.code->entry_count);
    size_t size = sizeof(plan) + sizes.steps * sizeof(plan_step) + sizes.resets * sizeof(plan_reset) +
                  sizes.spaces * sizeof(space) + (track.code ? SPLIT_PARTS * sizeof(routine) : 0);
    plan *made = of->plan = etho_allocate(&world->allocator, size);
    if (!granted(world, made != NULL)) return false;
    *made = (plan){(uint32_t)size, sizes.steps, sizes.resets, sizes.steps ? ROW_GROUP : MAX_WINDOW_ROWS, 1, 0,
                   NULL,           sizes.pace};
    space *spaces = (space *)(resets_of(made) + sizes.resets);
    add_all(&(planner){
        .table = of, .into = made, .track = track, .next_space = spaces, .parts = (routine *)(spaces + sizes.spaces)});
    return true;
}

static void dissolve(etho_world *world, shared_tape *it) {
    if (!it) return;
    for (uint32_t i = 0; i < it->count; i++) it->tables[i]->plan->shared = NULL;
    etho_tape_free(&world->allocator, it->tape);
    etho_release(&world->allocator, it, sizeof *it);
}

void etho_plan_forget(etho_world *world, table *of) {
    if (!of->plan) return;
    dissolve(world, of->plan->shared);
    etho_release(&world->allocator, of->plan, of->plan->size);
    of->plan = NULL;
}

static void record_tape(etho_world *world, table *const *tables, uint32_t count) {
    shared_tape made = {0};
    track tracks[MAX_TRACKS];
    for (uint32_t i = 0; i < count; i++) {
        const plan *each = tables[i]->plan;
        if (!each->track_step) continue;
        const plan_step *step = &each->steps[each->track_step - 1];
        tracks[made.count] = (track){step->code, step->spaces};
        made.tables[made.count++] = tables[i];
    }
    made.tape = etho_tape_create(&world->allocator, tracks, made.count);
    shared_tape *kept = made.tape ? etho_allocate(&world->allocator, sizeof made) : NULL;
    if (!granted(world, kept != NULL)) {
        if (made.tape) etho_tape_free(&world->allocator, made.tape);
        return;
    }
    *kept = made;
    for (uint32_t i = 0; i < made.count; i++) made.tables[i]->plan->shared = kept;
}

void etho_share_tape(etho_world *world, table *const *tables, uint32_t count) {
    const shared_tape *first = NULL;
    uint32_t tracks = 0;
    bool all_share = true;
    for (uint32_t i = 0; i < count; i++) {
        const plan *each = tables[i]->plan;
        if (each->track_step && tracks++ == 0) first = each->shared;
        all_share &= !each->track_step || (first && each->shared == first);
    }
    if (all_share) return;
    for (uint32_t i = 0; i < count; i++) dissolve(world, tables[i]->plan->shared);
    if (tracks >= FEWEST_TRACKS) record_tape(world, tables, count);
}

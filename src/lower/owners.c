/* Lowers the members of a kind, a behaviour or the world, a routine for each moment and event. */
#include "lower/finish.h"
#include "lower/tracing.h"

#include <stdlib.h>

typedef ARRAY(label) label_list;

typedef struct routine_parts {
    label_list entries, aborts;
    ARRAY(strand) strands;
} routine_parts;

lowering *etho_lowering_create(etho_program *program, arena *work) {
    lowering *l = ARENA_NEW(work, lowering, 1);
    if (!l) return NULL;
    l->program = program;
    l->b.work = work;
    etho_begin_routine(&l->b, 0);
    return work->failed ? NULL : l;
}

bool etho_fold(lowering *with, const expr *of, uint32_t words[MAX_ITEM_WORDS]) {
    if (with->b.work->failed) return false;
    etho_begin_routine(&with->b, 0);
    with->owner = NULL;
    with->fault = 0;
    uint32_t faults = with->faults;
    value folded = etho_lower_value(with, of);
    for (uint32_t i = 0; i < MAX_ITEM_WORDS; i++) {
        bool used = i < sort_words(of->type.sort);
        if (used && !is_constant(folded.parts[i])) return false;
        words[i] = used ? folded.parts[i].bits : 0;
    }
    return with->faults == faults && !with->b.work->failed;
}

static label begin_entry(lowering *l, label_list *entries) {
    label entry = etho_new_label(&l->b);
    (void)ARENA_PUSH(l->b.work, *entries, entry);
    etho_bind_label(&l->b, entry);
    return entry;
}

/* With several waits to be at, one test of a shared alarm is cheaper than finding the wait first. */
static void sleep_until_alarm(lowering *l, label end) {
    builder *b = &l->b;
    label awake = etho_new_label(b);
    l->alarm = etho_own_words(l, 1);
    jump_if(b, OP_EQUAL_I, l->strand.at, constant(0), awake);
    jump_if(b, OP_LATER, column(b, l->alarm, 0), now(), end);
    etho_bind_label(b, awake);
    etho_emit_move(b, column(b, l->alarm, 0), now());
}

static void lower_member(lowering *l, node *body, bool may_be_skipped, routine_parts *parts) {
    builder *b = &l->b;
    etho_number_points(l, body);
    uint32_t sleepers = etho_survey_member(l, body);
    label end = etho_new_label(b), aborted = etho_new_label(b);
    l->strand = (open_strand){0};
    l->alarm = (home){0};
    label start = begin_entry(l, &parts->entries);
    if (body->can_run) {
        strand opened = etho_open_strand(l, body, etho_own_words(l, 1));
        (void)ARENA_PUSH(b->work, parts->strands, opened);
    }
    if (sleepers > 1) sleep_until_alarm(l, end);
    l->slot_top = l->slot_reach = l->owner->words;
    etho_tick_node(l, body, (exits){end, end, end, aborted, 0});
    if (body->needs_abort) {
        begin_entry(l, &parts->aborts);
        etho_abort_within(l, &body, 1, aborted);
        etho_leave_at(l, aborted, end);
    }
    etho_bind_label(b, end);
    etho_emit_end(b);
    if (!may_be_skipped || b->work->failed) return;
    parts->entries.items[parts->entries.count - 1] = etho_charge_member(l, body->source, start, end);
}

/* The aborts are further entries of the same code. */
static bool finish_ticking(lowering *l, routine *ticks, const routine_parts *parts) {
    arena *memory = &l->program->memory;
    for (size_t i = 0; i < l->host_positions.count; i++)
        l->host_positions.items[i].at->host_node = ticks->sites[l->host_positions.items[i].site];
    l->owner->strands = etho_arena_copy(memory, parts->strands.items, parts->strands.count * sizeof(strand));
    l->owner->strand_count = (uint32_t)parts->strands.count;
    if (parts->aborts.count == 0) return true;
    routine *aborts = etho_arena_copy(memory, ticks, sizeof *ticks);
    if (!aborts) return false;
    aborts->entry_count = (uint32_t)parts->aborts.count;
    ticks->entry_count -= aborts->entry_count;
    aborts->entries += ticks->entry_count;
    l->owner->routines[AT_ABORT] = aborts;
    return true;
}

/* For members of one moment or event. */
static const routine *lower_routine(lowering *l, const member_node *const *members, size_t count,
                                    size_t handler_index) {
    const event *handled = members[0]->event;
    moment when = handled ? MOMENT_COUNT : members[0]->moment;
    routine_parts parts = {0};
    etho_begin_routine(&l->b, handled ? INPUT_FIELDS + handled->words : when >= AT_SPAWN ? INPUT_CLONED + 1 : 0);
    etho_begin_tracing(l, when, handler_index);
    l->host_positions.count = 0;
    l->drawing = when == AT_DRAW;
    l->repeats = handled || when == AT_ATTACH || when == AT_DETACH;
    for (size_t i = 0; i < count; i++) lower_member(l, members[i]->body, when != AT_INIT, &parts);
    for (size_t i = 0; i < parts.aborts.count; i++) (void)ARENA_PUSH(l->b.work, parts.entries, parts.aborts.items[i]);
    l->tracing = NULL;
    routine *made = etho_finish_routine(&l->b, l->program, parts.entries.items, parts.entries.count);
    return made && (when != AT_TICK || finish_ticking(l, made, &parts)) ? made : NULL;
}

static uint64_t occasion(const member_node *of) {
    return of->event ? MOMENT_COUNT + (uint64_t)of->event->index : of->moment;
}

/* Members of one occasion stay in source order. */
static int by_occasion(const void *left, const void *right) {
    const member_node *one = *(const member_node *const *)left, *other = *(const member_node *const *)right;
    if (occasion(one) != occasion(other)) return occasion(one) < occasion(other) ? -1 : 1;
    return (one > other) - (one < other);
}

static bool lower_routines(lowering *l, const member_node *members, size_t count) {
    const member_node **sorted = ARENA_NEW(l->b.work, const member_node *, count);
    ARRAY(handler) handlers = {0};
    if (!sorted) return false;
    for (size_t i = 0; i < count; i++) sorted[i] = &members[i];
    qsort((void *)sorted, count, sizeof(const member_node *), by_occasion);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && occasion(sorted[end]) == occasion(sorted[first])) end++;
        const routine *made = lower_routine(l, sorted + first, end - first, handlers.count);
        if (!made) return false;
        if (sorted[first]->event)
            (void)ARENA_PUSH(l->b.work, handlers, (handler){sorted[first]->event, made});
        else
            l->owner->routines[sorted[first]->moment] = made;
    }
    l->owner->handlers = etho_arena_copy(&l->program->memory, handlers.items, handlers.count * sizeof(handler));
    l->owner->handler_count = (uint32_t)handlers.count;
    return true;
}

bool etho_lower_owner(lowering *with, owner *into, const member_node *members, size_t member_count) {
    arena *memory = &with->program->memory;
    with->owner = into;
    with->next_shared.count = with->kept.count = with->tick_words.count = 0;
    with->draw_uses = with->draw_counters = (number_map){0};
    into->words = into->variable_words;
    etho_outline_owner(with, members, member_count);
    if (with->b.work->failed || !lower_routines(with, members, member_count)) return false;
    into->kept = etho_arena_copy(memory, with->kept.items, with->kept.count * sizeof(kept_slot));
    into->kept_count = (uint32_t)with->kept.count;
    into->tick_words = etho_arena_copy(memory, with->tick_words.items, with->tick_words.count * sizeof(uint32_t));
    into->tick_word_count = (uint32_t)with->tick_words.count;
    return !memory->failed && !with->b.work->failed;
}

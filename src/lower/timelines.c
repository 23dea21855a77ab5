/* Timelines. One that has missed ticks goes through each of them in turn, so no firing is lost. */
#include "lower/lowering.h"

#include "etho/pace.h"
#include "program/outline.h"

/* An age stops here, so that it never wraps round to an entry that has fired. */
enum { OLDEST = INT32_MAX - 1 };

typedef struct timeline {
    const node *of;
    operand clock; /* The tick that it has got to. */
    operand age;   /* Shared by the entries that fire once, at a known age. */
    operand open;  /* How many entries have firings left; none if one never ends. */
    bool endless;
} timeline;

typedef struct schedule {
    uint32_t only_age;
    operand due, every, left; /* `left` is a constant if it never ends. */
} schedule;

static operand ticks_ago(uint32_t ticks) { return (operand){.bits = 0 - ticks, .uniform = UNIFORM_TICK}; }

static void close_entry(lowering *l, const timeline *in) {
    if (!in->endless) update(&l->b, in->open, OP_SUBTRACT_I, constant(1));
}

static schedule open_entry(lowering *l, timeline *in, uint32_t index) {
    builder *b = &l->b;
    const head *entry = &in->of->heads[index];
    const node *key = in->of->children[index];
    operand at = etho_lower_ticks(l, entry->test);
    if (is_constant(at) && (int32_t)at.bits < OLDEST && !entry->every)
        return (schedule){.only_age = (uint32_t)MAX((int32_t)at.bits, 1)};

    schedule made = {.every = entry->every ? etho_lower_ticks(l, entry->every) : constant(1)};
    made.every = etho_compute(b, OP_MAX_I, made.every, constant(1));
    if (!is_constant(made.every)) made.every = etho_node_int(l, key, ENTRY_EVERY, true, made.every);
    /* The tick of entry is age 1. */
    at = etho_compute(b, OP_MAX_I, at, constant((uint32_t)(INT32_MIN / 2)));
    made.due = etho_node_timer(l, key, ENTRY_DUE, etho_compute(b, OP_ADD_I, at, ticks_ago(1)));
    if (entry->every && !entry->times) return made;

    operand times = entry->every ? lower_word(l, entry->times) : constant(1);
    label has_firings = etho_new_label(b);
    made.left = etho_node_int(l, key, ENTRY_LEFT, true, times);
    jump_if(b, OP_GREATER_I, times, constant(0), has_firings);
    close_entry(l, in);
    etho_bind_label(b, has_firings);
    return made;
}

/* Falls through if the entry fires now. */
static void test_entry(lowering *l, const timeline *in, const schedule *entry, label next) {
    builder *b = &l->b;
    if (entry->only_age) {
        jump_unless(b, OP_EQUAL_I, in->age, constant(entry->only_age), next);
        close_entry(l, in);
        return;
    }
    jump_if(b, OP_LATER, entry->due, in->clock, next);
    update(b, entry->due, OP_ADD_I, entry->every);
    if (!entry->left.cell) return;
    label fires = etho_new_label(b), spent = etho_new_label(b);
    jump_if(b, OP_LESS_I, entry->left, constant(1), spent);
    update(b, entry->left, OP_SUBTRACT_I, constant(1));
    jump_if(b, OP_GREATER_I, entry->left, constant(0), fires);
    close_entry(l, in);
    etho_emit_jump(b, fires);
    etho_bind_label(b, spent);
    etho_emit_move(b, entry->due, etho_compute(b, OP_ADD_I, in->clock, constant(INT32_MAX)));
    etho_emit_jump(b, next);
    etho_bind_label(b, fires);
}

static void catch_up(lowering *l, const timeline *in, label running) {
    builder *b = &l->b;
    jump_if(b, OP_LATER, in->clock, ticks_ago(1), running);
    jump_if(b, OP_LATER, in->clock, ticks_ago(ETHO_MAX_PERIOD), in->of->resume);
    etho_emit_move(b, in->clock, ticks_ago(ETHO_MAX_PERIOD));
    etho_emit_jump(b, in->of->resume);
    etho_close_loop(b, in->of->resume);
}

void etho_lower_timeline(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    schedule *entries = ARENA_NEW(b->work, schedule, of->child_count);
    if (!entries) return;
    timeline it = {.of = of, .clock = etho_node_timer(l, of, TIMELINE_CLOCK, ticks_ago(1))};
    for (uint32_t i = 0; i < of->child_count; i++) it.endless |= of->heads[i].every && !of->heads[i].times;
    if (!it.endless) it.open = etho_node_int(l, of, TIMELINE_OPEN, true, constant(of->child_count));
    for (uint32_t i = 0; i < of->child_count; i++) {
        entries[i] = open_entry(l, &it, i);
        if (entries[i].only_age && !it.age.cell) it.age = etho_node_int(l, of, TIMELINE_AGE, true, constant(0));
    }
    etho_describe_position(l, of->first, of->key);
    etho_emit_move(b, l->strand.at, constant(of->first));

    etho_bind_label(b, of->resume);
    bool repeats = l->repeats;
    l->repeats = true;
    update(b, it.clock, OP_ADD_I, constant(1));
    if (it.age.cell) update(b, it.age, OP_ADD_I, constant(1));
    if (it.age.cell && it.endless) update(b, it.age, OP_MIN_I, constant(OLDEST));
    for (uint32_t i = 0; i < of->child_count; i++) {
        label next = etho_new_label(b);
        test_entry(l, &it, &entries[i], next);
        etho_lower_block(l, of->children[i]);
        etho_bind_label(b, next);
    }
    l->repeats = repeats;
    label over = etho_new_label(b);
    if (!it.endless) jump_unless(b, OP_GREATER_I, it.open, constant(0), over);
    catch_up(l, &it, to.running);
    etho_leave_at(l, over, to.success);
}

/* BehaviorTree.CPP's control nodes, and its guards and hooks. */
#include "frame.h"

enum { SEQUENCE_WOKEN = 1, SEQUENCE_PLACE };

static int32_t *place_of(bt_node *node) {
    return node->kind->traits & KEEPS_PLACE ? int_port(node, SEQUENCE_PLACE) : &node->state->at;
}

static void forget_place(bt_node *node) {
    if (!(node->kind->traits & KEEPS_ON_HALT)) *place_of(node) = 0;
}

static void tick_sequence(bt_node *node) {
    int32_t *at = place_of(node);
    if (*at < 0 || *at >= node->child_count) *at = 0; /* An edit has taken children away. */
    if (node->state->status == IDLE) node->state->skips = 0;
    node->state->status = RUNNING;
    tick_child(node, *at);
}

static void sequence_goes_on(bt_node *node, bt_status result) {
    frame *state = node->state;
    int32_t *at = place_of(node);
    state->skips += result == SKIPPED;
    if (++*at == node->child_count) {
        finish_and_clear(node, state->skips == node->child_count ? SKIPPED : onward(node));
        *at = state->skips = 0;
    } else if (node->kind->traits & YIELDS && result != SKIPPED && state->child_was_idle) {
        *int_port(node, SEQUENCE_WOKEN) = true;
        finish(node, RUNNING);
    } else {
        tick_child(node, *at);
    }
}

static void sequence_child_ticked(bt_node *node, bt_status result) {
    if (result == onward(node) || result == SKIPPED) {
        sequence_goes_on(node, result);
        return;
    }
    if (result != RUNNING && !(node->kind->traits & KEEPS_PLACE)) *place_of(node) = 0;
    if (result != RUNNING) etho_bt_clear(node, *place_of(node), node->child_count);
    finish(node, result);
}

static void reactive_child_ticked(bt_node *node, bt_status result) {
    int32_t child = node->state->next_child;
    node->state->skips += result == SKIPPED;
    if (result == RUNNING) {
        etho_bt_clear(node, 0, child);
        etho_bt_clear(node, child + 1, node->child_count);
        finish(node, RUNNING);
    } else if (result != SKIPPED && result != onward(node)) {
        finish_and_clear(node, result);
    } else if (child + 1 == node->child_count) {
        finish_and_clear(node, node->state->skips == node->child_count ? SKIPPED : onward(node));
    } else {
        clear_child(node, child);
        tick_child(node, child + 1);
    }
}

/* A negative one counts back from all the children. */
static int16_t threshold(bt_node *node, uint32_t port) {
    int32_t count = etho_bt_count_port(node, port);
    if (count > node->child_count) etho_bt_fault(node, "a threshold is above the number of children");
    return (int16_t)(count >= 0 ? count : count < -node->child_count ? 0 : node->child_count + count + 1);
}

static void count_result(frame *state, unsigned result) {
    state->count += result == SUCCESS;
    state->failures += result == FAILURE;
    state->skips += result == SKIPPED;
}

static void forget_counts(bt_node *node) { node->state->count = node->state->failures = 0; }

static bool parallel_is_decided(bt_node *node) {
    const frame *state = node->state;
    bool succeeds = state->count + (state->counts_skips ? state->skips : 0) >= state->enough;
    bool fails = state->failures == state->too_many || node->child_count - state->failures < state->enough;
    if (!succeeds && !fails) return false;
    forget_counts(node);
    finish_and_clear(node, succeeds ? SUCCESS : FAILURE);
    return true;
}

/* Version 3 counts the children that have ended anew on each tick. */
static void sweep_parallel(bt_node *node, int32_t child) {
    frame *state = node->state;
    for (; child < node->child_count && has_ended(state->children[child].status); child++) {
        if (node->kind->traits & IS_OLD) count_result(state, state->children[child].status);
        if (parallel_is_decided(node)) return;
    }
    if (child < node->child_count)
        tick_child(node, child);
    else
        finish(node, state->skips == node->child_count ? SKIPPED : RUNNING);
}

static void tick_parallel(bt_node *node) {
    node->state->enough = threshold(node, 1);
    node->state->too_many = threshold(node, 2);
    node->state->counts_skips = etho_bt_count_port(node, 1) < 0;
    if (node->kind->traits & IS_OLD) forget_counts(node);
    tick_from_first(node);
    sweep_parallel(node, 0);
}

static void parallel_child_ticked(bt_node *node, bt_status result) {
    count_result(node->state, result);
    if (!parallel_is_decided(node)) sweep_parallel(node, node->state->next_child + 1);
}

static void sweep_all(bt_node *node, int32_t child) {
    frame *state = node->state;
    while (child < node->child_count && has_ended(state->children[child].status)) child++;
    if (child < node->child_count) {
        tick_child(node, child);
    } else if (state->skips == node->child_count) {
        finish(node, SKIPPED);
    } else if (state->count + state->failures + state->skips == node->child_count) {
        finish_and_clear(node, state->failures >= state->too_many ? FAILURE : SUCCESS);
        forget_counts(node);
    } else {
        finish(node, RUNNING);
    }
}

static void tick_all(bt_node *node) {
    node->state->too_many = threshold(node, 1);
    tick_from_first(node);
    sweep_all(node, 0);
}

static void all_child_ticked(bt_node *node, bt_status result) {
    count_result(node->state, result);
    sweep_all(node, node->state->next_child + 1);
}

/* Whether the result is one that chooses a branch, which is then ticked. */
static bool takes_branch(bt_node *node, bt_status result) {
    if (node->state->next_child != 0) return false;
    if (result == SKIPPED) etho_bt_fault(node, "the condition was skipped");
    int32_t branch = result == SUCCESS ? 1 : 2;
    if (!has_ended(result) || branch >= node->child_count) return false;
    tick_child(node, branch);
    return true;
}

static void if_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    if (takes_branch(node, result)) {
        state->at = state->next_child;
    } else if (state->at == 0 || result == RUNNING) {
        finish(node, result);
    } else {
        state->at = 0;
        finish_and_clear(node, result);
    }
}

static void while_child_ticked(bt_node *node, bt_status result) {
    if (takes_branch(node, result))
        clear_child(node, node->state->next_child == 1 ? 2 : 1);
    else
        finish_and_clear(node, result);
}

/* `at` is 1 more than the child that is running, or 0. */
static void tick_switch(bt_node *node) {
    int32_t chosen = *int_port(node, 1), running = node->state->at - 1;
    if (chosen < 0 || chosen >= node->child_count) chosen = node->child_count - 1;
    if (running >= 0 && running != chosen) clear_child(node, running);
    tick_child(node, chosen);
}

static void switch_child_ticked(bt_node *node, bt_status result) {
    node->state->at = result == RUNNING ? node->state->next_child + 1 : 0;
    if (has_ended(result)) clear_all(node);
    finish(node, result);
}

static void try_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    int32_t last = node->child_count - 1;
    if (state->is_halting) {
        finish_and_clear(node, IDLE);
    } else if (result == RUNNING) {
        finish(node, RUNNING);
    } else if (state->at == last) {
        state->at = 0;
        finish_and_clear(node, FAILURE);
    } else if (result == FAILURE) {
        clear_all(node);
        tick_child(node, state->at = last);
    } else {
        state->skips += result == SKIPPED;
        tick_child(node, ++state->at);
        if (state->at < last) return;
        finish_and_clear(node, state->skips == last ? SKIPPED : SUCCESS);
        state->at = state->skips = 0;
    }
}

static void halt_try(bt_node *node) {
    int32_t last = node->child_count - 1;
    if (*int_port(node, 1) && node->state->at != last) tick_child(node, last);
}

/* The scripts are told when they are run, and a guard answers by changing that to its verdict. */
enum { SCRIPTS, GUARDED };
typedef enum guard_step { TESTING_ENTRY, TESTING_WHILE, TICKING, ENDING } guard_step;

static void run_scripts(bt_node *node, guard_step step, bt_status when) {
    tick_child(node, SCRIPTS);
    node->state->at = (int32_t)step;
    node->state->next_order = (uint8_t)when;
}

static void tick_unguarded(bt_node *node) {
    node->state->at = TICKING;
    node->state->children[GUARDED].status = node->state->status;
    tick_child(node, GUARDED);
}

/* `count` holds the result while the hook runs. */
static void end_with_hook(bt_node *node, bt_status when, bt_status result) {
    node->state->count = (int32_t)result;
    run_scripts(node, ENDING, when);
}

static void tick_guarded(bt_node *node) {
    unsigned status = node->state->status;
    if (has_ended(status))
        tick_unguarded(node);
    else
        run_scripts(node, status == IDLE ? TESTING_ENTRY : TESTING_WHILE, WAS_IDLE + status);
}

static void guarded_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    if (state->at == ENDING) {
        finish(node, (bt_status)state->count);
        return;
    }
    if (state->at == TICKING) state->status = state->children[GUARDED].status;
    bt_status verdict = state->at == TICKING ? result : (bt_status)*int_port(node, 0);
    if (has_ended(verdict)) {
        end_with_hook(node, verdict, verdict);
    } else if (verdict == WAS_IDLE) {
        run_scripts(node, TESTING_WHILE, WAS_RUNNING);
    } else if (verdict == WAS_RUNNING) {
        tick_unguarded(node);
    } else if (state->at == TESTING_WHILE && state->status == RUNNING) {
        state->status = IDLE;
        clear_all(node);
        end_with_hook(node, HALTED, SKIPPED);
    } else {
        finish(node, verdict);
    }
}

static void halt_guarded(bt_node *node) { end_with_hook(node, HALTED, IDLE); }

#define WOKEN BT_KEPT("woken", "bool")
#define COUNT(name) BT_LIVE(name, "double")

static const etho_parameter plain[] = {BT_STATUS_PORT}, yielding[] = {BT_STATUS_PORT, WOKEN};
static const etho_parameter remembering[] = {BT_STATUS_PORT, WOKEN, BT_KEPT("place", "int")};
static const etho_parameter counts[] = {BT_STATUS_PORT, COUNT("success_count"), COUNT("failure_count")};
static const etho_parameter failures[] = {BT_STATUS_PORT, COUNT("max_failures")};
static const etho_parameter choosing[] = {BT_STATUS_PORT, BT_LIVE("child", "int")};
static const etho_parameter catching[] = {BT_STATUS_PORT, BT_LIVE("catch_on_halt", "bool")};

#define SEQUENCE(name, ports, how) \
    BT_CONTROL(name, ports, tick_sequence, sequence_child_ticked, forget_place, .traits = (how))

const bt_kind etho_bt_controls[] = {
    SEQUENCE("Sequence", plain, 0),
    SEQUENCE("Fallback", plain, SWAPS),
    SEQUENCE("AsyncSequence", yielding, YIELDS),
    SEQUENCE("AsyncFallback", yielding, YIELDS | SWAPS),
    SEQUENCE("SequenceWithMemory", remembering, YIELDS | KEEPS_PLACE | KEEPS_ON_HALT),
    SEQUENCE("SequenceStar", remembering, KEEPS_PLACE),
    BT_CONTROL("ReactiveSequence", plain, tick_from_first, .child_ticked = reactive_child_ticked),
    BT_CONTROL("ReactiveFallback", plain, tick_from_first, reactive_child_ticked, .traits = SWAPS),
    BT_CONTROL("Parallel", counts, tick_parallel, parallel_child_ticked, .forget = forget_counts),
    BT_CONTROL("Parallel3", counts, tick_parallel, parallel_child_ticked, .traits = IS_OLD),
    BT_CONTROL("ParallelAll", failures, tick_all, all_child_ticked, .forget = forget_counts),
    BT_CONTROL("IfThenElse", plain, tick_sequence, if_child_ticked, .forget = forget_place),
    BT_CONTROL("WhileDoElse", plain, tick_from_first, .child_ticked = while_child_ticked),
    BT_CONTROL("Switch", choosing, tick_switch, switch_child_ticked, .forget = forget_place),
    BT_CONTROL("TryCatch", catching, tick_sequence, try_child_ticked, forget_place, .halt = halt_try),
    BT_CONTROL("Guarded", plain, tick_guarded, guarded_child_ticked, .halt = halt_guarded),
    {.tick = NULL},
};

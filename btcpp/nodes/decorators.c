/* BehaviorTree.CPP's decorators, and the root of a tree. Those that need a script have it as a first child. */
#include "frame.h"

static int32_t last_child(const bt_node *node) { return node->child_count - 1; }

static void pass_through(bt_node *node) {
    node->state->status = RUNNING;
    tick_child(node, last_child(node));
}

static void change_result(bt_node *node, bt_status result) {
    const bt_kind *kind = node->kind;
    pass_on(node, result);
    if (has_ended(result)) finish(node, result == SUCCESS ? kind->after_success : kind->after_failure);
    if (result == SKIPPED && kind->after_success == RUNNING) finish(node, RUNNING);
}

static void tick_stateful(bt_node *node) {
    if (has_ended(node->state->status))
        finish(node, node->state->status);
    else
        tick_child(node, 0);
}

enum { REPEAT_WOKEN = 1, REPEAT_LIMIT, ENDLESS = -1 };

static void forget_count(bt_node *node) { node->state->count = 0; }

/* `at` holds the limit. */
static void next_round(bt_node *node) {
    frame *state = node->state;
    tick_child(node, 0);
    if (state->count < state->at || state->at == ENDLESS) return;
    forget_count(node);
    finish(node, onward(node));
}

static void tick_repeat(bt_node *node) {
    node->state->status = RUNNING;
    node->state->at = etho_bt_count_port(node, REPEAT_LIMIT);
    next_round(node);
}

/* Version 3 yields only where it would otherwise never return. */
static void repeat_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    if (result != RUNNING) clear_child(node, 0);
    if (result != onward(node)) {
        if (has_ended(result)) forget_count(node);
        finish(node, result);
        return;
    }
    state->count += state->count < INT32_MAX;
    if (node->kind->traits & SWAPS) state->at = etho_bt_count_port(node, REPEAT_LIMIT);
    next_round(node);
    if (state->has_result || !state->child_was_idle || (node->kind->traits & IS_OLD && state->at != ENDLESS)) return;
    *int_port(node, REPEAT_WOKEN) = true;
    finish(node, RUNNING);
}

enum { ONCE_FIRST = 1, ONCE_THEN_SKIP };

static void tick_once(bt_node *node) {
    int32_t first = *int_port(node, ONCE_FIRST);
    if (has_ended((unsigned)first))
        finish(node, *int_port(node, ONCE_THEN_SKIP) ? SKIPPED : (bt_status)first);
    else
        pass_through(node);
}

static void once_child_ticked(bt_node *node, bt_status result) {
    if (has_ended(result)) *int_port(node, ONCE_FIRST) = (int32_t)result;
    pass_on(node, result);
}

enum { GATE_OTHERWISE = 1, GATE_LATCH };

static bt_status result_port(bt_node *node) {
    int32_t result = *int_port(node, GATE_OTHERWISE);
    if (result >= RUNNING && result <= SKIPPED) return (bt_status)result;
    etho_bt_fault(node, "a result must be SUCCESS, FAILURE, RUNNING or SKIPPED");
    return FAILURE;
}

/* Whether the result was the first child's, which lets the second be ticked if it succeeds. */
static bool was_test(bt_node *node, bt_status result) {
    if (node->state->next_child != 0) return false;
    if (result == SUCCESS)
        tick_child(node, last_child(node));
    else
        finish(node, result_port(node));
    return true;
}

static void tick_precondition(bt_node *node) { tick_child(node, *int_port(node, GATE_LATCH) != 0); }

static void precondition_child_ticked(bt_node *node, bt_status result) {
    bool is_test = was_test(node, result);
    *int_port(node, GATE_LATCH) = is_test ? result == SUCCESS : !has_ended(result);
    if (!is_test) pass_on(node, result);
}

static void forget_busy(bt_node *node) { node->state->is_busy = false; }

static void tick_gate(bt_node *node) { tick_child(node, node->state->is_busy); }

static void gate_child_ticked(bt_node *node, bt_status result) {
    if (was_test(node, result)) return;
    node->state->is_busy = result == RUNNING;
    pass_on(node, result);
}

enum { LOOP_NEXT = 2 };

static void tick_loop(bt_node *node) {
    if (node->state->status == IDLE) *int_port(node, LOOP_NEXT) = 0;
    tick_gate(node);
}

static void loop_child_ticked(bt_node *node, bt_status result) {
    gate_child_ticked(node, result);
    if (node->state->has_result && node->state->next_child != 0 && result != FAILURE) finish(node, RUNNING);
}

static void forget_timer(bt_node *node) { node->state->due = 0; }

/* Starts the timer if it is not running. */
static bool is_due(bt_node *node) {
    int64_t now = this_tick(node);
    if (!node->state->due) node->state->due = now + etho_bt_count_port(node, 1);
    return now >= node->state->due;
}

static void tick_timeout(bt_node *node) {
    pass_through(node);
    if (!is_due(node) || node->state->children[0].status != RUNNING) return;
    forget_timer(node);
    pass_on(node, FAILURE);
}

static void tick_delay(bt_node *node) {
    pass_through(node);
    if (!is_due(node)) finish(node, RUNNING);
}

static void timed_child_ticked(bt_node *node, bt_status result) {
    if (has_ended(result)) forget_timer(node);
    pass_on(node, result);
}

enum { ROOT_WOKEN = 1, ROOT_RESULT, ROOT_TICKS_ONCE };

static void tick_root(bt_node *node) {
    *int_port(node, ROOT_WOKEN) = false;
    pass_through(node);
}

/* It never ends, so that nothing below it is lost. */
static void root_child_ticked(bt_node *node, bt_status result) {
    *int_port(node, ROOT_RESULT) = (int32_t)result;
    pass_on(node, result);
    if (result == RUNNING && *int_port(node, ROOT_WOKEN) && *int_port(node, ROOT_TICKS_ONCE))
        tick_root(node);
    else
        finish(node, RUNNING);
}

static const etho_parameter plain[] = {BT_STATUS_PORT};
static const etho_parameter cycles[] = {BT_STATUS_PORT, BT_KEPT("woken", "bool"), BT_LIVE("num_cycles", "double")};
static const etho_parameter attempts[] = {BT_STATUS_PORT, BT_KEPT("woken", "bool"), BT_LIVE("num_attempts", "double")};
static const etho_parameter once[] = {BT_STATUS_PORT, BT_KEPT("first", "Status"), BT_LIVE("then_skip", "bool")};
static const etho_parameter latching[] = {BT_STATUS_PORT, BT_LIVE("otherwise", "Status"), BT_KEPT("latched", "bool")};
static const etho_parameter gate[] = {BT_STATUS_PORT, BT_LIVE("otherwise", "Status")};
static const etho_parameter looping[] = {BT_STATUS_PORT, BT_LIVE("if_empty", "Status"), BT_KEPT("next", "int")};
static const etho_parameter timed[] = {BT_STATUS_PORT, BT_LIVE("span", "double")};
static const etho_parameter root[] = {BT_STATUS_PORT, BT_KEPT("woken", "bool"), BT_KEPT("result", "Status"),
                                      BT_LIVE("tick_once", "bool")};

#define CHANGING(name, success, failure) \
    BT_DECORATOR(name, plain, pass_through, change_result, .after_success = (success), .after_failure = (failure))
#define REPEATING(name, ports, how) \
    BT_DECORATOR(name, ports, tick_repeat, repeat_child_ticked, forget_count, .traits = (how))

const bt_kind etho_bt_decorators[] = {
    CHANGING("Inverter", FAILURE, SUCCESS),
    CHANGING("ForceSuccess", SUCCESS, SUCCESS),
    CHANGING("ForceFailure", FAILURE, FAILURE),
    CHANGING("KeepRunningUntilFailure", RUNNING, FAILURE),
    CHANGING("SubTree", SUCCESS, FAILURE),
    REPEATING("Repeat", cycles, 0),
    REPEATING("Repeat3", cycles, IS_OLD),
    REPEATING("RetryUntilSuccessful", attempts, SWAPS),
    REPEATING("RetryUntilSuccessful3", attempts, SWAPS | IS_OLD),
    BT_DECORATOR("Stateful", plain, tick_stateful, .child_ticked = pass_on),
    BT_DECORATOR("RunOnce", once, tick_once, .child_ticked = once_child_ticked),
    BT_DECORATOR("Timeout", timed, tick_timeout, timed_child_ticked, .forget = forget_timer),
    BT_DECORATOR("Delay", timed, tick_delay, timed_child_ticked, .forget = forget_timer),
    BT_DECORATOR("Root", root, tick_root, .child_ticked = root_child_ticked),
    BT_CONTROL("Precondition", latching, tick_precondition, .child_ticked = precondition_child_ticked),
    BT_CONTROL("WhenUpdated", gate, tick_gate, gate_child_ticked, .forget = forget_busy),
    BT_CONTROL("Loop", looping, tick_loop, loop_child_ticked, .forget = forget_busy),
    {.tick = NULL},
};

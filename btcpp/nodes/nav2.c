/* Nav2's controls. */
#include "frame.h"

static void forget_progress(bt_node *node) { node->state->at = node->state->count = 0; }

static void end_run(bt_node *node, bt_status result) {
    forget_progress(node);
    finish_and_clear(node, result);
}

/* `at` is the furthest child that has been running. */
static void pipeline_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    int32_t child = state->next_child;
    state->skips += result == SKIPPED;
    if (result == FAILURE) {
        end_run(node, FAILURE);
    } else if (result == RUNNING && child >= state->at) {
        state->at = child;
        finish(node, RUNNING);
    } else if (child + 1 < node->child_count) {
        tick_child(node, child + 1);
    } else {
        end_run(node, state->skips == node->child_count ? SKIPPED : SUCCESS);
    }
}

enum { TASK, REMEDY };
enum { RECOVERY_RETRIES = 1 };

static void tick_recovery(bt_node *node) { tick_child(node, node->state->at); }

/* A skipped remedy fails the node, but leaves the count of recoveries for its next run. */
static void recovery_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    bool is_remedy = state->at == REMEDY;
    state->status = result == RUNNING ? RUNNING : IDLE;
    if (result == RUNNING) {
        finish(node, RUNNING);
    } else if (is_remedy ? result == SUCCESS : result == FAILURE && state->count < *int_port(node, RECOVERY_RETRIES)) {
        clear_child(node, state->at);
        state->count += is_remedy;
        tick_child(node, state->at = is_remedy ? TASK : REMEDY);
    } else if (is_remedy && result == SKIPPED) {
        state->at = TASK;
        finish_and_clear(node, FAILURE);
    } else {
        end_run(node, result);
    }
}

enum { ROUND_PLACE = 1, ROUND_WRAPS };

static void forget_round(bt_node *node) { *int_port(node, ROUND_PLACE) = node->state->failures = 0; }

static void tick_round(bt_node *node) {
    node->state->skips = 0;
    tick_child(node, (int32_t)((uint32_t)*int_port(node, ROUND_PLACE) % (uint32_t)node->child_count));
}

static void round_child_ticked(bt_node *node, bt_status result) {
    frame *state = node->state;
    state->status = result == RUNNING ? RUNNING : IDLE;
    if (result == RUNNING) {
        finish(node, RUNNING);
        return;
    }
    int32_t next = *int_port(node, ROUND_PLACE) = (state->next_child + 1) % node->child_count;
    bool goes_on = next != 0 || *int_port(node, ROUND_WRAPS);
    state->failures += result == FAILURE;
    state->skips += result == SKIPPED && goes_on;
    if (goes_on && result == SUCCESS) {
        state->failures = 0;
        finish_and_clear(node, SUCCESS);
    } else if (goes_on && state->failures + state->skips < node->child_count) {
        tick_child(node, next);
    } else {
        forget_round(node);
        finish_and_clear(node, state->skips == node->child_count ? SKIPPED : FAILURE);
    }
}

enum { RATE_PERIOD = 1 };

static void start_period(bt_node *node) { node->state->due = this_tick(node) + *int_port(node, RATE_PERIOD); }

static void tick_rate(bt_node *node) {
    frame *state = node->state;
    bool is_fresh = state->status == IDLE;
    if (is_fresh) start_period(node);
    state->status = RUNNING;
    if (is_fresh || state->children[0].status == RUNNING || this_tick(node) >= state->due)
        tick_child(node, 0);
    else
        finish(node, RUNNING);
}

static void rate_child_ticked(bt_node *node, bt_status result) {
    if (result == SUCCESS) start_period(node);
    pass_on(node, result);
}

static const etho_parameter pipeline[] = {BT_STATUS_PORT};
static const etho_parameter recovery[] = {BT_STATUS_PORT, BT_LIVE("number_of_retries", "int")};
static const etho_parameter round_robin[] = {BT_STATUS_PORT, BT_KEPT("place", "int"), BT_LIVE("wrap_around", "bool")};
static const etho_parameter rate[] = {BT_STATUS_PORT, BT_LIVE("period", "int")};

const bt_kind etho_bt_nav2_nodes[] = {
    BT_CONTROL("PipelineSequence", pipeline, tick_from_first, pipeline_child_ticked, .forget = forget_progress),
    BT_CONTROL("RecoveryNode", recovery, tick_recovery, recovery_child_ticked, .forget = forget_progress),
    BT_CONTROL("RoundRobin", round_robin, tick_round, round_child_ticked, .forget = forget_round),
    BT_DECORATOR("RateController", rate, tick_rate, .child_ticked = rate_child_ticked),
    {.tick = NULL},
};

/* Runs a bt_kind as a host node, and registers them all. */
#include "frame.h"

#include <math.h>
#include <stdio.h>

static bt_node node_of(etho_call *call) {
    return (bt_node){call, call->context, call->state, (int32_t)call->batch->child_count, false};
}

void etho_bt_fault(bt_node *node, const char *cause) {
    etho_call_error(node->call, cause);
    node->has_faulted = true;
}

int32_t etho_bt_count_port(bt_node *node, uint32_t index) {
    double number = etho_call_get(node->call, index).as.wide;
    if (!isnan(number)) return number > INT32_MAX ? INT32_MAX : number < -INT32_MAX ? -INT32_MAX : (int32_t)number;
    char cause[96];
    snprintf(cause, sizeof cause, "'%s' holds a text that is no number", node->kind->info.parameters[index].name);
    etho_bt_fault(node, cause);
    return 0;
}

void etho_bt_clear(bt_node *node, int32_t first, int32_t end) {
    frame *state = node->state;
    for (int32_t i = first; i < end && i < node->child_count; i++) {
        child_state *child = &state->children[i];
        if (child->status == RUNNING && !child->is_to_clear) {
            child->is_to_clear = true;
            state->left_to_clear++;
            state->next_to_clear = 0;
        }
        child->status = IDLE;
    }
}

static etho_outcome halt_next_child(bt_node *node) {
    frame *state = node->state;
    while (!state->children[state->next_to_clear].is_to_clear) state->next_to_clear++;
    child_state *child = &state->children[node->call->child = state->next_to_clear];
    child->is_to_clear = false;
    state->left_to_clear--;
    *int_port(node, 0) = HALTED;
    return child->takes_orders ? ETHO_TICK_CHILD : ETHO_ABORT_CHILD;
}

static etho_outcome reply(bt_node *node) {
    frame *state = node->state;
    bt_status result = state->result;
    if (result != SKIPPED) state->status = (uint8_t)result;
    if (state->takes_orders) {
        *int_port(node, 0) = (int32_t)(result == SKIPPED && state->status == RUNNING ? SKIPPED_WHILE_RUNNING : result);
        return ETHO_RUNNING;
    }
    *int_port(node, 0) = (int32_t)result;
    return result == RUNNING ? ETHO_RUNNING : result == SUCCESS ? ETHO_SUCCESS : ETHO_FAILURE;
}

static etho_outcome carry_on(bt_node *node) {
    frame *state = node->state;
    if (node->has_faulted) return ETHO_NODE_ERROR;
    state->is_clearing = state->left_to_clear != 0;
    if (state->is_clearing) return halt_next_child(node);
    if (state->has_result) return reply(node);
    unsigned stored = state->children[node->call->child = state->next_child].status;
    state->child_was_idle = stored == IDLE;
    *int_port(node, 0) = (int32_t)(state->next_order ? state->next_order : WAS_IDLE + stored);
    return ETHO_TICK_CHILD;
}

static etho_outcome update(etho_call *call) {
    bt_node node = node_of(call);
    frame *state = node.state;
    int32_t order = *int_port(&node, 0);
    if (node.child_count > ETHO_BTCPP_MAX_CHILDREN) return etho_call_error(call, "it has too many children");
    state->takes_orders = order >= HALTED;
    state->is_halting = order == HALTED;
    if (state->is_halting) {
        clear_all(&node);
        finish(&node, IDLE);
        if (node.kind->halt) node.kind->halt(&node);
        if (node.kind->forget) node.kind->forget(&node);
    } else {
        if (state->takes_orders) state->status = (uint8_t)(order - WAS_IDLE);
        node.kind->tick(&node);
    }
    return carry_on(&node);
}

static bt_status read_reply(bt_node *node, etho_outcome outcome) {
    child_state *child = &node->state->children[node->call->child];
    bt_status said = (bt_status)*int_port(node, 0);
    child->takes_orders = outcome == ETHO_RUNNING && said < HALTED;
    bt_status result = child->takes_orders       ? said
                       : outcome == ETHO_RUNNING ? RUNNING
                       : outcome == ETHO_SUCCESS ? SUCCESS
                       : said == SKIPPED         ? SKIPPED
                                                 : FAILURE;
    if (result == SKIPPED_WHILE_RUNNING) {
        child->status = RUNNING;
        return SKIPPED;
    }
    if (result != SKIPPED || child->status == RUNNING) child->status = result == SKIPPED ? IDLE : result;
    return result;
}

static etho_outcome child_updated(etho_call *call, etho_outcome outcome) {
    bt_node node = node_of(call);
    if (!node.state->is_clearing) node.kind->child_ticked(&node, read_reply(&node, outcome));
    return carry_on(&node);
}

static void terminate(etho_call *call, etho_outcome how) {
    bt_node node = node_of(call);
    if (how == ETHO_ABORTED && node.state->status == RUNNING && node.kind->forget) node.kind->forget(&node);
}

static etho_outcome throw_error(etho_call *call) { return etho_call_error(call, etho_call_get(call, 0).as.text); }

static const etho_parameter throw_ports[] = {BT_PORT("cause", "text", ETHO_IN)};
static const etho_node_def throw_node = {sizeof throw_node, BT_INFO("BT_Throw", ETHO_INSTANT_ACTION, throw_ports),
                                         .thread_safe = true, .update = throw_error};

static etho_status add_unless_there(etho_registry *registry, const etho_node_def *node) {
    etho_status status = etho_registry_add(registry, node);
    return status == ETHO_ERR_NAME ? ETHO_OK : status;
}

static etho_status add_kinds(etho_registry *registry, const bt_kind *kinds) {
    etho_status status = ETHO_OK;
    for (const bt_kind *kind = kinds; !status && kind->info.name; kind++) {
        size_t size =
            kind->info.sort == ETHO_DECORATOR ? offsetof(frame, children) + sizeof(child_state) : sizeof(frame);
        status = add_unless_there(registry, &(etho_node_def){.size = sizeof(etho_node_def),
                                                             .info = kind->info,
                                                             .context = (void *)kind,
                                                             .thread_safe = true,
                                                             .state_size = (uint32_t)size,
                                                             .update = update,
                                                             .child_updated = child_updated,
                                                             .terminate = terminate});
    }
    return status;
}

etho_status etho_btcpp_add_nodes(etho_registry *registry) {
    etho_status status = add_unless_there(registry, &throw_node);
    if (!status) status = add_kinds(registry, etho_bt_controls);
    if (!status) status = add_kinds(registry, etho_bt_decorators);
    if (!status) status = add_kinds(registry, etho_bt_nav2_nodes);
    return status;
}

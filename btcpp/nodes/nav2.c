/* Nav2's controls, as any host would write them. Each keeps a count in its inline state. */
#include "frame.h"

#define FOR_EACH_ROW(row, batch) \
    for (uint32_t at_ = 0, end_ = (batch)->count, row; at_ < end_ && (row = (batch)->rows[at_], true); at_++)

static int32_t *port_of(const etho_batch *batch, uint32_t parameter, uint32_t row) {
    const etho_port *port = &batch->ports[parameter];
    return (int32_t *)port->words + row * port->step;
}

/* While the child runs there is nothing to decide, and a suspended node costs no call. */
static uint32_t passed_on(uint32_t outcome) { return outcome == ETHO_RUNNING ? ETHO_SUSPENDED : outcome; }

static void resume_child(const etho_batch *batch) { FOR_EACH_ROW(row, batch) batch->outcomes[row] = ETHO_TICK_CHILD; }

static void start_pipeline(const etho_batch *batch) {
    FOR_EACH_ROW(row, batch) {
        batch->children[row] = 0;
        batch->outcomes[row] = ETHO_TICK_CHILD;
    }
}

/* The state is the furthest child that has been running. */
static void continue_pipeline(const etho_batch *batch) {
    uint32_t last = batch->child_count - 1;
    FOR_EACH_ROW(row, batch) {
        uint32_t child = batch->children[row], outcome = batch->child_outcomes[row], *furthest = &batch->state[0][row];
        if (outcome == ETHO_RUNNING && child >= *furthest) {
            *furthest = child;
        } else if (outcome != ETHO_FAILURE && child < last) {
            batch->children[row] = child + 1;
            outcome = ETHO_TICK_CHILD;
        }
        batch->outcomes[row] = outcome;
    }
}

enum { RETRIES };

static void continue_recovery(const etho_batch *batch) {
    FOR_EACH_ROW(row, batch) {
        uint32_t outcome = batch->child_outcomes[row], *recoveries = &batch->state[0][row];
        bool was_recovering = batch->children[row] != 0;
        if (was_recovering ? outcome == ETHO_SUCCESS
                           : outcome == ETHO_FAILURE && (int32_t)*recoveries < *port_of(batch, RETRIES, row)) {
            *recoveries += was_recovering;
            batch->children[row] = !was_recovering;
            outcome = ETHO_TICK_CHILD;
        }
        batch->outcomes[row] = passed_on(outcome);
    }
}

enum { PLACE, WRAPS_AROUND };

/* The place is cleared while it runs, so that an abort leaves it at the first child. */
static void start_round(const etho_batch *batch) {
    resume_child(batch);
    if (!batch->entered) return;
    FOR_EACH_ROW(row, batch) {
        int32_t *place = port_of(batch, PLACE, row);
        batch->children[row] = (uint32_t)*place % batch->child_count;
        *place = 0;
    }
}

static void continue_round(const etho_batch *batch) {
    FOR_EACH_ROW(row, batch) {
        uint32_t outcome = batch->child_outcomes[row], *failures = &batch->state[0][row];
        if (outcome != ETHO_RUNNING) {
            uint32_t next = batch->children[row] = (batch->children[row] + 1) % batch->child_count;
            if (next == 0 && !*port_of(batch, WRAPS_AROUND, row))
                outcome = ETHO_FAILURE;
            else if (outcome == ETHO_SUCCESS)
                *port_of(batch, PLACE, row) = (int32_t)next;
            else if (++*failures < batch->child_count)
                outcome = ETHO_TICK_CHILD;
        }
        batch->outcomes[row] = passed_on(outcome);
    }
}

enum { PERIOD, DUE };

static void restart_period(const etho_batch *batch, uint32_t row) {
    *port_of(batch, DUE, row) = (int32_t)((uint32_t)batch->tick + (uint32_t)*port_of(batch, PERIOD, row));
}

/* The state tells whether the child is running. `due` is 0 until the first tick, and outlasts a success. */
static void limit_rate(const etho_batch *batch) {
    FOR_EACH_ROW(row, batch) {
        uint32_t due = (uint32_t)*port_of(batch, DUE, row);
        bool ticks = !due || batch->state[0][row] || (int32_t)((uint32_t)batch->tick - due) >= 0;
        if (!due) restart_period(batch, row);
        batch->outcomes[row] = ticks ? ETHO_TICK_CHILD : ETHO_RUNNING;
    }
}

static void continue_rate(const etho_batch *batch) {
    FOR_EACH_ROW(row, batch) {
        uint32_t outcome = batch->child_outcomes[row];
        batch->outcomes[row] = passed_on(outcome);
        batch->state[0][row] = outcome == ETHO_RUNNING;
        if (outcome == ETHO_SUCCESS) restart_period(batch, row);
    }
}

static const etho_parameter recovery_ports[] = {BT_PORT("number_of_retries", "int", "1", ETHO_LIVE)};
static const etho_parameter round_ports[] = {BT_KEPT("place", "int"),
                                             BT_PORT("wrap_around", "bool", "true", ETHO_LIVE)};
static const etho_parameter rate_ports[] = {BT_LIVE("period", "int"),
                                            BT_KEPT("due", "int")};

#define NAV2_NODE(name, sort, ports, port_count, on_tick, after_child)                             \
    {                                                                                              \
        sizeof(etho_node_def), {"Nav2_" name, sort, ETHO_BTCPP_CATEGORY, NULL, ports, port_count}, \
            .thread_safe = true, .update_batch = (on_tick), .child_updated_batch = (after_child)   \
    }

const etho_node_def etho_bt_nav2_nodes[] = {
    NAV2_NODE("PipelineSequence", ETHO_COMPOSITE, NULL, 0, start_pipeline, continue_pipeline),
    NAV2_NODE("RecoveryNode", ETHO_COMPOSITE, recovery_ports, 1, resume_child, continue_recovery),
    NAV2_NODE("RoundRobin", ETHO_COMPOSITE, round_ports, 2, start_round, continue_round),
    NAV2_NODE("RateController", ETHO_DECORATOR, rate_ports, 2, limit_rate, continue_rate),
    {.size = 0},
};

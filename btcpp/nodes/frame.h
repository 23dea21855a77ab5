/* What the nodes of `use btcpp` share. They stand where no statement of Etho means the same as the XML.
 *
 * A statement that ends takes its children with it, and can only be aborted. A node of BehaviorTree.CPP may end and
 * leave a child running, may be skipped, and may tick a child while it is halted. So one of these under another never
 * ends as Etho sees it: the parent puts an order in the variable that they share, and finds the reply there. Any other
 * child is an ordinary statement, which is skipped if it sets that variable to SKIPPED and fails. */
#ifndef ETHO_BTCPP_FRAME_H
#define ETHO_BTCPP_FRAME_H

#include "etho/btcpp.h"

/* The `Status` of lib/btcpp.etho. The last five are orders: to halt, or to tick with that status stored. */
typedef enum bt_status {
    IDLE,
    RUNNING,
    SUCCESS,
    FAILURE,
    SKIPPED,
    SKIPPED_WHILE_RUNNING,
    HALTED,
    WAS_IDLE,
    WAS_RUNNING,
    WAS_SUCCESS,
    WAS_FAILURE
} bt_status;

typedef struct child_state {
    uint8_t status : 2;
    uint8_t takes_orders : 1;
    uint8_t is_to_clear : 1;
} child_state;

/* A node's state. Only as many of `children` are there as its sort can have. */
typedef struct frame {
    int64_t due;
    int32_t at, count, failures, skips;
    int16_t enough, too_many; /* A parallel's thresholds, as they were when this tick began. */
    uint16_t next_child, next_to_clear, left_to_clear;
    uint8_t status, result; /* With no result yet, `next_child` is ticked next. */
    uint8_t next_order;     /* For a child that is a script. */
    bool has_result, takes_orders, is_halting, is_clearing, child_was_idle, is_busy, counts_skips;
    child_state children[ETHO_BTCPP_MAX_CHILDREN];
} frame;

typedef struct bt_kind bt_kind;

/* One call of a node. */
typedef struct bt_node {
    etho_call *call;
    const bt_kind *kind;
    frame *state;
    int32_t child_count;
    bool has_faulted;
} bt_node;

enum bt_trait { SWAPS = 1, YIELDS = 2, KEEPS_PLACE = 4, KEEPS_ON_HALT = 8, IS_OLD = 16 };

/* Each hook but `forget` ends with tick_child or finish. */
struct bt_kind {
    etho_node_info info;
    void (*tick)(bt_node *node);
    void (*child_ticked)(bt_node *node, bt_status result);
    void (*forget)(bt_node *node); /* When it is halted or aborted. May be NULL. */
    void (*halt)(bt_node *node);   /* After all its children have been cleared. May be NULL. */
    unsigned traits;
    bt_status after_success, after_failure; /* Of a decorator that only changes the result. */
};

#define BT_PORT(name, type, passing) \
    { name, type, NULL, passing, NULL }
#define BT_KEPT(name, type) BT_PORT(name, type, ETHO_OUT)
#define BT_LIVE(name, type) BT_PORT(name, type, ETHO_LIVE)
#define BT_STATUS_PORT BT_KEPT("bt", "Status")
#define BT_INFO(name, sort, ports) \
    { name, sort, ETHO_BTCPP_CATEGORY, NULL, ports, sizeof(ports) / sizeof *(ports) }
#define BT_CONTROL(name, ports, ...) \
    { BT_INFO("BT_" name, ETHO_COMPOSITE, ports), __VA_ARGS__ }
#define BT_DECORATOR(name, ports, ...) \
    { BT_INFO("BT_" name, ETHO_DECORATOR, ports), __VA_ARGS__ }

static inline int64_t this_tick(const bt_node *node) { return (int64_t)node->call->batch->tick; }
static inline bool has_ended(unsigned status) { return status == SUCCESS || status == FAILURE; }
static inline int32_t *int_port(const bt_node *node, uint32_t index) { return etho_call_int(node->call, index); }
/* The result that lets a sequence go on, or a loop repeat. */
static inline bt_status onward(const bt_node *node) { return node->kind->traits & SWAPS ? FAILURE : SUCCESS; }

static inline void tick_child(bt_node *node, int32_t child) {
    node->state->has_result = false;
    node->state->next_child = (uint16_t)child;
    node->state->next_order = IDLE;
}

static inline void finish(bt_node *node, bt_status result) {
    node->state->has_result = true;
    node->state->result = (uint8_t)result;
}

/* Children are cleared in order, before whatever the hook ends with. */
void etho_bt_clear(bt_node *node, int32_t first, int32_t end);
static inline void clear_child(bt_node *node, int32_t child) { etho_bt_clear(node, child, child + 1); }
static inline void clear_all(bt_node *node) { etho_bt_clear(node, 0, node->child_count); }

static inline void tick_from_first(bt_node *node) {
    node->state->status = RUNNING;
    node->state->skips = 0;
    tick_child(node, 0);
}

static inline void finish_and_clear(bt_node *node, bt_status result) {
    if (result != RUNNING) clear_all(node);
    finish(node, result);
}

/* What a decorator does with the result of the child that it decorates, which is its last. */
static inline void pass_on(bt_node *node, bt_status result) {
    if (has_ended(result)) clear_child(node, node->child_count - 1);
    finish(node, result);
}

void etho_bt_fault(bt_node *node, const char *cause);
/* A `double` port as an int. One that holds no number is a fault. */
int32_t etho_bt_count_port(bt_node *node, uint32_t index);

/* Each ends with one that has no name. */
extern const bt_kind etho_bt_controls[], etho_bt_decorators[], etho_bt_nav2_nodes[];

#endif

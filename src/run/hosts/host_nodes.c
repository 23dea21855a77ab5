/* Takes the rows of a batch through one moment of a host node: prepares them, calls it, and checks what it gives. */
#include "run/api/journal.h"
#include "run/hosts/host_hooks.h"

enum { AWAKE_ROWS = 1024 };

/* What the node did wrong, or NULL. */
static const char *check_outcome(const host_batch *in, uint32_t row) {
    const etho_batch *shown = &in->shown;
    switch (shown->outcomes[row]) {
    case ETHO_SUCCESS:
    case ETHO_FAILURE: return NULL;
    case ETHO_RUNNING:
    case ETHO_SUSPENDED: return in->use->may_run ? NULL : "may not keep running";
    case ETHO_TICK_CHILD:
    case ETHO_ABORT_CHILD:
        if (shown->children && shown->children[row] < shown->child_count) return NULL;
        return "asked for a child that it does not have";
    case ETHO_NODE_ERROR: return "reported an error";
    default: return "returned something that is no outcome";
    }
}

/* A quick test for the usual case. If it fails, an outcome may still be right. */
static inline bool are_plainly_right(const host_batch *in) {
    const uint32_t *outcomes = in->shown.outcomes, *children = in->shown.children;
    const uint16_t *rows = in->shown.rows, *end = rows + in->shown.count;
    uint32_t all = 0;
    if (!children) {
        for (; rows < end; rows++) all |= outcomes[*rows];
        return all <= (in->use->may_run ? ETHO_SUSPENDED : ETHO_FAILURE);
    }
    for (uint32_t count = in->shown.child_count; rows < end; rows++)
        all |= (uint32_t)(outcomes[*rows] > ETHO_ABORT_CHILD) | (uint32_t)(children[*rows] >= count);
    return !all;
}

static inline void check_outcomes(host_batch *in) {
    const etho_batch *shown = &in->shown;
    for (uint32_t i = 0; in->use->checks_ports && i < shown->count; i++) etho_check_ports(in, shown->rows[i]);
    if (!in->has_faults && are_plainly_right(in)) return;
    for (uint32_t i = 0; i < shown->count; i++) {
        uint32_t row = shown->rows[i];
        const char *wrong = check_outcome(in, row);
        if (wrong) etho_host_fault(in, row, wrong, "");
        if (has_faulted(in, row)) shown->outcomes[row] = ETHO_FAILURE;
    }
}

/* An instant node that is called once, as a batch, has no use for state. */
static inline bool is_stateless(const host_batch *in) {
    return !in->use->may_run && in->node && in->node->only_updates && in->node->def.update_batch;
}

static inline void clear_words(const host_batch *in) {
    for (uint32_t i = 0, count = in->shown.count; i < count; i++) clear_row(in, in->shown.rows[i]);
}

static bool initialize_row(host_batch *in, uint32_t row) {
    if (in->node->has_block) return etho_block_start(in, row);
    if (!in->node->def.initialize) return true;
    row_call it;
    open_row(&it, in, row);
    in->node->def.initialize(&it.call);
    close_row(&it, &in->shown, row);
    return true;
}

/* For every moment but those that update it. */
static void tell_row(host_batch *in, uint32_t row, host_moment when) {
    const etho_node_def *def = &in->node->def;
    if (in->node->has_block && !etho_block_revive(in, row, false)) return;
    row_call it;
    open_row(&it, in, row);
    if (when >= HOST_PAUSED && def->paused) def->paused(&it.call, when == HOST_PAUSED);
    if (when < HOST_PAUSED && def->terminate)
        def->terminate(&it.call, when == HOST_ABORTED ? ETHO_ABORTED : (etho_outcome)in->shown.outcomes[row]);
    close_row(&it, &in->shown, row);
    if (in->use->checks_ports) etho_check_ports(in, row);
    if (when < HOST_PAUSED && in->node->has_block) etho_block_release(in, row);
}

static bool has_ended_alone(const host_batch *in, uint32_t row) {
    return !in->use->child_count && in->shown.outcomes[row] <= ETHO_FAILURE;
}

static inline bool stays_suspended(const etho_batch *shown, uint32_t row, host_moment when) {
    return shown->outcomes[row] == ETHO_SUSPENDED &&
           (when == HOST_RESUMED || shown->child_outcomes[row] == ETHO_RUNNING);
}

/* Whether the node is to be updated for that row. */
static bool ready_row(host_batch *in, uint32_t row, host_moment when) {
    bool alive = true;
    if (when == HOST_ENTERED)
        alive = initialize_row(in, row);
    else if (in->node->has_block && (in->saved[row] || !stays_suspended(&in->shown, row, when)))
        alive = etho_block_revive(in, row, true);
    if (!alive) in->shown.outcomes[row] = ETHO_FAILURE;
    return alive && (when == HOST_ENTERED || !stays_suspended(&in->shown, row, when));
}

void etho_host_finish_update(host_batch *in) {
    check_outcomes(in);
    if (in->node->only_updates || in->use->child_count) return;
    const uint32_t *outcomes = in->shown.outcomes;
    for (const uint16_t *row = in->shown.rows, *end = row + in->shown.count; row < end; row++) {
        if (outcomes[*row] <= ETHO_FAILURE) tell_row(in, *row, HOST_ENDED);
    }
}

static inline void update_ready_rows(host_batch *in, host_moment when) {
    update_rows(in, when == HOST_CHILD_UPDATED);
    etho_host_finish_update(in);
}

static void update_with_hooks(host_batch *in, host_moment when) {
    etho_batch *shown = &in->shown;
    const uint16_t *rows = shown->rows, *end = rows + shown->count;
    uint16_t awake[AWAKE_ROWS];
    for (const uint16_t *next = rows; next < end;) {
        uint32_t count = 0;
        for (; next < end && count < AWAKE_ROWS; next++) {
            if (ready_row(in, *next, when)) awake[count++] = *next;
        }
        if (!count) continue;
        shown->rows = awake;
        shown->count = count;
        update_ready_rows(in, when);
    }
    shown->rows = rows;
    shown->count = (uint32_t)(end - rows);
}

static inline bool any_suspended(const etho_batch *shown) {
    bool any = false;
    for (uint32_t i = 0; i < shown->count; i++) any |= shown->outcomes[shown->rows[i]] == ETHO_SUSPENDED;
    return any;
}

/* The code of a node with children does not call it while it is suspended. */
static inline bool are_all_ready(const host_batch *in, host_moment when) {
    if (in->node->has_block) return false;
    return when == HOST_ENTERED ? !in->node->def.initialize : in->use->child_count || !any_suspended(&in->shown);
}

static inline void call_hooks(host_batch *in, host_moment when) {
    const etho_batch *shown = &in->shown;
    if (when > HOST_CHILD_UPDATED) {
        for (uint32_t i = 0; i < shown->count && !(when == HOST_ENDED && in->node->only_updates); i++) {
            if (!has_ended_alone(in, shown->rows[i])) tell_row(in, shown->rows[i], when);
        }
    } else if (are_all_ready(in, when)) {
        update_ready_rows(in, when);
    } else {
        update_with_hooks(in, when);
    }
}

static void report_missing_node(host_batch *in, uint32_t row) {
    const registered_node *namesake = etho_host_namesake(in->worker->world, in->worker->unit, in->use);
    if (!namesake)
        etho_host_fault(in, row, "was not supplied by the host", "");
    else if (etho_same_signature(namesake->signature, in->use->signature))
        etho_host_fault(in, row, "has more hooks or state than the one that the program was compiled with", "");
    else
        etho_host_fault(in, row, "is registered differently, as ", namesake->signature);
}

static void fail_for_want_of_node(host_batch *in, host_moment when) {
    for (uint32_t i = 0; when <= HOST_CHILD_UPDATED && i < in->shown.count; i++) {
        report_missing_node(in, in->shown.rows[i]);
        in->shown.outcomes[in->shown.rows[i]] = ETHO_FAILURE;
    }
}

void etho_host_run(host_batch *in, host_moment when) {
    const journal *recording = in->worker->world->journal;
    bool replays = recording && recording->recall;
    if (when == HOST_ABORTED && !replays && (!in->node || in->node->only_updates)) return;
    if (when == HOST_ENTERED && (!is_stateless(in) || recording)) clear_words(in);
    if (replays) {
        etho_answers_recall(in, when);
        return;
    }
    if (in->node)
        call_hooks(in, when);
    else
        fail_for_want_of_node(in, when);
    if (recording) etho_answers_note(in, when);
}

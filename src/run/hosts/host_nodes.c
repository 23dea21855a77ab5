/* Calls the hooks of host nodes. The hooks for one agent are loops over the batch that the others get whole. */
#include "run/api/journal.h"
#include "run/hosts/host_batch.h"

enum { AWAKE_ROWS = 1024 };

/* A per-agent hook's view of one row. Inline state lies in two columns, so the hook gets a copy. */
typedef struct row_call {
    etho_call call;
    union {
        uint32_t words[2];
        uint64_t aligned;
    } copy;
} row_call;

static inline void open_row(row_call *it, const host_batch *in, uint32_t row) {
    const etho_batch *shown = &in->shown;
    it->copy.words[0] = shown->state[0][row];
    it->copy.words[1] = shown->state[1][row];
    it->call = (etho_call){shown->context, shown, row, shown->children ? shown->children[row] : 0,
                           in->node->has_block ? etho_block_find(in, row) : &it->copy};
}

static inline void close_row(const row_call *it, const etho_batch *shown, uint32_t row) {
    shown->state[0][row] = it->copy.words[0];
    shown->state[1][row] = it->copy.words[1];
    if (shown->children) shown->children[row] = it->call.child;
}

static inline void update_rows(const host_batch *in, bool after_child) {
    const etho_batch *shown = &in->shown;
    const etho_node_def *def = &in->node->def;
    void (*whole)(const etho_batch *) = after_child ? def->child_updated_batch : def->update_batch;
    if (whole) {
        whole(shown);
        return;
    }
    for (uint32_t i = 0; i < shown->count; i++) {
        uint32_t row = shown->rows[i];
        row_call it;
        open_row(&it, in, row);
        etho_outcome outcome = after_child ? (etho_outcome)shown->child_outcomes[row] : ETHO_TICK_CHILD;
        if (after_child && def->child_updated) outcome = def->child_updated(&it.call, outcome);
        if (!after_child && def->update) outcome = def->update(&it.call);
        shown->outcomes[row] = outcome;
        close_row(&it, shown, row);
    }
}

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
    const etho_batch *shown = &in->shown;
    uint32_t count = shown->count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = shown->rows[i];
        shown->state[0][row] = shown->state[1][row] = in->saved[row] = 0;
    }
    for (uint32_t i = 0; shown->children && i < count; i++) shown->children[shown->rows[i]] = 0;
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

static inline void update_ready_rows(host_batch *in, host_moment when) {
    update_rows(in, when == HOST_CHILD_UPDATED);
    check_outcomes(in);
    if (in->node->only_updates || in->use->child_count) return;
    const uint32_t *outcomes = in->shown.outcomes;
    for (const uint16_t *row = in->shown.rows, *end = row + in->shown.count; row < end; row++) {
        if (outcomes[*row] <= ETHO_FAILURE) tell_row(in, *row, HOST_ENDED);
    }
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

static inline void open_batch(host_batch *it, worker *with, const host_use *use) {
    const runner *in = &with->runner;
    for (uint32_t i = 0; i < use->port_count; i++) {
        const host_port *port = &use->ports[i];
        it->ports[i] = port->is_constant
                           ? (etho_port){(uint32_t *)port->constant, 1, 0}
                           : (etho_port){column_at(in, port->at, 0), in->spaces[port->at.space].stride, 1};
    }
    space words = space_at(with, use->words);
    uint32_t *children = use->child_count ? words.words + HOST_CHILD * words.stride : NULL;
    it->shown =
        (etho_batch){.context = it->node ? it->node->def.context : NULL,
                     .ports = it->ports,
                     .outcomes = words.words + HOST_OUTCOME * words.stride,
                     .state = {words.words + HOST_STATE * words.stride, words.words + (HOST_STATE + 1) * words.stride},
                     .child_count = use->child_count,
                     .children = children,
                     .child_outcomes = children ? children + words.stride : NULL,
                     .tick = with->world->tick,
                     .seed = with->world->seed,
                     .engine = &etho_host_functions};
    it->worker = with;
    it->use = use;
    it->saved = words.words + HOST_SAVED * words.stride;
    it->has_faults = false;
}

void etho_host_call(worker *with, const site *at, host_moment when, const uint16_t *rows, uint32_t count) {
    const journal *recording = with->world->journal;
    bool replays = recording && recording->recall;
    host_batch it;
    it.node = link_of_site(with->unit, at)->host_node;
    if (when == HOST_ABORTED && !replays && (!it.node || it.node->only_updates)) return;
    open_batch(&it, with, at->host);
    it.shown.rows = rows;
    it.shown.count = count;
    it.shown.entered = when == HOST_ENTERED;
    if (when == HOST_ENTERED && (!is_stateless(&it) || recording)) clear_words(&it);
    if (replays) {
        etho_answers_recall(&it, when);
        return;
    }
    if (it.node)
        call_hooks(&it, when);
    else
        fail_for_want_of_node(&it, when);
    if (recording) etho_answers_note(&it, when);
}

void etho_serve_host(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    etho_host_call(with, at, (host_moment)at->number, rows, count);
}

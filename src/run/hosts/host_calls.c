/* From a site and its rows to a batch for a host node. */
#include "run/hosts/host_hooks.h"

static void open_batch(host_batch *it, etho_port *ports, worker *with, const site *at) {
    const host_use *use = at->host;
    const runner *in = &with->runner;
    for (uint32_t i = 0; i < use->port_count; i++) {
        const host_port *port = &use->ports[i];
        ports[i] = port->is_constant ? (etho_port){(uint32_t *)port->constant, 1, 0}
                                     : (etho_port){column_at(in, port->at, 0), in->spaces[port->at.space].stride, 1};
    }
    it->node = link_of_site(with->unit, at)->host_node;
    space words = space_at(with, use->words);
    uint32_t *children = use->child_count ? words.words + HOST_CHILD * words.stride : NULL;
    it->shown =
        (etho_batch){.context = it->node ? it->node->def.context : NULL,
                     .ports = ports,
                     .outcomes = words.words + HOST_OUTCOME * words.stride,
                     .state = {words.words + HOST_STATE * words.stride, words.words + (HOST_STATE + 1) * words.stride},
                     .child_count = use->child_count,
                     .children = children,
                     .child_outcomes = children ? children + words.stride : NULL,
                     .engine = &etho_host_functions};
    it->worker = with;
    it->use = use;
    it->saved = words.words + HOST_SAVED * words.stride;
}

static inline void give_rows(host_batch *it, host_moment when, const uint16_t *rows, uint32_t count) {
    it->shown.rows = rows;
    it->shown.count = count;
    it->shown.entered = when == HOST_ENTERED;
    it->shown.tick = it->worker->world->tick;
    it->shown.seed = it->worker->world->seed;
    it->has_faults = false;
}

void etho_host_call(worker *with, const site *at, host_moment when, const uint16_t *rows, uint32_t count) {
    etho_port ports[ETHO_MAX_PARAMETERS];
    uint64_t faulted[FAULT_WORDS];
    host_batch it;
    it.faulted = faulted;
    open_batch(&it, ports, with, at);
    give_rows(&it, when, rows, count);
    etho_host_run(&it, when);
}

/* What etho_host_run comes to for one row of a plain call. */
static inline void update_one_row(host_batch *in, host_moment when, uint32_t row) {
    const etho_batch *shown = &in->shown;
    if (when == HOST_ENTERED)
        clear_row(in, row);
    else if (!shown->children && shown->outcomes[row] == ETHO_SUSPENDED)
        return;
    update_rows(in, when == HOST_CHILD_UPDATED);
    uint32_t outcome = shown->outcomes[row];
    bool is_settled = shown->children ? outcome <= ETHO_ABORT_CHILD && shown->children[row] < shown->child_count
                      : outcome <= ETHO_FAILURE ? in->node->only_updates
                                                : outcome <= ETHO_SUSPENDED && in->use->may_run;
    if (!is_settled || in->has_faults) etho_host_finish_update(in);
}

static inline kept_call *place_for(const worker *with, const host_use *use) {
    return &with->kept_calls->items[use->number % KEPT_CALLS];
}

/* NULL if it cannot be kept. */
static kept_call *open_kept_call(worker *with, const site *at) {
    if (at->host->port_count > KEPT_PORTS) return NULL;
    if (!with->kept_calls) with->kept_calls = etho_allocate_zeroed(&with->world->allocator, sizeof(kept_calls));
    if (!granted(with->world, with->kept_calls != NULL)) return NULL;
    kept_call *it = place_for(with, at->host);
    open_batch(&it->batch, it->ports, with, at);
    const registered_node *node = it->batch.node;
    it->batch.faulted = with->kept_calls->faulted;
    it->binding = with->runner.binding;
    it->is_plain = node && !node->has_block && !node->def.initialize && !at->host->checks_ports;
    return it;
}

void etho_serve_host(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    host_moment when = (host_moment)at->number;
    kept_call *it = with->kept_calls ? place_for(with, at->host) : NULL;
    if (!it || it->batch.use != at->host || it->binding != with->runner.binding) it = open_kept_call(with, at);
    if (!it) {
        etho_host_call(with, at, when, rows, count);
        return;
    }
    give_rows(&it->batch, when, rows, count);
    if (count == 1 && it->is_plain && when <= HOST_CHILD_UPDATED && !with->world->journal)
        update_one_row(&it->batch, when, *rows);
    else
        etho_host_run(&it->batch, when);
}

/* Calls to the host's nodes, one agent at a time, on the stepping thread. */
#include "run/journal.h"
#include "run/services.h"
#include "run/values.h"
#include "run/walk.h"

#include <stdio.h>

/* The items of lists follow the arguments. */
static bool read_arguments(worker *with, const site *at, uint32_t row) {
    etho_world *world = with->world;
    size_t total = at->argument_count;
    for (uint32_t i = 0; i < at->argument_count; i++) total += at->arguments[i].type.capacity;
    if (!granted(world, RESERVE(&world->allocator, world->values, total + 1))) return false;
    etho_value *items = world->values.items + at->argument_count;
    for (uint32_t i = 0; i < at->argument_count; i++) {
        space value = space_at(with, at->arguments[i].at);
        world->values.items[i] = etho_value_read(world, at->arguments[i].type, value.words + row, value.stride, items);
        items += at->arguments[i].type.capacity;
    }
    return true;
}

/* These give what the node did wrong, or NULL. */
static const char *write_arguments(worker *with, const site *at, uint32_t row) {
    for (uint32_t i = 0; i < at->argument_count; i++) {
        if (!at->arguments[i].written) continue;
        space value = space_at(with, at->arguments[i].at);
        etho_status status = etho_value_write(with->world, at->text, at->arguments[i].type,
                                              with->world->values.items[i], value.words + row, value.stride);
        granted(with->world, status != ETHO_ERR_MEMORY);
        if (status) return "wrote a value that does not fit its 'ref' parameter";
    }
    return NULL;
}

static const char *check_outcome(const site *at, const etho_call *call, etho_outcome outcome) {
    switch (outcome) {
    case ETHO_SUCCESS:
    case ETHO_FAILURE: return NULL;
    case ETHO_RUNNING: return at->may_run ? NULL : "may not keep running";
    case ETHO_TICK_CHILD: return call->child < at->number ? NULL : "asked for a child that it does not have";
    case ETHO_NODE_ERROR: return "reported an error";
    }
    return "returned something that is no outcome";
}

static const char *call_node(worker *with, const site *at, const etho_host_node *node, uint32_t row) {
    space state = space_at(with, at->result);
    uint32_t *words = state.words + row;
    bool aborted = words[HOST_MOMENT * state.stride] == ETHO_ABORTED;
    if (!read_arguments(with, at, row)) return "could not be called for lack of memory";
    etho_call call = {.moment = (etho_moment)words[HOST_MOMENT * state.stride],
                      .agent = {as_target(worker_agent(with, row))},
                      .state = read_wide(words + HOST_STATE * state.stride, state.stride),
                      .arguments = with->world->values.items,
                      .argument_count = at->argument_count,
                      .child_count = at->number,
                      .child = words[HOST_CHILD * state.stride],
                      .child_outcome = (etho_outcome)words[HOST_OUTCOME * state.stride]};
    etho_outcome outcome;
    if (!ask_host_node(with->world, node, at, &call, &outcome)) return aborted ? NULL : "was not supplied by the host";
    write_wide(words + HOST_STATE * state.stride, state.stride, call.state);
    words[HOST_CHILD * state.stride] = call.child;
    words[HOST_OUTCOME * state.stride] = outcome;
    const char *wrong = write_arguments(with, at, row);
    return wrong || aborted ? wrong : check_outcome(at, &call, outcome);
}

void etho_serve_host(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const etho_host_node *node = link_of_site(with->unit, at)->host_node;
    for (uint32_t i = 0; i < count; i++) {
        const char *wrong = call_node(with, at, node, rows[i]);
        if (!wrong) continue;
        char message[256];
        snprintf(message, sizeof message, "the host node '%s' %s", at->text, wrong);
        etho_fault_rows(&with->runner, at, &rows[i], 1, message);
        column_at(&with->runner, at->result, HOST_OUTCOME)[rows[i]] = ETHO_FAILURE;
    }
}

typedef struct aborter {
    visitor visitor;
    worker *worker;
} aborter;

static void abort_at(visitor *it, uint64_t key, const position *at) {
    worker *with = ((aborter *)it)->worker;
    (void)key;
    if (!at || !at->host_node) return;
    *column_at(&with->runner, at->host_node->result, HOST_MOMENT) = ETHO_ABORTED;
    call_node(with, at->host_node, link_of_site(with->unit, at->host_node)->host_node, 0);
}

/* In the order that destroying the agent would. */
static void abort_agent(worker *with, table *in, uint32_t row) {
    aborter walker = {{NULL, abort_at}, with};
    worker_move(with, in, row, 1);
    for (size_t i = in->members.count; i--;) {
        const segment *member = in->members.items[i];
        const routine *code = member->link->owner->routines[AT_TICK];
        if (!code || !code->calls_host || !bit_at(member->rows, row)) continue;
        etho_bind(with, member, code);
        etho_walk_row(&walker.visitor, member, row);
    }
}

void etho_abort_host_nodes(etho_world *world) {
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        table *each = world->tables.items[slot];
        for (uint32_t row = 0; each && each->own && each->calls_host && row < each->count; row++) {
            if (is_alive(each, row)) abort_agent(world->workers, each, row);
        }
    }
}

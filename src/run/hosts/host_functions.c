/* What a hook may ask of the engine. */
#include "run/api/values.h"
#include "run/hosts/host_batch.h"

#include <stdio.h>

static host_batch *batch_behind(const etho_batch *shown) { return (host_batch *)shown; }

void etho_host_fault(host_batch *in, uint32_t row, const char *what, const char *cause) {
    if (!in->has_faults) memset(in->faulted, 0, FAULT_WORDS * sizeof *in->faulted);
    in->has_faults = true;
    if (bit_at(in->faulted, row)) return;
    bit_set(in->faulted, row);
    char message[512];
    snprintf(message, sizeof message, "the host node '%s' %s%s, in %s", in->use->name, what, cause, in->use->path);
    etho_fault_report(in->worker->world, in->use->source, worker_agent(in->worker, row), 1, message);
}

static etho_agent agent_of_row(const etho_batch *shown, uint32_t row) {
    return (etho_agent){as_target(worker_agent(batch_behind(shown)->worker, row))};
}

static etho_value get_argument(const etho_batch *shown, uint32_t row, uint32_t parameter) {
    host_batch *in = batch_behind(shown);
    etho_world *world = in->worker->world;
    if (parameter >= in->use->port_count) {
        etho_host_fault(in, row, "read a parameter that it does not have", "");
        return (etho_value){0};
    }
    value_type type = in->use->ports[parameter].type;
    value_list *items = &world->hosts.items[in->worker - world->workers];
    if (!granted(world, RESERVE(&world->allocator, *items, type.capacity))) return etho_list(NULL, 0);
    const etho_port *port = &shown->ports[parameter];
    return etho_value_read(world, type, port->words + row * port->step, port->stride, items->items);
}

static etho_status set_argument(const etho_batch *shown, uint32_t row, uint32_t parameter, etho_value value) {
    host_batch *in = batch_behind(shown);
    etho_world *world = in->worker->world;
    if (parameter >= in->use->port_count || !in->use->ports[parameter].is_out) {
        etho_host_fault(in, row, "wrote to a parameter that is not 'ref'", "");
        return ETHO_ERR_ARGUMENT;
    }
    const etho_port *port = &shown->ports[parameter];
    lock_hosts(in);
    etho_status status = etho_value_write(world, in->node->def.info.parameters[parameter].name,
                                          in->use->ports[parameter].type, value, port->words + row, port->stride);
    granted(world, status != ETHO_ERR_MEMORY);
    if (status) etho_host_fault(in, row, "wrote a value that does not fit: ", world->error);
    unlock_hosts(in);
    return status;
}

static void *block_of_row(const etho_batch *shown, uint32_t row) { return etho_block_find(batch_behind(shown), row); }

static etho_waker waker_of_row(const etho_batch *shown, uint32_t row) {
    const host_batch *in = batch_behind(shown);
    return (etho_waker){etho_wake_later, in->worker->world->hosts.woken, agent_of_row(shown, row), in->use->name_hash};
}

static etho_outcome report_error(const etho_batch *shown, uint32_t row, const char *cause) {
    etho_host_fault(batch_behind(shown), row, cause ? "reported an error: " : "reported an error", cause ? cause : "");
    return ETHO_NODE_ERROR;
}

const etho_batch_functions etho_host_functions = {agent_of_row, get_argument, set_argument,
                                                  block_of_row, waker_of_row, report_error};

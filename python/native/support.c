#define _POSIX_C_SOURCE 200809L /* NOLINT: it asks for clock_gettime */

#include "support.h"

#include <time.h>

enum { SLICE_MICROSECONDS = 50000, QUICK_MICROSECONDS = 100, QUICK_TICKS = 16 };

uint64_t py_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Reading the clock would be a large part of a quick tick, so then it is read less often. */
typedef struct slice {
    int64_t start, last;
    uint32_t ticks_to_skip;
} slice;

static bool slice_is_over(slice *it) {
    if (it->ticks_to_skip) return it->ticks_to_skip--, false;
    int64_t now = (int64_t)(py_nanoseconds() / 1000);
    if (!it->start) it->start = now;
    if (now - it->last < QUICK_MICROSECONDS) it->ticks_to_skip = QUICK_TICKS;
    it->last = now;
    return now - it->start > SLICE_MICROSECONDS;
}

int py_step(etho_world *world, py_stepper *stepper, uint64_t ticks) {
    slice time = {0};
    stepper->line_count = 0;
    for (stepper->ticks_left = ticks; stepper->ticks_left;) {
        etho_status status = etho_world_step(world);
        if (!status) status = etho_world_take_output(world, &stepper->lines, &stepper->line_count);
        if (status) return (int)status;
        stepper->ticks_left--;
        if (stepper->line_count || stepper->stops || (stepper->ticks_left && slice_is_over(&time))) return PY_ATTENTION;
    }
    const etho_fault *faults;
    size_t fault_count;
    etho_status status = etho_world_faults(world, &faults, &fault_count);
    return status || fault_count == stepper->known_faults ? (int)status : PY_ATTENTION;
}

bool py_renew(etho_world *world, etho_column_hold *const *holds, size_t count) {
    size_t renewed = 0;
    while (renewed < count && !etho_hold_renew(world, holds[renewed])) renewed++;
    return renewed == count;
}

static etho_agent agent_of(int64_t id) { return etho_agent_from_id((uint64_t)id); }

etho_status py_gather(etho_world *world, const int64_t *ids, size_t count, etho_variable variable, etho_value *values,
                      uint32_t *lengths) {
    for (size_t i = 0; i < count; i++) {
        etho_status status = etho_get(world, agent_of(ids[i]), variable, values);
        if (status) return status;
        etho_value got = *values;
        lengths[i] = got.sort == ETHO_LIST ? got.as.list.count : 1;
        for (uint32_t k = 0; got.sort == ETHO_LIST && k < lengths[i]; k++) values[k] = got.as.list.items[k];
        values += lengths[i];
    }
    return ETHO_OK;
}

etho_status py_scatter(etho_world *world, const int64_t *ids, size_t count, etho_variable variable,
                       const etho_value *values, size_t step) {
    etho_status status = ETHO_OK;
    etho_value old; /* Nothing is written unless every agent is alive and has the variable. */
    for (size_t i = 0; !status && i < count; i++) status = etho_get(world, agent_of(ids[i]), variable, &old);
    for (size_t i = 0; !status && i < count; i++)
        status = etho_set(world, agent_of(ids[i]), variable, values[i * step]);
    return status;
}

/* The body of a function that makes a call for each living `agent` among its ids. */
#define FOR_THE_LIVING(call)                           \
    etho_status status = ETHO_OK;                      \
    for (size_t i = 0; !status && i < count; i++) {    \
        etho_agent agent = agent_of(ids[i]);           \
        if (etho_alive(world, agent)) status = (call); \
    }                                                  \
    return status

etho_status py_destroy(etho_world *world, const int64_t *ids, size_t count) {
    FOR_THE_LIVING(etho_destroy(world, agent));
}

etho_status py_send(etho_world *world, const int64_t *ids, size_t count, etho_event event,
                    const etho_argument *arguments, uint32_t argument_count) {
    FOR_THE_LIVING(etho_send(world, agent, event, arguments, argument_count));
}

etho_status py_attach(etho_world *world, const int64_t *ids, size_t count, etho_behaviour behaviour,
                      const etho_argument *arguments, uint32_t argument_count) {
    FOR_THE_LIVING(etho_attach(world, agent, behaviour, arguments, argument_count, NULL));
}

etho_status py_detach(etho_world *world, const int64_t *ids, size_t count, etho_behaviour behaviour) {
    FOR_THE_LIVING(etho_detach(world, agent, behaviour));
}

void py_alive(const etho_world *world, const int64_t *ids, size_t count, bool *alive) {
    for (size_t i = 0; i < count; i++) alive[i] = etho_alive(world, agent_of(ids[i]));
}

uint64_t py_kind_of(etho_world *world, uint64_t agent) {
    etho_kind kind;
    return etho_kind_of(world, (etho_agent){agent}, &kind) ? 0 : kind.bits;
}

void py_read_port(const etho_batch *batch, const etho_port *port, uint32_t words, uint32_t *items) {
    const uint16_t *rows = batch->rows;
    for (size_t word = 0, count = batch->count, step = port->step; word < words; word++) {
        const uint32_t *column = port->words + word * port->stride;
        for (size_t i = 0; i < count; i++) items[i * words + word] = column[rows[i] * step];
    }
}

void py_write_port(const etho_batch *batch, const etho_port *port, uint32_t words, const uint32_t *items) {
    const uint16_t *rows = batch->rows;
    for (size_t word = 0, count = batch->count; word < words; word++) {
        uint32_t *column = port->words + word * port->stride;
        for (size_t i = 0; i < count; i++) column[rows[i]] = items[i * words + word];
    }
}

void py_batch_ids(const etho_batch *batch, int64_t *ids) {
    for (uint32_t i = 0; i < batch->count; i++)
        ids[i] = (int64_t)etho_agent_id(batch->engine->agent(batch, batch->rows[i]));
}

void py_set_outcomes(const etho_batch *batch, const uint8_t *statuses, size_t step) {
    static const uint32_t outcomes[] = {ETHO_FAILURE, ETHO_SUCCESS, ETHO_RUNNING, ETHO_SUSPENDED};
    for (size_t i = 0, count = batch->count; i < count; i++)
        batch->outcomes[batch->rows[i]] = statuses ? outcomes[statuses[i * step] % 4] : ETHO_NODE_ERROR;
}

etho_value py_get_argument(const etho_batch *batch, uint32_t row, uint32_t parameter) {
    return batch->engine->get(batch, row, parameter);
}

etho_status py_set_argument(const etho_batch *batch, uint32_t row, uint32_t parameter, etho_value value) {
    return batch->engine->set(batch, row, parameter, value);
}

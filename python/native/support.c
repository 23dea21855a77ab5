#define _POSIX_C_SOURCE 200809L /* NOLINT: it asks for clock_gettime */

#include "support.h"

#include <string.h>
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

static size_t pack(char *room, size_t at, const void *bytes, size_t size) {
    if (room) memcpy(room + at, bytes, size);
    return at + size;
}

py_packed py_pack_logs(const etho_output *lines, size_t count, char *room) {
    py_packed packed = {0};
    for (size_t i = 0; i < count; i++) {
        if (lines[i].event) continue;
        uint64_t head[] = {lines[i].tick, lines[i].writer.bits};
        packed.bytes = pack(room, packed.bytes, head, sizeof head);
        packed.count++;
    }
    for (size_t i = 0; i < count; i++) {
        if (lines[i].event) continue;
        packed.bytes = pack(room, packed.bytes, lines[i].kind, strlen(lines[i].kind) + 1);
        packed.bytes = pack(room, packed.bytes, lines[i].text, strlen(lines[i].text) + 1);
    }
    return packed;
}

bool py_renew(etho_world *world, etho_column_hold *const *holds, size_t count) {
    size_t renewed = 0;
    while (renewed < count && !etho_hold_renew(world, holds[renewed])) renewed++;
    return renewed == count;
}

void py_alive(const etho_world *world, const int64_t *ids, size_t count, bool *alive) {
    for (size_t i = 0; i < count; i++) alive[i] = etho_alive(world, etho_agent_from_id((uint64_t)ids[i]));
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

size_t py_copy_drawings(const etho_drawing *from, size_t count, etho_drawing *to, uintptr_t *texts,
                        intptr_t *with_text) {
    const intptr_t no_text = -1;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
        to[i].agent.bits = etho_agent_id(from[i].agent);
        memcpy((void *)&to[i].text, &no_text, sizeof no_text);
        if (!from[i].text) continue;
        texts[found] = (uintptr_t)from[i].text;
        with_text[found++] = (intptr_t)i;
    }
    return found;
}

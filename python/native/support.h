/* Loops that would be slow in Python, and calls that cffi cannot make. They use only the public API. */
#ifndef ETHO_PYTHON_SUPPORT_H
#define ETHO_PYTHON_SUPPORT_H

#include "etho/bulk.h"
#include "etho/draw.h"
#include "etho/host_node.h"

typedef struct py_stepper {
    uint64_t ticks_left;
    bool stops; /* A node has raised, so this tick is the last. */
    const etho_output *lines;
    size_t line_count;
    size_t known_faults;
} py_stepper;

/* An etho_probe_clock. */
uint64_t py_nanoseconds(void);

enum { PY_ATTENTION = -1 };

/* Returns an etho_status; or PY_ATTENTION, perhaps with ticks left, for output, for new faults, and often enough for
 * Python to handle signals. */
int py_step(etho_world *world, py_stepper *stepper, uint64_t ticks);

/* Packs the `log` lines among some output: the tick and writer of each as two uint64_t, then the kind and text of each
 * with their zero bytes. With no room it only measures. */
typedef struct py_packed {
    size_t count, bytes;
} py_packed;
py_packed py_pack_logs(const etho_output *lines, size_t count, char *room);

/* Renews the holds, and tells whether they all go on. */
bool py_renew(etho_world *world, etho_column_hold *const *holds, size_t count);

void py_alive(const etho_world *world, const int64_t *ids, size_t count, bool *alive);
/* The bits of the agent's kind, or 0. */
uint64_t py_kind_of(etho_world *world, uint64_t agent);

/* The copies have ids for agents, and -1 for texts. Lists the texts and the places of their drawings, and returns how
 * many there are. */
size_t py_copy_drawings(const etho_drawing *from, size_t count, etho_drawing *to, uintptr_t *texts,
                        intptr_t *with_text);

/* Between a port and an array that has the words of each row of the batch in turn. */
void py_read_port(const etho_batch *batch, const etho_port *port, uint32_t words, uint32_t *items);
void py_write_port(const etho_batch *batch, const etho_port *port, uint32_t words, const uint32_t *items);
void py_batch_ids(const etho_batch *batch, int64_t *ids);
/* From the numbers of etho.Status. With no statuses, every row is an error. */
void py_set_outcomes(const etho_batch *batch, const uint8_t *statuses, size_t step);
etho_value py_get_argument(const etho_batch *batch, uint32_t row, uint32_t parameter);
etho_status py_set_argument(const etho_batch *batch, uint32_t row, uint32_t parameter, etho_value value);

#endif

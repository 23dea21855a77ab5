/* Puts things after those that they depend on, and finds cycles. It does not recurse, so chains may be long. */
#ifndef ETHO_COMPILE_GRAPH_H
#define ETHO_COMPILE_GRAPH_H

#include "compile/compiler.h"

typedef struct vertex {
    const char *name;
    ARRAY(uint32_t) edges;
    bool on_cycle;
    uint32_t component; /* Equal for those that reach each other. */
    uint32_t visit, lowest, next_edge, parent;
    bool listed;
} vertex;

/* The indices of the vertices, each after those that its edges lead to, and otherwise as early as it was. It may be
 * called again after edges have changed. */
const uint32_t *etho_graph_order(compiler *c, vertex *vertices, uint32_t count);
/* As "a -> b -> a": a cycle in the component of `start`, which moves onto it. NULL if one has been taken before. */
const char *etho_graph_take_cycle(compiler *c, vertex *vertices, uint32_t *start);
/* The same text for those names, with the middle of a long cycle left out. */
const char *etho_cycle_text(compiler *c, const char *const *names, size_t count);

#endif

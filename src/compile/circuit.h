/* What the two halves of compiling a circuit share: circuit.c reads its lines, and wiring.c puts them in order. */
#ifndef ETHO_COMPILE_CIRCUIT_H
#define ETHO_COMPILE_CIRCUIT_H

#include "compile/statement.h"

typedef struct wire {
    node *let;
    const char *name;
    span at; /* In the program's own files. */
} wire;

/* All that ends up in one NODE_CIRCUIT, from the named circuits that it calls too. */
typedef struct wiring {
    ARRAY(local *) blocks;
    ARRAY(wire) wires;
    ARRAY(node *) drivers;
    name_map driven; /* For each variable or local, the parts that have a driver. */
} wiring;

/* These two give the line's node, or NULL. */
node *etho_add_wire(compiler *c, wiring *to, local *bound, const expr *value, ast_name name);
node *etho_add_driver(compiler *c, wiring *to, const expr *target, const expr *value, ast_name name);
void etho_finish_wiring(compiler *c, const wiring *from, node *into);
void etho_report_wire_cycle(compiler *c, span at, const char *cycle);

#endif

/* One call of a host node: its arguments, and a site for each of its moments. */
#ifndef ETHO_LOWER_HOST_CALLS_H
#define ETHO_LOWER_HOST_CALLS_H

#include "etho/host_node.h"
#include "lower/lowering.h"
#include "program/host.h"

typedef struct host_call {
    node *of;
    host_use *use;
    value *copies; /* By parameter; with no sort where the node sees a constant or the variable itself. */
    home words;
    operand outcome;
    label faulted; /* For a fault once it has been entered. */
} host_call;

bool etho_enter_host_call(lowering *l, node *of, host_call *call);
void etho_ask_host(lowering *l, const host_call *call, host_moment when, label on_fault);
void etho_update_host_again(lowering *l, const host_call *call, host_moment when);
/* No fault keeps the node from being told. */
void etho_tell_host_of_end(lowering *l, const host_call *call, host_moment when, label then);

#endif

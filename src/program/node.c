#include "program/node.h"

bool etho_node_waits(const node *of) {
    switch (of->form) {
    case NODE_IDLE:
    case NODE_WAIT:
    case NODE_WAIT_UNTIL:
    case NODE_WAIT_FOR:
    case NODE_UNTIL:
    case NODE_LOOP:
    case NODE_TIMELINE:
    case NODE_MACHINE:
    case NODE_GOTO:
    case NODE_TAKE:
    case NODE_CLAIM: return true;
    case NODE_SEQUENCE: return of->restartable;
    case NODE_HOST: return of->number != HOST_INSTANT;
    default: return false;
    }
}

void etho_node_complete(node *of) {
    of->can_run = etho_node_waits(of);
    of->needs_abort = false;
    for (uint32_t i = 0; i < of->child_count; i++) {
        of->can_run |= of->children[i]->can_run;
        of->needs_abort |= of->children[i]->needs_abort;
    }
    if (of->form == NODE_FINALLY || of->form == NODE_CLAIM || (of->form == NODE_HOST && !of->ignores_aborts))
        of->needs_abort = of->can_run;
}

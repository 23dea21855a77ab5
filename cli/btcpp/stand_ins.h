/* Host nodes for each `extern` of a source: a leaf follows its script and notes its calls, and a control is a sequence.
 */
#ifndef ETHO_CLI_STAND_INS_H
#define ETHO_CLI_STAND_INS_H

#include "btcpp/trees.h"

typedef struct scripted_leaf {
    const char *name, *letters;
    size_t next;
    text *calls;
} scripted_leaf;

typedef struct stand_ins {
    tree_options *options;
    etho_registry *registry;
    word_list leaves;
    LIST(scripted_leaf) scripts;
    text calls; /* Each is followed by a space. */
} stand_ins;

/* A script may have any leaf keep running, so this declares every leaf of the source as an action. */
exit_status stand_ins_add(console *io, stand_ins *all, text *source);
void stand_ins_free(stand_ins *all);

#endif

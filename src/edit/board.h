/* What the edits of wires and of blocks share. */
#ifndef ETHO_EDIT_BOARD_H
#define ETHO_EDIT_BOARD_H

#include "edit/draft.h"

static inline const block_source *block_now(const draft *d, uint32_t circuit, uint32_t block) {
    return &part_now(d, circuit)->blocks.items[block];
}

void etho_open_up_lines(draft *d, uint32_t circuit);

/* These only note replacements, in a circuit that has been opened up. */

/* Puts the expression of a nested block in a line of its own, which starts with `word`. Gives the line's name, which
 * is made up if `name` is NULL. The caller replaces the expression. */
const char *etho_note_own_line(draft *d, uint32_t circuit, const block_source *block, const char *word,
                               const char *name);
/* Keeps the block that feeds a port, if nothing else would. */
void etho_note_kept_source(draft *d, uint32_t circuit, const block_source *block, uint32_t port);
/* Leaves a neutral value at a port. Types come from the original, so no block may have been added yet. */
void etho_note_neutral(draft *d, uint32_t circuit, uint32_t block, uint32_t port);

#endif

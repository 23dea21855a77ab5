/* Typed nodes to flow code. */
#ifndef ETHO_LOWER_LOWER_H
#define ETHO_LOWER_LOWER_H

#include "program/node.h"
#include "program/pace.h"

/* The words of the OWNER_SHARED owners that names stand for. */
enum { NAMED_ONCE_WORDS = 1, NAMED_COOLDOWN_WORDS = COOLDOWN_WORDS };

typedef struct lowering lowering;

/* These give NULL or false when memory is refused. `work` holds the lowering, which dies with it. */
lowering *etho_lowering_create(etho_program *program, arena *work);
/* Fills in all of `into` from `words` on, and the program's `literals`, `sites`, `needs` and `budget`, which it appends
 * to the owners. `rate` must be set. */
bool etho_lower_owner(lowering *with, owner *into, const member_node *members, size_t member_count);

/* The value of an expression that is no list or text, if it is the same for all agents at all times and cannot fault.
 * It uses the arithmetic of the kernels, so the float mode must be entered. */
bool etho_fold(lowering *with, const expr *of, uint32_t words[MAX_ITEM_WORDS]);

/* Whether a `fill` can compute this for all cells at once. */
bool etho_can_fill(const expr *value);

#endif

/* Where a token stands, as told by the tokens before it, so that it is known in broken code too. */
#ifndef ETHO_ASSIST_SURROUNDINGS_H
#define ETHO_ASSIST_SURROUNDINGS_H

#include "assist/reading.h"

#define NO_TOKEN SIZE_MAX

/* The first token of the statement or declaration. */
size_t etho_item_start(const reading *in, size_t i);
/* The innermost `(` or `[` of its statement that is open there, or NO_TOKEN. */
size_t etho_open_bracket(const reading *in, size_t i);
/* The innermost `{` that is open there, or NO_TOKEN. */
size_t etho_open_brace(const reading *in, size_t i);
/* The first word of what that brace belongs to. */
word etho_brace_owner(const reading *in, size_t brace);
/* The word_places of the words that could start an item there. */
unsigned etho_item_places(const reading *in, size_t i);

#endif

/* What can be added at a place, and the names that it can use there. */
#ifndef ETHO_EDIT_PALETTE_H
#define ETHO_EDIT_PALETTE_H

#include "edit/structure.h"

typedef struct palette {
    etho_structure *in;
    arena *memory;
    const etho_part *part;
    const symbol *scope; /* The kind, behaviour or tree that the part is in, or NULL. */
    ARRAY(etho_choice) choices;
    ARRAY(etho_offer) offers;
} palette;

/* choices.c: starts a palette, with its choices. */
palette etho_palette_at(etho_structure *in, const etho_part *part);
/* The first of that sort, and of that type unless it is NULL. */
const char *etho_first_choice(const palette *of, etho_choice_sort sort, const char *type);
bool etho_has_in_scope(const symbol *scope, const char *name);

static inline void add_offer(palette *to, etho_offer offer) {
    offer.wraps = same_text(offer.slot, "body") && etho_empty_braces(offer.text);
    (void)ARENA_PUSH(to->memory, to->offers, offer);
}

/* call_offers.c */
/* The named trees, rules and host nodes; or for "lines", the named circuits and functions. */
void etho_offer_declared_calls(palette *to, const char *slot);
void etho_offer_call(palette *to, const etho_node_info *callee, const char *slot, etho_extras extras);
/* Adds `use library`, unless the program has it. */
const char *etho_missing_use(const palette *of, const char *library);

/* block_offers.c */
void etho_offer_blocks(palette *to);

#endif

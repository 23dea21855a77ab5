/* The terms that a completion offers, by sort. complete.c decides which sorts fit a place. */
#ifndef ETHO_ASSIST_OFFERS_H
#define ETHO_ASSIST_OFFERS_H

#include "assist/analysis.h"

typedef struct offers {
    etho_analysis *of;
    term_list terms;
    name_map names; /* The first term of a name hides the others. */
} offers;

void etho_offer_term(offers *to, etho_term term);
/* `places` are word_places, and `sorts` symbol_sorts. */
void etho_offer_words(offers *to, unsigned places);
void etho_offer_declared(offers *to, unsigned sorts);
/* The members that an owner or a tree sees. `scope` may be NULL. */
void etho_offer_seen(offers *to, const symbol *scope, unsigned sorts);
void etho_offer_locals(offers *to, const named_thing *newest);
/* Its parameters, or an enum's members, or the variables of a kind or a behaviour. */
void etho_offer_parts(offers *to, const symbol *of);
/* What can follow a dot after a value. */
void etho_offer_parts_of_value(offers *to, value_type type);
void etho_offer_host_nodes(offers *to);
void etho_offer_libraries(offers *to);

#endif

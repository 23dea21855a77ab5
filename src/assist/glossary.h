/* What the language's own words mean. Most statements are in compile/statement_notes.h instead. */
#ifndef ETHO_ASSIST_GLOSSARY_H
#define ETHO_ASSIST_GLOSSARY_H

#include "etho/assist.h"

/* Where a word can stand. */
typedef enum word_place {
    AS_DECLARATION = 1 << 0,
    AS_MEMBER = 1 << 1,
    AS_WORLD_MEMBER = 1 << 2,
    AS_STATEMENT = 1 << 3,
    IN_SELECT = 1 << 4,
    IN_UTILITY = 1 << 5,
    IN_CHOOSE = 1 << 6,
    IN_TIMELINE = 1 << 7,
    IN_CIRCUIT = 1 << 8,
    IN_MACHINE = 1 << 9,
    IN_STATE = 1 << 10,
    AS_MOMENT = 1 << 11,
    AS_JOINER = 1 << 12, /* In the middle of a statement. */
    AS_VALUE = 1 << 13,
    AS_FUNCTION = 1 << 14,
    AS_QUERY = 1 << 15,
    AS_FIGURE = 1 << 16,
    AS_TYPE = 1 << 17,
    OF_VEC2 = 1 << 18,
    OF_VEC3 = 1 << 19,
    OF_AGENT = 1 << 20,
    OF_WORLD = 1 << 21
} word_place;

typedef struct glossary_entry {
    unsigned places;
    const char *name, *usage, *description;
} glossary_entry;

/* Ended by a NULL name. */
extern const glossary_entry etho_glossary[];

typedef void term_taker(void *context, etho_term term);
/* Each word, statements included, that can stand in one of those places. */
void etho_each_word(unsigned places, term_taker *take, void *context);

#endif

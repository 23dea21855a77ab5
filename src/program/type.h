/* Types of values. Every value is stored as 32-bit words, each word in a column of its own. */
#ifndef ETHO_PROGRAM_TYPE_H
#define ETHO_PROGRAM_TYPE_H

#include "etho/value.h"

enum { MAX_LIST_CAPACITY = 4096, MAX_TEXT_BYTES = 4096, MAX_ITEM_WORDS = 3 };

typedef struct enumeration {
    const char *name;
    const char **members;
    uint32_t count;
} enumeration;

/* bool: 0 or 1. double, handle, reference: the low word, then the high one; a reference is etho_agent's bits.
 * text: a number in the world's table of texts, 0 for "". list: its length, then its items; those past the length
 * hold anything. So all zero words are every type's zero. */
typedef struct value_type {
    etho_sort sort;    /* Of the items, for a list; never ETHO_LIST. 0 after an error. */
    uint32_t capacity; /* 0 unless it is a list. */
    const enumeration *enumeration;
    const struct owner *owner; /* Of a reference; NULL for `agent`. */
} value_type;

typedef struct variable {
    const char *name;
    value_type type;
    const struct owner *owner;
    uint32_t word;             /* Its first, in the owner's segment. */
    const char *was;           /* Its name before an edit, or NULL. */
    const struct field *field; /* If it only stands for a cell of that field, and has no words. */
} variable;

static inline value_type plain_type(etho_sort sort) { return (value_type){.sort = sort}; }

static inline value_type item_type(value_type list) {
    list.capacity = 0;
    return list;
}

static inline uint32_t sort_words(etho_sort sort) {
    if (sort == ETHO_VEC3) return 3;
    return sort == ETHO_VEC2 || sort == ETHO_DOUBLE || sort == ETHO_AGENT || sort == ETHO_HANDLE ? 2 : 1;
}

static inline uint32_t type_words(value_type type) {
    return type.capacity ? 1 + type.capacity * sort_words(type.sort) : sort_words(type.sort);
}

#endif

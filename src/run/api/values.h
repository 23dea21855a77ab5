/* Values between words, the host's etho_value, and print. A value's words lie `stride` apart. */
#ifndef ETHO_RUN_VALUES_H
#define ETHO_RUN_VALUES_H

#include "run/world.h"

/* 1 for a value that is no list. */
static inline uint32_t item_count(value_type type, const uint32_t *words) {
    return type.capacity ? MIN(words[0], type.capacity) : 1;
}

static inline uint32_t used_words(value_type type, const uint32_t *words) {
    return (type.capacity != 0) + item_count(type, words) * sort_words(type.sort);
}

static inline const uint32_t *item_words(value_type type, const uint32_t *words, size_t stride, uint32_t index) {
    return type.capacity ? words + (1 + index * sort_words(type.sort)) * stride : words;
}

/* One item, or a value that is no list. A reference is left as it is stored. */
etho_value etho_item_read(etho_world *world, value_type type, const uint32_t *words, size_t stride);
/* `items` has room for a list's. A reference to an agent that is gone comes out as `none`. */
etho_value etho_value_read(etho_world *world, value_type type, const uint32_t *words, size_t stride, etho_value *items);
/* The same, but it gives only the items: one for a value that is no list. */
void etho_items_read(etho_world *world, value_type type, const uint32_t *words, size_t stride, etho_value *items);
/* Writes all of the value or nothing. `name` is for the world's error. */
etho_status etho_value_write(etho_world *world, const char *name, value_type type, etho_value value, uint32_t *words,
                             size_t stride);

/* Text that is cut to fit, while `length` counts all of it. */
typedef struct printer {
    char *text;
    size_t capacity, length;
} printer;

void etho_print_text(printer *to, const char *text);
/* `*kinds` steps through the stored names of the kinds of its references. For NULL they are looked up now. */
void etho_print_words(printer *to, etho_world *world, value_type type, const uint32_t *words, size_t stride,
                      const uint32_t **kinds);
/* NULL for `none`. */
const char *etho_kind_of_reference(const etho_world *world, uint64_t agent);

static inline const char *read_kind_name(const uint32_t *words) {
    const char *name;
    memcpy(&name, words, sizeof name);
    return name;
}

#endif

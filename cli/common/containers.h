/* Growing lists and text. Unlike the library, the command may simply stop when memory runs out, so these never fail. */
#ifndef ETHO_CLI_CONTAINERS_H
#define ETHO_CLI_CONTAINERS_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed, a list is empty. Free its `items` when done. */
#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }
#define RESERVE(list, wanted) ((list).items = reserve((list).items, &(list).capacity, (wanted), sizeof *(list).items))
#define PUSH(list, item) (RESERVE(list, (list).count + 1), (list).items[(list).count++] = (item))

/* Returns a block with room for `wanted` items, and never NULL. */
void *reserve(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Never NULL. */
void *allocate_zeroed(size_t count, size_t item_size);

uint64_t hash_of_bytes(const void *bytes, size_t count);

typedef LIST(const char *) word_list;

/* Once anything has been added, a zero byte follows the characters. */
typedef LIST(char) text;

void text_add(text *to, const char *characters, size_t length);
void text_add_char(text *to, char character);
void text_add_string(text *to, const char *string);
void text_print(text *to, const char *format, ...) PRINTF_LIKE(2);
void text_print_list(text *to, const char *format, va_list arguments);
void text_clear(text *content);
const char *text_string(const text *content);

/* Blocks that are freed together. */
typedef LIST(void *) pool;

/* Takes over a block from malloc, and returns it. */
void *pool_adopt(pool *owner, void *block);
/* The copy ends with a zero byte. */
char *pool_copy(pool *owner, const char *characters, size_t length);
char *pool_string(pool *owner, const char *string);
void pool_free(pool *owner);

#endif

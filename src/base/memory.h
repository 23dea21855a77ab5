/* Blocks, arenas and growing arrays over the host's allocator. Every allocation can fail. */
#ifndef ETHO_BASE_MEMORY_H
#define ETHO_BASE_MEMORY_H

#include "etho/base.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void *etho_allocate(const etho_allocator *allocator, size_t size);
void *etho_allocate_zeroed(const etho_allocator *allocator, size_t size);
/* Accepts NULL. */
void etho_release(const etho_allocator *allocator, void *block, size_t size);

/* Zeroed memory that is freed all at once. Start it as {.allocator = ...}. */
typedef struct arena {
    etho_allocator allocator;
    struct arena_block *blocks;
    char *next, *end;
    size_t held;
    int64_t *allowance; /* Unless NULL: the bytes left to the arenas that share it; below 0 once one was refused. */
    bool failed;        /* Stays set, so a long job can test it once at its end. */
    bool gives_up;      /* After that it takes no more blocks, as millions of refused requests would take minutes. */
} arena;

/* Aligned to 8 bytes. Never NULL for a size of 0. */
void *etho_arena_take(arena *from, size_t size);
void *etho_arena_copy(arena *from, const void *data, size_t size);
char *etho_arena_text(arena *from, const char *text, size_t length);
/* The arena can be used again. */
void etho_arena_free(arena *from);
#define ARENA_NEW(from, type, count) ((type *)etho_arena_take(from, sizeof(type) * (size_t)(count)))

/* Zeroed, an array is empty. */
#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* `items` is the address of the array's pointer. On failure nothing changes. */
bool etho_array_grow(const etho_allocator *allocator, void *items, size_t *capacity, size_t wanted, size_t item_size);
bool etho_arena_grow(arena *from, void *items, size_t *capacity, size_t wanted, size_t item_size);

#define ITEM_SIZE(array) sizeof(*(array).items) /* NOLINT(bugprone-sizeof-expression): items may be pointers */

/* These give false when memory is refused. */
#define RESERVE(allocator, array, wanted) \
    ((wanted) <= (array).capacity ||      \
     etho_array_grow(allocator, &(array).items, &(array).capacity, wanted, ITEM_SIZE(array)))
#define PUSH(allocator, array, ...) \
    (RESERVE(allocator, array, (array).count + 1) && ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))
#define ARRAY_FREE(allocator, array)                                                                            \
    (etho_release(allocator, (void *)(array).items, (array).capacity * ITEM_SIZE(array)), (array).items = NULL, \
     (array).count = (array).capacity = 0)

/* For an array that lives in an arena. */
#define ARENA_PUSH(from, array, ...)                                                                    \
    (((array).count < (array).capacity ||                                                               \
      etho_arena_grow(from, &(array).items, &(array).capacity, (array).count + 1, ITEM_SIZE(array))) && \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#endif

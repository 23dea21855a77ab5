#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl*): asks for madvise */
#endif

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
};

/* Linux hands over fresh memory five times as fast in huge pages, but often gives those only on request. */
static void *with_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, before = (0 - (uintptr_t)block) % page;
    if (block && size >= 2 * page) madvise((char *)block + before, (size - before) / page * page, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return block;
}

void *etho_allocate(const etho_allocator *allocator, size_t size) {
    size = MAX(size, 1);
    return allocator->allocate ? allocator->allocate(allocator->context, size) : with_huge_pages(malloc(size), size);
}

void *etho_allocate_zeroed(const etho_allocator *allocator, size_t size) {
    if (!allocator->allocate)
        return with_huge_pages(calloc(MAX(size, 1), 1), size); /* Leaves unused pages untouched. */
    void *block = etho_allocate(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void etho_release(const etho_allocator *allocator, void *block, size_t size) {
    if (!block) return;
    if (allocator->allocate)
        allocator->release(allocator->context, block, MAX(size, 1));
    else
        free(block);
}

static bool may_take(arena *from, uint64_t size) {
    if (from->failed && from->gives_up) return false;
    if (!from->allowance) return true;
    *from->allowance =
        *from->allowance < 0 || size > (uint64_t)*from->allowance ? -1 : *from->allowance - (int64_t)size;
    return *from->allowance >= 0;
}

void *etho_arena_take(arena *from, size_t size) {
    if (size > SIZE_MAX / 2) {
        from->failed = true;
        return NULL;
    }
    size = (size + 7) & ~(size_t)7;
    if (!from->next || size > (size_t)(from->end - from->next)) {
        size_t usual = MIN(MAX(from->held / 2, FIRST_BLOCK), LARGEST_BLOCK);
        size_t whole = sizeof(struct arena_block) + MAX(size, usual);
        struct arena_block *block = may_take(from, whole) ? etho_allocate(&from->allocator, whole) : NULL;
        if (!block) {
            from->failed = true;
            return NULL;
        }
        *block = (struct arena_block){from->blocks, whole};
        from->blocks = block;
        from->held += whole;
        /* A large request has a block to itself, so the rest of the current one is not wasted. */
        if (size >= usual) return memset(block + 1, 0, size);
        from->next = (char *)(block + 1);
        from->end = (char *)block + whole;
    }
    from->next += size;
    return memset(from->next - size, 0, size);
}

void *etho_arena_copy(arena *from, const void *data, size_t size) {
    void *copy = etho_arena_take(from, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

char *etho_arena_text(arena *from, const char *text, size_t length) {
    char *copy = etho_arena_take(from, length + 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

void etho_arena_free(arena *from) {
    /* The arena may lie in one of its own blocks. */
    arena old = *from;
    *from = (arena){.allocator = old.allocator};
    while (old.blocks) {
        struct arena_block *block = old.blocks;
        old.blocks = block->older;
        etho_release(&old.allocator, block, block->size);
    }
}

static size_t grown_capacity(size_t capacity, size_t wanted) { return MAX(MAX(wanted, capacity * 2), 4); }

/* Returns the old items. */
static void *move_items(void *items, void *moved, size_t size) {
    void *old;
    memcpy(&old, items, sizeof old);
    if (old) memcpy(moved, old, size);
    memcpy(items, &moved, sizeof moved);
    return old;
}

bool etho_array_grow(const etho_allocator *allocator, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = grown_capacity(*capacity, wanted);
    void *moved = grown <= SIZE_MAX / item_size ? etho_allocate(allocator, grown * item_size) : NULL;
    if (!moved) return false;
    etho_release(allocator, move_items(items, moved, *capacity * item_size), *capacity * item_size);
    *capacity = grown;
    return true;
}

bool etho_arena_grow(arena *from, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = grown_capacity(*capacity, wanted);
    void *moved = etho_arena_take(from, grown <= SIZE_MAX / item_size ? grown * item_size : SIZE_MAX);
    if (!moved) return false;
    move_items(items, moved, *capacity * item_size);
    *capacity = grown;
    return true;
}

#include "common/containers.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *block) {
    if (block) return block;
    fputs("etho: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void *reserve(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (items && wanted <= *capacity) return items;
    size_t grown = *capacity * 2 + 4;
    if (grown < wanted) grown = wanted;
    void *block = or_exit(grown <= SIZE_MAX / 2 / item_size ? realloc(items, grown * item_size) : NULL);
    *capacity = grown;
    return block;
}

void *allocate_zeroed(size_t count, size_t item_size) { return or_exit(calloc(count > 0 ? count : 1, item_size)); }

/* FNV-1a. */
uint64_t hash_of_bytes(const void *bytes, size_t count) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t i = 0; i < count; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

void text_add(text *to, const char *characters, size_t length) {
    RESERVE(*to, to->count + length + 1);
    memcpy(to->items + to->count, characters, length);
    to->count += length;
    to->items[to->count] = '\0';
}

void text_add_char(text *to, char character) { text_add(to, &character, 1); }

void text_add_string(text *to, const char *string) { text_add(to, string, strlen(string)); }

void text_print(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_print_list(to, format, arguments);
    va_end(arguments);
}

void text_print_list(text *to, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    RESERVE(*to, to->count + 1);
    size_t room = to->capacity - to->count;
    int written = vsnprintf(to->items + to->count, room, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= room) {
        RESERVE(*to, to->count + length + 1);
        vsnprintf(to->items + to->count, length + 1, format, again);
    }
    to->count += length;
    va_end(again);
}

void text_clear(text *content) {
    content->count = 0;
    if (content->items) content->items[0] = '\0';
}

const char *text_string(const text *content) { return content->items ? content->items : ""; }

void *pool_adopt(pool *owner, void *block) {
    PUSH(*owner, block);
    return block;
}

char *pool_copy(pool *owner, const char *characters, size_t length) {
    text copy = {0};
    text_add(&copy, characters, length);
    return pool_adopt(owner, copy.items);
}

char *pool_string(pool *owner, const char *string) { return pool_copy(owner, string, strlen(string)); }

void pool_free(pool *owner) {
    for (size_t i = 0; i < owner->count; i++) free(owner->items[i]);
    free(owner->items);
    *owner = (pool){0};
}

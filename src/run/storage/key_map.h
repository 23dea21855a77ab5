/* A hash map from a number to a pointer, with removal. Zeroed, it is empty. */
#ifndef ETHO_RUN_KEY_MAP_H
#define ETHO_RUN_KEY_MAP_H

#include "base/memory.h"

typedef struct key_slot {
    uint64_t key;
    void *value; /* NULL in a free slot. */
} key_slot;

typedef struct key_map {
    key_slot *slots;
    uint32_t count, capacity;
} key_map;

static inline uint32_t key_home(const key_map *map, uint64_t key) {
    return (uint32_t)((key * 0x9E3779B97F4A7C15u >> 32) * map->capacity >> 32);
}

/* The key's slot, or the free one where it belongs. The map must have slots. */
static inline key_slot *key_probe(const key_map *map, uint64_t key) {
    uint32_t at = key_home(map, key);
    while (map->slots[at].key != key && map->slots[at].value) at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static inline void *key_get(const key_map *map, uint64_t key) { return map->slots ? key_probe(map, key)->value : NULL; }

/* Adds or replaces; NULL removes. False when memory is refused, which only adding a key can meet. */
bool etho_key_put(const etho_allocator *allocator, key_map *map, uint64_t key, void *value);
/* Keeps its memory, unless clearing that would cost far more than filling it did. */
void etho_key_map_clear(const etho_allocator *allocator, key_map *map);
void etho_key_map_free(const etho_allocator *allocator, key_map *map);

/* Records whose key is a hash start with one of these, so that equal hashes can share a slot. */
typedef struct chained {
    struct chained *next;
    uint64_t hash;
} chained;

bool etho_chain_add(const etho_allocator *allocator, key_map *map, chained *added);
void etho_chain_remove(key_map *map, chained *removed);

#endif

#include "lower/number_map.h"

#include "base/hash.h"

typedef struct number_entry {
    uint64_t key;
    uint32_t number;
    bool used;
} number_entry;

static number_entry *probe(number_entry *entries, uint32_t capacity, uint64_t key) {
    size_t index = (size_t)hash_mix(key) & (capacity - 1);
    while (entries[index].used && entries[index].key != key) index = (index + 1) & (capacity - 1);
    return &entries[index];
}

static bool grow(arena *memory, number_map *map) {
    uint32_t capacity = MAX(2 * map->capacity, 16);
    number_entry *entries = ARENA_NEW(memory, number_entry, capacity);
    if (!entries) return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].used) *probe(entries, capacity, map->entries[i].key) = map->entries[i];
    map->entries = entries;
    map->capacity = capacity;
    return true;
}

uint32_t *etho_number_for(arena *memory, number_map *map, uint64_t key) {
    if (2 * map->count >= map->capacity && !grow(memory, map)) {
        map->spare = 0;
        return &map->spare;
    }
    number_entry *entry = probe(map->entries, map->capacity, key);
    map->count += !entry->used;
    entry->key = key;
    entry->used = true;
    return &entry->number;
}

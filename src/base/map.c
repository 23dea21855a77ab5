#include "base/map.h"

#include <string.h>

#include "base/hash.h"

typedef struct name_map_slot {
    const char *name; /* NULL when free. */
    void *value;
    uint32_t hash, length;
} slot;

enum { FIRST_CAPACITY = 8 };

static slot key_for(const char *name, size_t length) {
    return (slot){name, NULL, (uint32_t)hash_text(0, name, length), (uint32_t)length};
}

/* The slot that holds the key, or the free one where it belongs. */
static slot *probe(const name_map *map, slot key) {
    for (uint32_t i = key.hash;; i++) {
        slot *found = &map->slots[i & (map->capacity - 1)];
        if (!found->name) return found;
        if (found->hash == key.hash && found->length == key.length && !memcmp(found->name, key.name, key.length))
            return found;
    }
}

static bool grow(arena *memory, name_map *map) {
    name_map larger = {NULL, map->count, map->capacity ? map->capacity * 2 : FIRST_CAPACITY};
    larger.slots = ARENA_NEW(memory, slot, larger.capacity);
    if (!larger.slots) return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].name) *probe(&larger, map->slots[i]) = map->slots[i];
    *map = larger;
    return true;
}

void *etho_map_find(const name_map *map, const char *name, size_t length) {
    return map->count ? probe(map, key_for(name, length))->value : NULL;
}

void *etho_map_get(const name_map *map, const char *name) { return etho_map_find(map, name, strlen(name)); }

bool etho_map_put(arena *memory, name_map *map, const char *name, void *value) {
    if (map->count >= map->capacity / 4 * 3 && !grow(memory, map)) return false;
    slot entry = key_for(name, strlen(name));
    entry.value = value;
    slot *place = probe(map, entry);
    if (!place->name) map->count++;
    *place = entry;
    return true;
}

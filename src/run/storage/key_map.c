#include "run/storage/key_map.h"

#include <string.h>

static bool grow(const etho_allocator *allocator, key_map *map) {
    if (map->capacity > UINT32_MAX / 2) return false;
    key_map grown = {.count = map->count, .capacity = MAX(map->capacity * 2, 4)};
    grown.slots = etho_allocate_zeroed(allocator, grown.capacity * sizeof(key_slot));
    if (!grown.slots) return false;
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value) *key_probe(&grown, map->slots[i].key) = map->slots[i];
    }
    etho_key_map_free(allocator, map);
    *map = grown;
    return true;
}

/* Moves later keys back over the gap, so that no probe stops short of them. */
static void vacate(key_map *map, key_slot *slot) {
    uint32_t mask = map->capacity - 1, gap = (uint32_t)(slot - map->slots);
    for (uint32_t at = (gap + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        if (((at - key_home(map, map->slots[at].key)) & mask) < ((at - gap) & mask)) continue;
        map->slots[gap] = map->slots[at];
        gap = at;
    }
    map->slots[gap] = (key_slot){0};
    map->count--;
}

bool etho_key_put(const etho_allocator *allocator, key_map *map, uint64_t key, void *value) {
    bool present = key_get(map, key) != NULL;
    if (!value) {
        if (present) vacate(map, key_probe(map, key));
        return true;
    }
    if (!present && map->count >= map->capacity / 2 && !grow(allocator, map)) return false;
    map->count += !present;
    *key_probe(map, key) = (key_slot){key, value};
    return true;
}

void etho_key_map_clear(const etho_allocator *allocator, key_map *map) {
    enum { KEPT_SLOTS = 1024 };
    if (!map->count) return;
    if (map->capacity > MAX(KEPT_SLOTS, 16 * (size_t)map->count)) etho_key_map_free(allocator, map);
    if (map->slots) memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void etho_key_map_free(const etho_allocator *allocator, key_map *map) {
    etho_release(allocator, map->slots, map->capacity * sizeof(key_slot));
    *map = (key_map){0};
}

bool etho_chain_add(const etho_allocator *allocator, key_map *map, chained *added) {
    added->next = key_get(map, added->hash);
    return etho_key_put(allocator, map, added->hash, added);
}

void etho_chain_remove(key_map *map, chained *removed) {
    key_slot *slot = key_probe(map, removed->hash);
    chained *before = slot->value;
    if (before != removed) {
        while (before->next != removed) before = before->next;
        before->next = removed->next;
    } else if (removed->next) {
        slot->value = removed->next;
    } else {
        vacate(map, slot);
    }
}

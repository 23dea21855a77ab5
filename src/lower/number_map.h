/* A hash map from a 64-bit key to a number, kept in an arena. Zeroed, it is empty. */
#ifndef ETHO_LOWER_NUMBER_MAP_H
#define ETHO_LOWER_NUMBER_MAP_H

#include "base/memory.h"

typedef struct number_map {
    struct number_entry *entries;
    uint32_t count, capacity;
    uint32_t spare; /* Stands in for an entry when memory is refused. */
} number_map;

/* The key's number, 0 at first. The pointer lasts until the next call. */
uint32_t *etho_number_for(arena *memory, number_map *map, uint64_t key);

#endif

/* A hash map from a name to a pointer, kept in an arena. Zeroed, it is empty. */
#ifndef ETHO_BASE_MAP_H
#define ETHO_BASE_MAP_H

#include "base/memory.h"

typedef struct name_map {
    struct name_map_slot *slots;
    uint32_t count, capacity;
} name_map;

/* NULL if the name is not there. */
void *etho_map_get(const name_map *map, const char *name);
/* The same for a name that does not end in a zero byte. */
void *etho_map_find(const name_map *map, const char *name, size_t length);
/* Adds or replaces. The name is not copied, so it must last as long as the map. False when memory is refused. */
bool etho_map_put(arena *memory, name_map *map, const char *name, void *value);

#endif

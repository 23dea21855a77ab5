#include "world/kept_faults.h"

#include <stdlib.h>
#include <string.h>

static const char *keep_text(char **room, const char *text) {
    size_t size = strlen(text) + 1;
    *room += size;
    return memcpy(*room - size, text, size);
}

etho_kept_faults etho_keep_faults(etho_world *world) {
    const etho_fault *faults = NULL;
    size_t count = 0, bytes = 0;
    etho_world_faults(world, &faults, &count);
    for (size_t i = 0; i < count; i++)
        bytes += sizeof *faults + strlen(faults[i].kind) + strlen(faults[i].file) + strlen(faults[i].message) + 3;
    etho_fault *list = count ? malloc(bytes) : NULL;
    if (!list) return (etho_kept_faults){0};
    char *room = (char *)(list + count);
    for (size_t i = 0; i < count; i++) {
        list[i] = faults[i];
        list[i].kind = keep_text(&room, faults[i].kind);
        list[i].file = keep_text(&room, faults[i].file);
        list[i].message = keep_text(&room, faults[i].message);
    }
    return (etho_kept_faults){list, count, bytes};
}

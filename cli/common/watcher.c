#include "common/watcher.h"

#include "common/system.h"

#include <stdlib.h>

#define LOOK_SECONDS 0.05

void watcher_add(watcher *eyes, const char *path) {
    uint64_t stamp = system_file_stamp(path);
    watched_file added = {pool_string(&eyes->memory, path), stamp, stamp};
    PUSH(eyes->files, added);
}

static bool read_and_watch(void *context, const char *path, const char **content, size_t *length) {
    watcher *eyes = context;
    watcher_add(eyes, path);
    text_clear(&eyes->content);
    if (system_read_file(path, &eyes->content) != 0) return false;
    *content = text_string(&eyes->content);
    *length = eyes->content.count;
    return true;
}

etho_files watcher_restart(watcher *eyes) {
    watcher_free(eyes);
    return (etho_files){read_and_watch, eyes};
}

bool watcher_saw_a_save(watcher *eyes) {
    double now = system_seconds();
    if (now - eyes->last_look < LOOK_SECONDS) return false;
    eyes->last_look = now;
    bool has_changed = false, is_still = true;
    for (size_t i = 0; i < eyes->files.count; i++) {
        watched_file *file = &eyes->files.items[i];
        uint64_t stamp = system_file_stamp(file->path);
        has_changed |= stamp != file->compiled;
        is_still &= stamp == file->seen;
        file->seen = stamp;
    }
    return has_changed && is_still;
}

void watcher_free(watcher *eyes) {
    free(eyes->files.items);
    free(eyes->content.items);
    pool_free(&eyes->memory);
    *eyes = (watcher){0};
}
